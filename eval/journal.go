package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"metatrain/internal/output"
	"metatrain/internal/settings"
)

// answer is what the models made of one target.
type answer struct {
	Target  int              `json:"target"` // its index in the test set
	Replies map[string]Reply `json:"replies"`
}

// identity is everything that decides an evaluation's answers.
type identity = settings.Identity

// journal is a file of the answers so far: a line with the evaluation's identity, then one for each
// target. It is made with the first answer, so an evaluation that fails at once leaves none. A nil
// journal keeps nothing.
type journal struct {
	path string
	kept []byte // what the file is to begin with
	file *os.File
}

// openJournal returns the answers that an earlier attempt left at path. A line that a kill cut short is
// dropped, with whatever follows it. The journal of another evaluation is an error unless replace is set.
func openJournal(path string, id identity, targets int, replace bool) (*journal, []answer, error) {
	header, _ := json.Marshal(id) // cannot fail for strings
	j := &journal{path: path, kept: append(header, '\n')}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	header, rest, found := bytes.Cut(data, []byte("\n"))
	var was identity
	if !found || json.Unmarshal(header, &was) != nil {
		return j, nil, nil //nolint:nilerr // a kill cut the header short, so there are no answers
	}
	// A setting may be newer than the journal. If it is set, the model's hash differs.
	if changes := was.Changes(id, id.Where(func(key string) bool { return strings.Contains(key, ".") })); changes != "" {
		if replace {
			return j, nil, nil
		}
		return nil, nil, fmt.Errorf("%s is of an unfinished evaluation that differs from this one (%s): repeat that call to finish it, pass --overwrite, or choose another --out",
			path, changes)
	}
	var answers []answer
	for line := range bytes.Lines(rest) {
		var a answer
		if !bytes.HasSuffix(line, []byte("\n")) || json.Unmarshal(line, &a) != nil || a.Target < 0 || a.Target >= targets || len(a.Replies) == 0 {
			break
		}
		answers, j.kept = append(answers, a), append(j.kept, line...)
	}
	return j, answers, nil
}

func (j *journal) add(a answer) (err error) {
	if j == nil {
		return nil
	}
	if j.file == nil {
		if err := output.WriteFile(j.path, j.kept); err != nil {
			return err
		} else if j.file, err = os.OpenFile(j.path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
			return err
		}
	}
	return json.NewEncoder(j.file).Encode(a)
}

func (j *journal) close() {
	if j != nil && j.file != nil {
		_ = j.file.Close() // whatever it fails to keep is only asked again
	}
}

package eval

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"metatrain/internal/mpi"
	"metatrain/internal/output"
	"metatrain/internal/settings"
)

// manyAdaptations is where fine-tuning the preset small on 128 dialogues passes an hour on two cores.
const manyAdaptations = 300

// Ranks is a group of processes that run one evaluation together, as under MPI.
type Ranks interface {
	Rank() int // of this process, from 0
	Size() int
	// Gather waits for every process to call it, and returns the data of each, by rank. It fails
	// if one of them has given up.
	Gather(data []byte) ([][]byte, error)
}

// askAll adapts the base model afresh to each support set, and asks for the targets that share it.
// In each round every rank takes one episode, and then learns what the others found.
func (e *evaluation) askAll(ctx context.Context, base model, ready protocol) error {
	e.Ranks = cmp.Or[Ranks](e.Ranks, mpi.Alone())
	if err := e.resume(base); err != nil {
		return err
	}
	defer e.journal.close()
	var pending [][]int
	for _, members := range byEpisode(e.records) {
		if members = slices.DeleteFunc(members, func(i int) bool { return len(e.records[i].Replies) > 0 }); len(members) > 0 {
			pending = append(pending, members)
		}
	}
	if base.Settings().Adapt.Steps > 0 && len(pending) >= manyAdaptations*e.Ranks.Size() {
		e.note(fmt.Sprintf("fine-tuning on each of %d support sets takes hours on a CPU: --set adapt.steps=0 uses the memory alone, and --limit N asks for a subsample", len(pending)))
	}
	e.report()
	for round := range slices.Chunk(pending, e.Ranks.Size()) {
		var own []answer
		var err error
		if rank := e.Ranks.Rank(); rank < len(round) {
			if own, err = e.askEpisode(ctx, ready, round[rank]); err != nil {
				return err
			}
		}
		others, err := e.exchange(nil, own)
		if err := cmp.Or(err, e.keep(others...)); err != nil {
			return err
		}
	}
	return nil
}

// resume takes over the answers in the journal, which rank 0 reads and passes on.
func (e *evaluation) resume(base model) error {
	if e.Journal == "" && e.Ranks.Size() == 1 {
		return nil
	}
	id, err := base.identity()
	if err != nil {
		return err
	}
	id["test set"] = fmt.Sprintf("%.16s", e.set.Fingerprint)
	id["distractors"] = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", e.pool.texts)))
	id["bits only"], id["unadapted baseline"] = fmt.Sprint(e.BitsOnly), fmt.Sprint(slices.Contains(e.Baselines, Unadapted))
	if e.test.Task != nil {
		id["task"] = fmt.Sprint(e.test.Name, append([]string{Adapted}, e.Baselines...))
	}
	var kept []answer
	if e.Journal != "" && e.Ranks.Rank() == 0 {
		if e.journal, kept, err = openJournal(e.Journal, id, len(e.records), e.ReplaceJournal); err != nil {
			return err
		}
	}
	others, err := e.exchange(id, kept)
	for _, a := range slices.Concat(kept, others) {
		e.enter(a)
	}
	if e.done > 0 && err == nil {
		e.note(fmt.Sprintf("resuming with %d of the %d targets answered", e.done, len(e.records)))
	}
	return err
}

// exchange tells the other ranks of this one's answers, and returns theirs. All must give the same identity.
func (e *evaluation) exchange(id identity, own []answer) (others []answer, _ error) {
	type message struct {
		Identity identity
		Answers  []answer
	}
	if e.Ranks.Size() == 1 {
		return nil, nil
	}
	data, err := json.Marshal(message{id, own})
	if err != nil {
		return nil, err
	}
	all, err := e.Ranks.Gather(data)
	for rank, data := range all {
		var theirs message
		if err := json.Unmarshal(data, &theirs); err != nil {
			return nil, fmt.Errorf("the answers of rank %d: %w", rank, err)
		} else if changes := id.Changes(theirs.Identity, nil); changes != "" {
			return nil, fmt.Errorf("ranks %d and %d run different evaluations (%s): give all the same model, data and flags", e.Ranks.Rank(), rank, changes)
		} else if rank != e.Ranks.Rank() {
			others = append(others, theirs.Answers...)
		}
	}
	return others, err
}

func (e *evaluation) enter(a answer) {
	if len(e.records[a.Target].Replies) == 0 {
		e.done++
	}
	maps.Copy(e.records[a.Target].Replies, a.Replies)
}

// keep enters new answers, and adds them to the journal.
func (e *evaluation) keep(answers ...answer) error {
	for _, a := range answers {
		e.enter(a)
		e.report()
		if err := e.journal.add(a); err != nil {
			return err
		}
	}
	return nil
}

func (e *evaluation) report() {
	if e.Progress != nil {
		e.Progress(e.done, len(e.records))
	}
}

func (e *evaluation) askEpisode(ctx context.Context, ready protocol, members []int) (answers []answer, _ error) {
	first := e.records[members[0]]
	ask, err := ready(ctx, e.support(first))
	if err != nil {
		return nil, fmt.Errorf("adapting to the support set of dialogue %.40q: %w", first.Dialogue, err)
	}
	for _, i := range members {
		replies, err := ask(i)
		if err != nil {
			return nil, fmt.Errorf("turn %d of dialogue %.40q: %w", e.records[i].Turn, e.records[i].Dialogue, err)
		}
		answers = append(answers, answer{i, replies})
		if err := e.keep(answer{i, replies}); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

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

package episodes

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"metatrain/internal/text"
)

// Target is one line of a DSTC8 test spec: a turn to predict, and the dialogues to adapt on first.
type Target struct {
	Dialogue string   `json:"target_dlg"`
	Support  []string `json:"support_dlgs"`
	Turn     int      `json:"predict_turn"` // counted from 0
}

// maxSpecSize, in MiB, is about fifty times the largest official spec.
const maxSpecSize = 256

// ReadSpec reads a DSTC8 test spec. It refuses a target that is in its own support set.
func ReadSpec(path string) ([]Target, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return ParseSpec(f, path)
}

// ParseSpec is ReadSpec for a stream, such as an entry of the DSTC8 bundle. Errors call it name.
func ParseSpec(r io.Reader, name string) ([]Target, error) {
	content, err := text.Read(r, name, maxSpecSize, "a test spec")
	if err != nil {
		return nil, err
	}
	var targets []Target
	for number, line := range text.Lines(content) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		t, err := parseTarget(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
		targets = append(targets, t)
	}
	if len(targets) == 0 {
		return nil, fmt.Errorf("%s: the test spec is empty", name)
	}
	return targets, nil
}

const specShape = `a spec line is {"target_dlg": ID, "support_dlgs": [ID, ...], "predict_turn": N}`

func parseTarget(line string) (Target, error) {
	var raw struct {
		Dialogue scalar    `json:"target_dlg"`
		Support  *[]scalar `json:"support_dlgs"`
		Turn     scalar    `json:"predict_turn"`
	}
	err := json.Unmarshal([]byte(line), &raw)
	if errors.As(err, new(*json.SyntaxError)) {
		return Target{}, fmt.Errorf("%w; %s", err, specShape)
	}
	if err != nil || raw.Dialogue == "" || raw.Support == nil || raw.Turn == "" {
		return Target{}, errors.New("a field is missing or of the wrong type; " + specShape)
	}
	t := Target{Dialogue: string(raw.Dialogue), Support: make([]string, len(*raw.Support))}
	for i, id := range *raw.Support {
		t.Support[i] = string(id)
	}
	if t.Turn, err = strconv.Atoi(string(raw.Turn)); err != nil || t.Turn < 0 {
		return Target{}, fmt.Errorf("predict_turn is %.40q; it must be a whole number, counted from 0", raw.Turn)
	}
	if slices.Contains(t.Support, t.Dialogue) {
		return Target{}, fmt.Errorf("dialogue %.40q is in its own support set, which gives its turns away; remove it from support_dlgs", t.Dialogue)
	}
	return t, nil
}

// scalar is a string or a number: the DSTC8 README quotes the turn and its files do not.
type scalar string

func (s *scalar) UnmarshalJSON(b []byte) error {
	if b[0] == '"' {
		return json.Unmarshal(b, (*string)(s))
	}
	return json.Unmarshal(b, (*json.Number)(s))
}

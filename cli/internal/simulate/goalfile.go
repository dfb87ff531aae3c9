package simulate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"

	"metatrain/episodes"
	"metatrain/internal/settings"
	"metatrain/retrieval"
)

// Goal is what one user wants. docs/simulation.md describes the file.
type Goal struct {
	Name    string            `yaml:"name"`
	Say     string            `yaml:"say"`     // the opening
	Details map[string]string `yaml:"details"` // by a question that each answers
	Change  map[string]string `yaml:"change"`  // details that the user changes on hearing them read back
	Expect  []string          `yaml:"expect"`  // phrases that one turn of the system must hold
	Tools   map[string]string `yaml:"tools"`   // what each tool returns
}

// ReadGoals reads a YAML or JSON file of goals.
func ReadGoals(path string) ([]Goal, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		Tools map[string]string `yaml:"tools"`
		Goals []Goal            `yaml:"goals"`
	}
	if err := settings.Decode(path, data, &file); err != nil {
		return nil, err
	}
	if len(file.Goals) == 0 {
		return nil, fmt.Errorf("%s has no goal: list some under goals, each with say and expect", path)
	}
	for i, g := range file.Goals {
		if fault := g.fault(); fault != "" {
			return nil, fmt.Errorf("%s: goal %d %s", path, i+1, fault)
		}
		tools := map[string]string{}
		maps.Copy(tools, file.Tools)
		maps.Copy(tools, g.Tools)
		for _, name := range slices.Sorted(maps.Keys(tools)) {
			if strings.ContainsFunc(name, unicode.IsSpace) {
				return nil, fmt.Errorf("%s: %.60q is no tool's name: put a colon and an ordinary space after the name", path, name)
			}
		}
		file.Goals[i].Name, file.Goals[i].Tools = cmp.Or(g.Name, g.Say), tools
	}
	return file.Goals, nil
}

func (g Goal) fault() string {
	blank := func(text string) bool { return len(words(text)) == 0 }
	for _, question := range slices.Sorted(maps.Keys(g.Change)) {
		if _, known := g.Details[question]; !known {
			return fmt.Sprintf("changes %.60q, which is not among its details", question)
		}
	}
	switch {
	case blank(g.Say):
		return "has no opening: give it under say"
	case len(g.Expect) == 0 || slices.ContainsFunc(g.Expect, blank):
		return "cannot be judged: give under expect the words that the system must say"
	case slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(g.Details)), slices.Collect(maps.Values(g.Change))), blank):
		return "has a detail without a value"
	}
	return ""
}

// meets reports whether a turn is the one that the user came for.
func (g Goal) meets(turn episodes.Turn) bool {
	return turn.Speaker == episodes.System && !slices.ContainsFunc(g.Expect, func(phrase string) bool { return !mentions(turn.Text, phrase) })
}

// judge says why a dialogue has missed the goal, or "" if it has reached it: the system has said what
// was expected, and has by then said back each detail in its final form, or passed it to a tool.
func (g Goal) judge(d episodes.Dialogue) string {
	end := slices.IndexFunc(d.Turns, g.meets)
	if end < 0 {
		return `the system never said "` + strings.Join(g.Expect, `" with "`) + `"`
	}
	var heard []string
	for i, turn := range d.Turns[:end+1] {
		for _, l := range d.Lookups {
			if l.Before == i {
				heard = append(heard, valuesOf(l.Constraints))
			}
		}
		if turn.Speaker == episodes.System {
			heard = append(heard, turn.Text)
		}
	}
	for _, question := range slices.Sorted(maps.Keys(g.Details)) {
		first, final, holds := g.Details[question], cmp.Or(g.Change[question], g.Details[question]), false
		for _, text := range heard {
			holds = mentions(text, final) || holds && !mentions(text, first)
		}
		if !holds {
			return fmt.Sprintf("the system went ahead without %q", final)
		}
	}
	return ""
}

// valuesOf returns JSON as text, with its escapes undone.
func valuesOf(raw json.RawMessage) string {
	var value any
	_ = json.Unmarshal(raw, &value) // a call without arguments has no values
	return fmt.Sprint(value)
}

// mentions reports whether a text holds a phrase as whole words, whatever their case and marks.
func mentions(text, phrase string) bool {
	return strings.Contains(" "+strings.Join(words(text), " ")+" ", " "+strings.Join(words(phrase), " ")+" ")
}

// words keeps a number such as 6:30 or 19.50 whole, so that it is no mention of 6 or of 19.
func words(text string) []string {
	runes := []rune(strings.ToLower(text))
	for i, r := range runes {
		inNumber := i > 0 && i+1 < len(runes) && unicode.IsDigit(runes[i-1]) && unicode.IsDigit(runes[i+1]) && strings.ContainsRune(":.,", r)
		if !unicode.In(r, unicode.L, unicode.N, unicode.M) && !inNumber {
			runes[i] = ' '
		}
	}
	return retrieval.Words(string(runes))
}

package simulate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"metatrain/internal/settings"
	"metatrain/internal/text"
)

// Goal is what one user wants. docs/simulation.md describes the file.
type Goal struct {
	Name    string            `yaml:"name"`
	Say     string            `yaml:"say"`     // the opening
	Details map[string]string `yaml:"details"` // by a question that each answers
	Change  map[string]string `yaml:"change"`  // details that the user changes on hearing them read back
	Expect  []string          `yaml:"expect"`  // phrases that one turn of the system must hold
	Tools   map[string]string `yaml:"tools"`   // what each tool returns
	// Calls are arguments, by tool and name, that the last call of each tool must have.
	Calls map[string]map[string]string `yaml:"calls" json:",omitempty"`
}

// ReadGoals reads a YAML or JSON file of goals.
func ReadGoals(path string) ([]Goal, error) {
	data, err := settings.ReadFile(path)
	var file struct {
		Tools map[string]string `yaml:"tools"`
		Goals []Goal            `yaml:"goals"`
	}
	if err := cmp.Or(err, settings.Decode(path, data, &file)); err != nil {
		return nil, err
	} else if len(file.Goals) == 0 {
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
		for _, name := range slices.Sorted(maps.Keys(g.Calls)) {
			if _, offered := tools[name]; !offered {
				return nil, fmt.Errorf("%s: goal %d expects a call of %.60q: give its result under tools", path, i+1, name)
			}
		}
		file.Goals[i].Name, file.Goals[i].Tools = cmp.Or(g.Name, g.Say), tools
	}
	return file.Goals, nil
}

func (g Goal) fault() string {
	blank := func(s string) bool { return text.Key(s) == "" }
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

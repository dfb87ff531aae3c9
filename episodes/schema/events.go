package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"metatrain/episodes"
)

// Event is a turn or else a look-up.
type Event struct {
	Turn   *episodes.Turn
	Lookup *episodes.Lookup
}

// Events returns a dialogue's turns and look-ups in the order in which they happened.
func Events(d episodes.Dialogue) (all []Event) {
	for turns, lookups := d.Turns, d.Lookups; len(turns)+len(lookups) > 0; {
		if len(turns) == 0 || len(lookups) > 0 && lookups[0].Before <= len(d.Turns)-len(turns) {
			all, lookups = append(all, Event{Lookup: &lookups[0]}), lookups[1:]
		} else {
			all, turns = append(all, Event{Turn: &turns[0]}), turns[1:]
		}
	}
	return all
}

var requestTypes = map[string]string{queryCheck: "Check", queryBook: "Book"}

// Action returns the label of what the system did, or "" for the user's turn and a freely typed reply.
// A query that both checks and books is a check, as in the code of STAR's makers.
func (e Event) Action() string {
	if e.Lookup == nil {
		return cmp.Or(e.Turn.Notes, new(episodes.Notes)).Action
	}
	types := gjson.GetBytes(e.Lookup.Constraints, "#.RequestType").Array()
	return cmp.Or(first([]string{queryCheck, queryBook}, func(label string) bool {
		return slices.ContainsFunc(types, func(t gjson.Result) bool { return strings.Trim(t.Str, `"`) == requestTypes[label] })
	}), query)
}

// After returns the schema that a dialogue of several tasks is at after the event: the current one, if the action can be its.
func (e Event) After(current *Schema, all []*Schema) *Schema {
	for _, s := range append([]*Schema{current}, all...) {
		if e.Lookup != nil && e.Lookup.API == s.Task || e.Lookup == nil && s.Has(e.Action()) {
			return s
		}
	}
	return current
}

// Field is one of a result's.
type Field struct{ Key, Value string }

// IsMessage reports whether the field says how the query went, rather than what it found.
func (f Field) IsMessage() bool {
	return f.Key == "Message" || f.Key == "Confirmation" || strings.HasSuffix(f.Key, "Status")
}

// Fields returns a look-up's result, without the name of its task.
func Fields(l episodes.Lookup) (all []Field) {
	gjson.ParseBytes(l.Result).ForEach(func(key, value gjson.Result) bool {
		var items []string
		for _, item := range value.Array() {
			items = append(items, item.String())
		}
		if key.Str != "APIName" {
			all = append(all, Field{key.Str, strings.Join(items, " ")})
		}
		return true
	})
	return all
}

// ResultMark stands before a result that is written into a turn.
const ResultMark = "[result]"

// Describe writes a result as "[result] Key: value; Key: value", or as "[result] nothing".
func Describe(l episodes.Lookup) string {
	var parts []string
	for _, f := range Fields(l) {
		parts = append(parts, f.Key+": "+strings.ReplaceAll(f.Value, ";", ","))
	}
	return ResultMark + " " + cmp.Or(strings.Join(parts, "; "), "nothing")
}

// WithResults keeps what was said, and adds to the user's turn the last result that the system saw
// before replying. The id gains "#1", as that of a task's view does.
func WithResults(d episodes.Dialogue) episodes.Dialogue {
	var turns []episodes.Turn
	var userTurns []string
	result := ""
	for _, e := range Events(d) {
		switch {
		case e.Lookup != nil:
			result = Describe(*e.Lookup)
		case e.Turn.Speaker == episodes.User:
			userTurns = append(userTurns, e.Turn.Text)
		default:
			if input := strings.TrimSpace(strings.Join(append(userTurns, result), " ")); input != "" {
				turns = append(turns, episodes.Turn{Speaker: episodes.User, Text: input})
			}
			turns = append(turns, episodes.Turn{Speaker: episodes.System, Text: e.Turn.Text})
			userTurns, result = nil, ""
		}
	}
	d.ID, d.Turns, d.Lookups = d.ID+"#1", turns, nil
	return d
}

// TasksOf returns the names of a dialogue's tasks, each of which has a schema.
func TasksOf(d episodes.Dialogue) []string {
	if len(d.Tasks) > 0 {
		return d.Tasks
	}
	return []string{d.Task}
}

// DomainOf returns the first word of a task's name, with which its own labels begin too.
func DomainOf(task string) string {
	domain, _, _ := strings.Cut(task, "_")
	return domain
}

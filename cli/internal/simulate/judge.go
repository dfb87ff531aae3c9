package simulate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"metatrain/episodes"
	"metatrain/internal/text"
	"metatrain/internal/tools"
)

// meets reports whether a turn is the one that the user came for.
func (g Goal) meets(turn episodes.Turn) bool {
	return turn.Speaker == episodes.System && !slices.ContainsFunc(g.Expect, func(phrase string) bool { return !text.Holds(turn.Text, phrase) })
}

// judge says why a dialogue has missed the goal, or "" if it has reached it: the system has said what
// was expected, and its calls until then have each detail in its final form. A detail that no call
// takes must have been said back.
func (g Goal) judge(d episodes.Dialogue) string {
	end := slices.IndexFunc(d.Turns, g.meets)
	if end < 0 {
		return `the system never said "` + strings.Join(g.Expect, `" with "`) + `"`
	}
	calls := slices.DeleteFunc(slices.Clone(d.Lookups), func(l episodes.Lookup) bool { return l.Before > end })
	if len(g.Calls) > 0 {
		return g.judgeNamed(calls)
	}
	open, missed := g.placeDetails(calls)
	if missed != "" {
		return missed
	}
	for _, question := range open {
		holds := false
		for _, said := range saidBy(episodes.System, d.Turns[:end+1]) {
			holds = g.saysBack(said, g.final(question)) || holds && !g.saysBack(said, g.Details[question])
		}
		if !holds {
			return fmt.Sprintf("the system went ahead without %q", g.final(question))
		}
	}
	return ""
}

func (g Goal) final(question string) string { return cmp.Or(g.Change[question], g.Details[question]) }

// judgeNamed holds the last call of each tool to the arguments that the goal names.
func (g Goal) judgeNamed(calls []episodes.Lookup) string {
	last := map[string]episodes.Lookup{}
	for _, call := range calls {
		last[call.API] = call
	}
	for _, tool := range slices.Sorted(maps.Keys(g.Calls)) {
		call, called := last[tool]
		if !called {
			return "the system never called " + tool
		}
		for _, name := range slices.Sorted(maps.Keys(g.Calls[tool])) {
			want := g.Calls[tool][name]
			if !slices.ContainsFunc(fieldsOf(call.Constraints), func(f tools.Field) bool { return f.Key == name && means(want, f) }) {
				return fmt.Sprintf("the system called %s without %q as its %s", tool, want, name)
			}
		}
	}
	return ""
}

// placeDetails gives each detail an argument of its own, from the last call back, and returns the
// questions of those that are left. A detail is missed if a later call has replaced it, or if a call
// lacks it but has an argument that neither another detail nor an earlier result accounts for.
func (g Goal) placeDetails(calls []episodes.Lookup) (open []string, missed string) {
	open = slices.Sorted(maps.Keys(g.Details))
	later := map[string]string{} // the arguments of the later calls
	for i, call := range slices.Backward(calls) {
		arguments := fieldsOf(call.Constraints)
		var unexplained []tools.Field
		for _, argument := range arguments {
			at := slices.IndexFunc(open, func(question string) bool { return means(g.final(question), argument) })
			switch value, seen := later[argument.Key]; {
			case seen && value == argument.Value:
			case seen && at >= 0:
				return nil, fmt.Sprintf("the system went ahead with %q as its %s, in place of %q", value, argument.Key, g.final(open[at]))
			case at >= 0:
				open = slices.Delete(open, at, at+1)
			case !seen && !wasReturned(argument, calls[:i]):
				unexplained = append(unexplained, argument)
			}
		}
		if len(open) > 0 && len(unexplained) > 0 {
			return nil, fmt.Sprintf("the system called %s without %q, and with %q as its %s", call.API, g.final(open[0]), unexplained[0].Value, unexplained[0].Key)
		}
		for _, argument := range arguments {
			later[argument.Key] = cmp.Or(later[argument.Key], argument.Value)
		}
	}
	return open, ""
}

// wasReturned reports whether a result had an argument under a like name, as "id" is like "venue_id".
func wasReturned(argument tools.Field, calls []episodes.Lookup) bool {
	return slices.ContainsFunc(calls, func(call episodes.Lookup) bool {
		return slices.ContainsFunc(fieldsOf(call.Result), func(f tools.Field) bool {
			return f.Value == argument.Value && strings.HasSuffix(argument.Key, f.Key[strings.LastIndex(f.Key, ".")+1:])
		})
	})
}

func fieldsOf(document json.RawMessage) []tools.Field {
	items, _ := tools.Fields(document) // What cannot be read holds no value.
	return slices.Concat(items...)
}

// means reports whether an argument is the user's value, in the same words or converted to its type.
func means(said string, argument tools.Field) bool {
	if text.Key(said) == text.Key(argument.Value) {
		return true
	}
	value, _, _ := tools.Convert(nil, argument.Key, said, []json.RawMessage{tools.AsJSON(argument.Value)}, time.Now())
	converted := strings.Trim(string(value), `"`)
	x, errX := strconv.ParseFloat(converted, 64)
	y, errY := strconv.ParseFloat(argument.Value, 64)
	return converted == argument.Value || errX == nil && errY == nil && x == y && json.Valid([]byte(converted)) && json.Valid([]byte(argument.Value))
}

// saysBack reports whether a text holds a value other than inside a longer detail, as "1" is inside
// "1 in the afternoon".
func (g Goal) saysBack(said, value string) bool {
	said = spaced(said)
	for _, question := range slices.Sorted(maps.Keys(g.Details)) {
		for _, other := range []string{g.Details[question], g.final(question)} {
			if spaced(other) != spaced(value) && text.Holds(other, value) {
				said = strings.ReplaceAll(said, spaced(other), " ")
			}
		}
	}
	return strings.Contains(said, spaced(value))
}

// spaced gives each word spaces of its own on both sides.
func spaced(s string) string { return " " + strings.Join(text.Folded(s), "  ") + " " }

package matcher

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/tools"
	"metatrain/model"
)

// The chances of each change to a training dialogue.
const (
	swapShare      = 0.3  // of its names, for those of any other dialogue, so that a value is known by its place
	lowerShare     = 0.15 // of the dialogues, whose user then types in lower case
	terseShare     = 0.2  // of the dialogues, in which a short word between two values may be left out
	plainShare     = 0.25 // of the episodes, which lose their calls and results
	normalShare    = 0.2  // of the episodes, whose calls hold normal forms and not the user's words
	unsaidShare    = 0.6  // of the results' fields that are never said, which are dropped
	strangerShare  = 0.7  // of the dialogues, which bring an opening from another domain
	longestLesson  = 22   // turns
	triesForRandom = 16
)

// IsLabelled reports whether a dialogue has acts or spans.
func IsLabelled(d episodes.Dialogue) bool {
	return slices.ContainsFunc(d.Turns, func(t episodes.Turn) bool { return t.Notes != nil })
}

// CheckLabels returns an error if a matcher cannot learn from the dialogue.
func CheckLabels(d episodes.Dialogue) error {
	if !IsLabelled(d) {
		return fmt.Errorf("dialogue %.500q has no acts or spans, which a matcher is trained on", d.ID) // its file's path is in front
	}
	return nil
}

// Trees returns an episode's labelled dialogues for Gradient, each changed at random. Other names, and
// openings that are out of scope, come from the pool.
func Trees(episode, pool []episodes.Dialogue, rng *rand.Rand) (trees []model.Tree) {
	plain, normal := rng.Float64() < plainShare, rng.Float64() < normalShare
	for _, d := range episode {
		if d = corpus.Worded(d); plain && d.Corpus == "sgd" {
			d.Lookups = nil
		}
		annotated := []episodes.Dialogue{varied(d, pool, normal, rng)}
		if rng.Float64() < strangerShare {
			annotated = append(annotated, stranger(d, pool, rng)...)
		}
		trees = append(trees, model.Tree{{Weight: 1, Annotated: annotated}})
	}
	return trees
}

// stranger returns the opening request of a dialogue from an unrelated domain, if it finds one.
func stranger(d episodes.Dialogue, pool []episodes.Dialogue, rng *rand.Rand) []episodes.Dialogue {
	family := func(d episodes.Dialogue) string { return strings.TrimRight(d.Domain, "_0123456789") }
	for range triesForRandom {
		other := pool[rng.IntN(len(pool))]
		if len(other.Turns) > 0 && family(other) != family(d) && other.Turns[0].Notes != nil {
			if acts := actsOf(User, other.Turns[0].Notes.Acts); acts != nil && acts.Has(Intent) {
				return []episodes.Dialogue{{Turns: other.Turns[:1]}}
			}
		}
	}
	return nil
}

func isName(value string) bool {
	return len(value) > 3 && len(value) < 48 && unicode.IsUpper([]rune(value)[0]) && !strings.ContainsFunc(value, unicode.IsDigit)
}

func spansOf(t episodes.Turn) []episodes.Span {
	return cmp.Or(t.Notes, new(episodes.Notes)).Spans
}

// otherName returns a name that the pool has in a slot of the same name as this one's last word, or else the one given.
func otherName(name, slot string, pool []episodes.Dialogue, rng *rand.Rand) string {
	kind := slot[strings.LastIndex(slot, "_")+1:]
	for range triesForRandom {
		for _, t := range pool[rng.IntN(len(pool))].Turns {
			for _, s := range spansOf(t) {
				if value := t.Text[s.Start:s.End]; strings.HasSuffix(s.Slot, kind) && isName(value) {
					return value
				}
			}
		}
	}
	return name
}

func varied(d episodes.Dialogue, pool []episodes.Dialogue, normal bool, rng *rand.Rand) episodes.Dialogue {
	turns, lower, terse := slices.Clone(d.Turns[:min(len(d.Turns), longestLesson)]), rng.Float64() < lowerShare, rng.Float64() < terseShare
	if !slices.ContainsFunc(turns, func(t episodes.Turn) bool { return t.Speaker == episodes.System }) {
		// Among users' turns alone, one with no span is often just unlabelled.
		return episodes.Dialogue{Turns: slices.DeleteFunc(turns, func(t episodes.Turn) bool { return len(spansOf(t)) == 0 })}
	}
	names, normals := map[string]string{}, map[string]string{} // by a value in lower case
	for i, t := range turns {
		if t.Notes == nil {
			continue
		}
		typed := func(s string) string { return s }
		if lower && t.Speaker == episodes.User {
			typed = strings.ToLower
		}
		notes, words, at := *t.Notes, "", 0
		notes.Spans = slices.Clone(notes.Spans)
		for j, s := range notes.Spans {
			value := t.Text[s.Start:s.End]
			key := strings.ToLower(value)
			if _, met := names[key]; !met {
				if names[key], normals[key] = "", s.Normal; isName(value) && rng.Float64() < swapShare {
					names[key], normals[key] = otherName(value, s.Slot, pool, rng), ""
				}
			}
			between := t.Text[at:s.Start]
			if terse && j > 0 && len(between) <= len(" with ") && strings.HasSuffix(between, " ") && rng.IntN(2) == 0 {
				between = " "
			}
			if words += typed(between); names[key] != "" {
				value = names[key]
			}
			notes.Spans[j].Start, words, at = len(words), words+typed(value), s.End
			notes.Spans[j].End = len(words)
		}
		turns[i] = episodes.Turn{Speaker: t.Speaker, Text: words + typed(t.Text[at:]), Notes: &notes}
	}
	rewrite := func(raw json.RawMessage, keep func(i int, said bool) bool, normal bool) json.RawMessage {
		items, _ := tools.Fields(raw)
		if len(items) != 1 || len(items[0]) == 0 || items[0][0].Key == "" {
			return raw
		}
		var fields []string
		for i, f := range items[0] {
			key := strings.ToLower(f.Value)
			name, said := names[key]
			if name != "" {
				f.Value = name
			} else if normal && normals[key] != "" {
				f.Value = normals[key]
			}
			if pair, _ := json.Marshal(map[string]string{f.Key: f.Value}); keep(i, said) {
				fields = append(fields, string(pair[1:len(pair)-1]))
			}
		}
		return json.RawMessage("{" + strings.Join(fields, ",") + "}")
	}
	changed := episodes.Dialogue{Turns: turns}
	for _, l := range d.Lookups {
		if l.Before < len(turns) {
			l.Constraints = rewrite(l.Constraints, func(int, bool) bool { return true }, normal)
			l.Result = rewrite(l.Result, func(i int, said bool) bool { return i == 0 || said || rng.Float64() > unsaidShare }, false)
			changed.Lookups = append(changed.Lookups, l)
		}
	}
	return changed
}

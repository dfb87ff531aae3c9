package retrieval

import (
	"fmt"
	"slices"
	"strings"

	"metatrain/internal/text"
	"metatrain/model/matcher"
)

// Withheld is a statement of the support set that a bot tells to no one.
type Withheld struct {
	Text   string   `json:"text"`
	Reason string   `json:"reason"`
	From   Citation `json:"from"`
}

// Withheld lists them in the support set's order, each once.
func (x *Index) Withheld() (all []Withheld) {
	p, listed := x.privacy, map[string]bool{}
	for _, d := range x.parts.Support {
		for i, turn := range d.Turns {
			c := Citation{d.ID, i}
			reason := p.withheld[c]
			if echoes := p.statements[c].echoes; reason == "" && len(echoes) > 0 {
				reason = fmt.Sprintf("told only to a customer who has said %q", strings.Join(echoes, " "))
			}
			if reason != "" && !listed[turn.Text] {
				all, listed[turn.Text] = append(all, Withheld{turn.Text, reason, c}), true
			}
		}
	}
	return all
}

// Keeping returns the verdicts under which all that is withheld now stays so. With secrets they also bar the words
// of it, for a model that was fine-tuned on a dialogue that is to go.
func (x *Index) Keeping(secrets bool) Verdicts {
	p := x.privacy
	v := p.Verdicts
	v.Kept = slices.Clone(v.Kept)
	for c, s := range p.statements {
		if p.withholds(c) {
			v.Kept = append(v.Kept, digest(s.text, ""))
		}
		for _, word := range s.echoes {
			v.Kept = append(v.Kept, digest(s.text, word))
		}
	}
	if secrets {
		for run, secret := range p.secret() {
			if secret {
				v.Kept = append(v.Kept, digest("", run))
			}
		}
	}
	v.Kept = distinct(v.Kept)
	return v
}

// Value is a name, an amount, a date or the like that the support set mentions.
type Value struct {
	Text    string `json:"text"`
	Kind    string `json:"kind"`    // its slot
	Private bool   `json:"private"` // it is taken for a customer's, and is told to no other
}

// Values lists those that the owner has marked private, and then those that the matcher has found in the system's turns, by slot.
func (x *Index) Values() (values []Value) {
	p, listed := x.privacy, map[string]bool{}
	for _, mark := range p.Private {
		values, listed[text.Key(mark)] = append(values, Value{mark, "marked", true}), true
	}
	if x.dialogues == nil {
		return values
	}
	marked, names := len(values), map[int]string{}
	for _, e := range x.dialogues.Examples() {
		for _, place := range e.Places {
			if key := text.Key(place.Text); e.Role == matcher.System && !listed[key] && place.Slot >= 0 {
				if names[place.Slot] == "" {
					names[place.Slot] = x.dialogues.SlotName(place.Slot)
				}
				private := !slices.Contains(e.Own(), place.Text) || p.withholds(Citation{x.parts.Support[e.Dialogue].ID, e.Index})
				values, listed[key] = append(values, Value{place.Text, names[place.Slot], private}), true
			}
		}
	}
	slices.SortStableFunc(values[marked:], func(a, b Value) int { return strings.Compare(a.Kind, b.Kind) })
	return values
}

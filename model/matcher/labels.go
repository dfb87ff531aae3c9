package matcher

import (
	"cmp"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/list"
)

// labels are what a turn is trained to give: a corpus's annotations, or what the inner loop has
// inferred from a support set.
type labels struct {
	given    bool       // false for a turn that has none
	acts     *Acts      // nil if they are not known
	mentions []*Mention // each with its slot as its Key
	asks     []string   // slots
	tells    []string   // the slots or the fact that it informs of
	intent   string     // that it names
	inferred bool       // by the matcher itself, whose acts then teach nothing
}

func labelsOf(t *Turn, notes *episodes.Notes) labels {
	if notes == nil {
		return labels{}
	}
	l := labels{given: true, acts: actsOf(t.Role, notes.Acts)}
	if notes.Spans != nil { // an empty list says that the turn has no value
		l.mentions = []*Mention{}
	}
	for _, s := range notes.Spans {
		lo, hi := t.wordsWithin(s.Start, s.End)
		if n := len(l.mentions); hi > lo && (n == 0 || l.mentions[n-1].hi <= lo) {
			m := t.mention(lo, hi)
			m.Key = s.Slot
			l.mentions = append(l.mentions, m)
		}
	}
	for _, a := range notes.Acts {
		switch name := strings.ToUpper(a.Intent); {
		case name == "REQUEST":
			l.asks = append(l.asks, a.Slot)
		case name == "INFORM":
			l.tells = append(l.tells, a.Slot)
		case a.Slot == "intent" && a.Value != "":
			l.intent = a.Value
		}
	}
	return l
}

// labelled returns a turn's true mentions.
func (t *Turn) labelled() []*Mention {
	if t.said() || t.labels.inferred {
		return t.labels.mentions
	}
	return t.Mentions
}

// move is what the system did at one place of a labelled dialogue.
type move struct {
	*Turn
	dialogue, at int
	lead         Act // noAct for a call
	intent       string
	known        []string // the slots that had values before it
	places       []string // those that it says
	missing      []string // those that it might as well ask for
}

// movesOf returns the system's moves, as far as the labels tell them.
func movesOf(dialogue int, turns []*Turn) (moves []move) {
	var known []string
	var intent string
	for at, t := range turns {
		intent = cmp.Or(t.labels.intent, intent)
		m := move{Turn: t, dialogue: dialogue, at: at, lead: noAct, intent: intent, known: known}
		for _, mention := range t.labelled() {
			m.places = append(m.places, mention.Key)
		}
		known = slices.Concat(known, m.places)
		if t.Role == System && t.labels.acts != nil {
			m.lead = t.labels.acts.Lead()
		}
		if m.lead == Request {
			m.missing = slices.Concat(t.labels.asks, without(gathered(turns[at+1:]), m.known))
		}
		if m.lead != noAct || t.Role == Call {
			moves = append(moves, m)
		}
	}
	return moves
}

// gathered returns the slots that the system goes on to ask for, before it does anything else.
func gathered(later []*Turn) (slots []string) {
	for _, t := range later {
		if t.Role == User {
			continue
		} else if t.labels.acts == nil || t.labels.acts.Lead() != Request {
			break
		}
		slots = append(slots, t.labels.asks...)
	}
	return slots
}

func without(all, some []string) []string {
	return where(all, func(s string) bool { return !slices.Contains(some, s) })
}

// How well another dialogue's move would stand for a true one.
type fitness int

const (
	wrong fitness = iota
	partly
	right
)

// fit is right for a move of the same kind that this dialogue can fill, and that says all that the true one does.
func (m move) fit(other move) fitness {
	switch {
	case m.lead != other.lead || m.lead == Fallback:
		return wrong
	case m.Role == Call:
		return right * fitness(one(m.Tool == other.Tool))
	case m.lead == Request:
		return right * fitness(one(list.Within(other.labels.asks, m.missing)))
	case m.lead == Fact:
		return right * fitness(one(list.Within(m.labels.tells, other.labels.tells)))
	case m.lead <= Offer && m.intent != other.intent, m.lead == Inform && len(without(m.labels.tells, other.places)) == len(m.labels.tells) && !list.Within(m.labels.tells, other.labels.tells):
		return wrong
	}
	needed := m.labels.tells
	if m.lead == Confirm {
		needed = without(m.places, without(m.places, m.known))
	}
	if !list.Within(needed, slices.Concat(other.places, other.labels.tells)) || !list.Within(other.places, slices.Concat(m.known, m.places)) {
		return partly
	}
	return right
}

// fits returns, for each of the others, 1 if it is among the best for m, 0 if it is not, and -1 if it
// is from m's own dialogue.
func (m move) fits(others []move) []float32 {
	all, best := make([]fitness, len(others)), partly
	for i, other := range others {
		if other.dialogue != m.dialogue {
			all[i] = m.fit(other)
			best = max(best, all[i])
		}
	}
	targets := make([]float32, len(others))
	for i, other := range others {
		targets[i] = one(all[i] == best) - one(other.dialogue == m.dialogue)
	}
	return targets
}

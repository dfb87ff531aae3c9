package slots

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/meaning"
)

// Dialogue is a dialogue under way, read by a schema.
type Dialogue struct {
	State
	Turns []*Turn
	// Doubts are the other slots that its names might fill, the likeliest first.
	Doubts []Doubt

	*reader
	said string // the key of all that has been said, looked up or given as a fact
}

// Doubt is another slot for one mention.
type Doubt struct {
	Margin float64 // by which it fits worse

	turn, start, slot int
}

// Track reads a dialogue up to the system's next turn. It settles the given doubts the other way.
func (s *Schema) Track(history []episodes.Turn, lookups []episodes.Lookup, facts string, space *meaning.Space, doubts ...Doubt) *Dialogue {
	d := &Dialogue{State: s.start(), reader: s.reader(true)}
	said := []string{Key(facts)}
	results := func(before int) {
		for _, lookup := range lookups {
			if lookup.Before == before {
				d.State = d.with(resultOf(lookup))
				said = append(said, Key(string(lookup.Result)))
			}
		}
	}
	var texts []string
	ahead := s.reader(true) // so that the encoder gets one batch
	for _, turn := range history {
		t := ahead.read(turn, nil)
		for _, m := range t.mentions {
			if m.Kind == Words && len(s.slotsOf(Words)) > 0 {
				texts = append(texts, m.Text)
			}
		}
		texts, said = append(texts, t.question), append(said, Key(turn.Text))
	}
	space.Add(texts...)
	for i, turn := range history {
		results(i)
		t := d.read(turn, nil)
		s.assign(d, i, doubts, space)
		t.Masked, t.Asks = s.mask(t), s.asksOf(t, space)
		d.State = s.after(d.State, t)
	}
	results(len(history))
	slices.SortStableFunc(d.Doubts, func(a, b Doubt) int { return cmp.Compare(a.Margin, b.Margin) })
	d.Turns, d.said = d.turns, strings.Join(said, " | ")
	return d
}

// asksOf returns the slots that a question is after: those that it names, and those of the support
// question that is most like it.
func (s *Schema) asksOf(t *Turn, space *meaning.Space) []int {
	if t.Act != Question || invites.MatchString(t.question) && len(t.kinds) == 0 {
		return nil
	}
	named := s.onlyOf(t.kinds)
	var nearest []int
	for highest, i := 0.7, 0; i < len(s.questions); i++ {
		if l := space.Likeness(t.question, s.questions[i].question); l > highest {
			highest, nearest = l, s.questions[i].Asks
		}
	}
	return union(named, slices.DeleteFunc(slices.Clone(nearest), func(slot int) bool {
		return slices.ContainsFunc(askedKinds, func(k askedKind) bool { return k.kind == s.slots[slot].kind }) && len(named) > 0
	}))
}

// occasion is what led a user to mention a value.
type occasion struct {
	asked    []int
	question []string // its words
	corrects bool     // it follows a read-back or a failure
	readBack bool     // it is no user that mentions it, but a read-back
	brief    bool     // the turn says little else
	state    []Held
}

type fit struct {
	slot  int
	score float64
}

// assign gives slots to the new values of turn i. Two names of one turn never share one.
func (s *Schema) assign(d *Dialogue, i int, doubts []Doubt, space *meaning.Space) {
	t, o := d.turns[i], occasion{state: d.Values, readBack: d.turns[i].Act == ReadBack}
	if t.Speaker == episodes.User {
		o.asked, o.corrects, o.brief = d.Asked, d.Before == ReadBack || d.Before == Failure || d.Revising, len(Topics(t.Text)) <= 3 && (stanceOf(t.Text) == Neutral || d.Asked != nil)
		if i > 0 {
			o.question = questionWords(d.turns[i-1])
		}
	}
	type option struct {
		*Mention
		fit
	}
	var options []option
	taken := map[int]*chain{}
	for _, m := range t.mentions {
		if m.chain.slot != noSlot && (t.Act != ReadBack || m.Kind != Words) {
			taken[m.chain.slot] = m.chain
			continue
		} else if !t.holds(m) {
			continue
		}
		for _, f := range s.fits(m, o, space) {
			if f.slot == m.chain.slot {
				f.score += 0.1 // A read-back words it as the support set does, so it may know better.
			}
			if slices.ContainsFunc(doubts, func(x Doubt) bool { return x.turn == i && x.start == m.start && x.slot == f.slot }) {
				f.score += 10
			}
			options = append(options, option{m, f})
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.score, a.score) })
	chosen := map[*chain]float64{}
	for _, x := range options {
		score, done := chosen[x.chain]
		shared := x.Kind != Words && len(s.slotsOf(x.Kind)) == 1 && x.Kind != Number // the later one corrects the earlier
		switch {
		case done && x.Kind == Words && x.slot != x.chain.slot && score-x.score < 0.2:
			d.Doubts = append(d.Doubts, Doubt{score - x.score, i, x.start, x.slot})
		case !done && (taken[x.slot] == nil || shared):
			if old := x.chain.slot; old != noSlot && old != x.slot && d.Values[old].chain == x.chain {
				d.Values = slices.Clone(d.Values)
				d.Values[old] = Held{}
			}
			x.chain.slot, taken[x.slot], chosen[x.chain] = x.slot, x.chain, x.score
			x.proper = x.proper || s.slots[x.slot].proper
			d.earlier[x.key] = d.earlier[x.key] || x.Kind == Words
		}
	}
}

// fits returns the slots that a mention may fill, the best first.
func (s *Schema) fits(m *Mention, o occasion, space *meaning.Space) (all []fit) {
	for i, slot := range s.slots {
		crosses := m.Kind == Number && (slot.kind == Money || slot.kind == Code) || m.Kind == Code && (slot.kind == Phone || slot.kind == Number) || m.Kind == Phone && slot.kind == Code
		asked := slices.Contains(o.asked, i)
		if slot.kind != m.Kind && (!crosses || m.Kind != Number && !asked && len(s.slotsOf(m.Kind)) > 0) || slices.Contains(m.cues, offered) && slot.cues[offered] == 0 {
			continue
		}
		score, least := s.cued(m, i, o.question), 0.0
		if asked && o.brief && !m.weak && len(o.asked) == 1 {
			score += 0.6
		} else if asked {
			score += 0.3
		}
		switch {
		case m.Kind == Words:
			like := (space.Nearest(m.Text, slot.examples, 1) + space.Nearest(m.Text, slot.examples, 5)) / 2
			score, least = score+like, 0.35
			if m.weak {
				least = s.weakLeast(m, slot, like, asked && o.state[i].Text == "", o)
			} else if m.proper != slot.proper {
				score -= 0.1
			} else if slot.matters && (o.readBack || o.corrects || slices.Contains(m.cues, offered)) {
				score += 0.2
			}
		case m.Kind == Number && units[m.next] && slot.cues[">"+m.next] == 0:
			continue
		case m.Kind == Number && o.corrects && !crosses && (m.next == "" || common(m.next)):
			score += 0.1
			fallthrough
		case m.Kind == Number, crosses:
			least = 0.12
		}
		if m.Kind != Words && slot.matters {
			score += 0.02
		}
		if m.Kind != Words && o.state != nil && (o.state[i].Text == "") != o.corrects {
			score += 0.01
		}
		if score >= least {
			all = append(all, fit{i, score})
		}
	}
	slices.SortStableFunc(all, func(a, b fit) int { return cmp.Compare(b.score, a.score) })
	return all
}

// weakLeast returns the score that plain words need to count as a slot's value.
func (s *Schema) weakLeast(m *Mention, slot slot, like float64, asked bool, o occasion) float64 {
	// The support set has used these words, and not as a value.
	familiar := !slices.ContainsFunc(strings.Fields(m.key), func(word string) bool { return !s.plain[word] })
	switch {
	case slot.uses >= 4*len(slot.examples) && like < 0.55: // Its few values are all there are.
		return math.Inf(1)
	case startsOpen.MatchString(m.sentence) && !suggests.MatchString(m.sentence) && like < 0.55: // "How much is a slice?" chooses nothing.
		return math.Inf(1)
	case familiar && (slot.proper || !asked && like < 0.5):
		return math.Inf(1)
	case asked && o.brief && !asks(m.sentence), m.introduced && slot.proper:
		return 0.5
	case slot.proper && like < 0.55, like < 0.3:
		return math.Inf(1)
	}
	return 0.65
}

// cued returns how far the words around a mention point to a slot rather than to its kind's others.
func (s *Schema) cued(m *Mention, index int, question []string) (score float64) {
	slot, best := s.slots[index], map[byte]float64{}
	weigh := func(cue string) {
		best[cue[0]] = max(best[cue[0]], slot.cues[cue]/(s.cues[slot.kind][cue]+1))
	}
	for _, cue := range m.cues {
		weigh(cue)
	}
	for _, word := range question {
		weigh("?" + word)
	}
	if m.Kind == Words {
		return 0.4*best['<'] + 0.15*best['>'] + 0.15*best['~'] + 0.1*best['?'] + 0.25*best['!'] + 0.15*best['#']
	}
	return 0.3*best['<'] + 0.4*best['>'] + 0.1*best['~'] + 0.1*best['?'] + 0.1*best['#']
}

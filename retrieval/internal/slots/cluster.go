package slots

import (
	"math"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/meaning"
)

// slot is a part that values play, such as the city or the day of arrival.
type slot struct {
	kind     Kind
	examples []string // distinct
	uses     int      // how many chains it has
	cues     map[string]float64
	proper   bool   // most of its values are capitalised
	matters  bool   // a read-back or a call holds it
	usual    string // what the system assumes, if anything
}

// group is a set of chains on its way to being a slot.
type group struct {
	kind   Kind
	chains []*chain
	cues   map[string]float64
}

const (
	// mostGroups bounds the clustering, which is cubic. Further values join the slot that fits them.
	mostGroups   = 300
	mostExamples = 24
)

// cluster gives a slot to each value that a customer gave or was offered.
func (s *Schema) cluster(dialogues []dialogue, space *meaning.Space) {
	apart := conflicts(dialogues)
	var groups []*group
	var rest []*chain
	var names []string
	for _, d := range dialogues {
		for _, c := range d.chains {
			last := c.mentions[len(c.mentions)-1]
			if !c.held || !c.byUser && last.origin == fact {
				continue
			}
			if last.Kind == Words {
				names = append(names, c.form)
			}
			if len(groups) == mostGroups {
				rest = append(rest, c)
				continue
			}
			g := &group{kind: last.Kind, chains: []*chain{c}, cues: map[string]float64{}}
			cues := c.cues
			if c.choice() && c.role != nil {
				cues = c.role
			}
			for _, cue := range cues {
				g.cues[cue] = max(g.cues[cue], map[byte]float64{'<': 1, '>': 0.7, '~': 0.5, '?': 0.7, '=': 3, '!': 1, '#': 0.4}[cue[0]])
			}
			groups = append(groups, g)
		}
	}
	space.Add(names...)
	s.cues = map[Kind]map[string]float64{}
	for _, g := range agglomerate(groups, apart, space) {
		s.slots = append(s.slots, slot{kind: g.kind, cues: map[string]float64{}})
		proper := 0
		for _, c := range g.chains {
			s.add(c, len(s.slots)-1)
			if c.mentions[len(c.mentions)-1].proper {
				proper++
			}
		}
		s.slots[len(s.slots)-1].proper = 2*proper > len(g.chains)
	}
	for _, c := range rest {
		if fits := s.fits(c.mentions[0], occasion{}, space); len(fits) > 0 {
			s.add(c, fits[0].slot)
		}
	}
	for _, d := range dialogues {
		d.markSlots(s.slots)
	}
}

func (s *Schema) add(c *chain, index int) {
	slot := &s.slots[index]
	slot.uses++
	if c.slot = index; !slices.Contains(slot.examples, c.form) && len(slot.examples) < mostExamples {
		slot.examples = append(slot.examples, c.form)
	}
	if s.cues[slot.kind] == nil {
		s.cues[slot.kind] = map[string]float64{}
	}
	for _, cue := range slices.Compact(slices.Sorted(slices.Values(c.cues))) {
		slot.cues[cue]++
		s.cues[slot.kind][cue]++
	}
}

// markSlots notes which slots the system repeats, and which it fills unasked.
func (d dialogue) markSlots(slots []slot) {
	for _, t := range d.withArguments() {
		for _, m := range t.mentions {
			if m.chain.slot == noSlot || t.Speaker == episodes.User {
				continue
			}
			slot := &slots[m.chain.slot]
			slot.matters = slot.matters || t.Act == ReadBack && !t.counters || t.Act == None || t.Act == Success && m.origin == said
			if m.origin == usual {
				slot.usual = m.Text
			}
		}
	}
}

// conflicts returns the pairs of values that cannot share a slot, since one reply or call holds
// both. Users name two times or amounts for many reasons, so of theirs only two names count.
func conflicts(dialogues []dialogue) map[[2]*chain]bool {
	apart := map[[2]*chain]bool{}
	part := func(mentions []*Mention) {
		for _, a := range mentions {
			for _, b := range mentions {
				apart[[2]*chain{a.chain, b.chain}] = true
			}
		}
	}
	for _, d := range dialogues {
		for i, t := range d.turns {
			part(slices.DeleteFunc(slices.Clone(t.mentions), func(m *Mention) bool {
				choice := listing.MatchString(m.sentence) || m.denied
				if t.Speaker == episodes.User {
					return choice || m.Kind != Words || objects.MatchString(t.Text)
				}
				return choice && t.Act != ReadBack || m.Kind != Words && (t.Act != ReadBack && !t.Act.Outcome() || m.origin == unknown)
			}))
			if t.Speaker == episodes.User && i > 0 {
				for _, m := range t.mentions {
					for _, word := range questionWords(d.turns[i-1]) {
						m.chain.cues = append(m.chain.cues, "?"+word)
					}
				}
			}
		}
		for _, call := range d.calls {
			var all []*Mention
			for _, a := range call.arguments {
				if len(a.mentions) == 1 {
					all = append(all, a.mentions[0])
				}
			}
			part(all)
		}
	}
	return apart
}

func questionWords(t *Turn) (words []string) {
	for _, token := range tokenize(t.question) {
		if w := token.lower; token.alphabetic() && (!function[w] && !everyday[w] || w == "name" || w == "who" || w == "where" || w == "from") {
			words = append(words, w)
		}
	}
	return words
}

// agglomerate joins groups by average linkage. It joins readily, since what must stay apart is known.
func agglomerate(groups []*group, apart map[[2]*chain]bool, space *meaning.Space) []*group {
	likeness := make([][]float64, len(groups)) // above the least that joins two groups
	for i, a := range groups {
		likeness[i] = make([]float64, len(groups))
		for j, b := range groups[:i] {
			l := cosine(a.cues, b.cues)
			switch {
			case a.kind != b.kind || apart[[2]*chain{a.chains[0], b.chains[0]}]:
				l = math.Inf(-1)
			case a.kind == Words && a.chains[0].choice() && b.chains[0].choice():
				// Two slots may well share their few words, so the part that each plays decides.
				if l = 0.6 * l; a.chains[0].byUser != b.chains[0].byUser {
					l -= 0.3
				}
				l += 0.3*min(0.5, space.Likeness(a.chains[0].form, b.chains[0].form)) - 0.1
			case a.kind == Words:
				l = 0.6*l + 0.6*space.Likeness(a.chains[0].form, b.chains[0].form) - 0.2
				if x, y := a.chains[0].mentions[0], b.chains[0].mentions[0]; strings.Contains(x.key, " ") && strings.Contains(y.key, " ") && same(x, y) {
					l += 0.5
				}
			case (a.kind == Number || a.kind == Code) && !alike(a.chains[0], b.chains[0]):
				l -= 0.4
			case a.kind == Number:
				l -= 0.1
			}
			// What is read back has as few slots as the read-backs allow, and what never is has others.
			if x, y := a.chains[0], b.chains[0]; x.readBack && y.readBack && alike(x, y) {
				l += 0.25
			} else if a.kind == Words && (!x.choice() || !y.choice()) && (x.readBack && y.offhand() || y.readBack && x.offhand()) {
				l -= 0.2
			}
			likeness[i][j], likeness[j][i] = l, l
		}
	}
	for {
		into, from := -1, -1
		for i := range groups {
			for j := range i {
				if groups[i] != nil && groups[j] != nil && likeness[i][j] >= 0 && (into < 0 || likeness[i][j] > likeness[from][into]) {
					into, from = j, i
				}
			}
		}
		if into < 0 {
			return slices.DeleteFunc(groups, func(g *group) bool { return g == nil })
		}
		n, m := float64(len(groups[into].chains)), float64(len(groups[from].chains))
		for k := range groups {
			l := (n*likeness[into][k] + m*likeness[from][k]) / (n + m)
			likeness[into][k], likeness[k][into] = l, l
		}
		groups[into].chains, groups[from] = append(groups[into].chains, groups[from].chains...), nil
	}
}

// alike reports whether two values are written alike: both capitalised, or both a few, or both codes of one form.
func alike(a, b *chain) bool {
	x, y := a.mentions[len(a.mentions)-1], b.mentions[len(b.mentions)-1]
	if x.Kind == Words {
		return x.proper == y.proper
	}
	form := func(m *Mention) string {
		if at := slices.IndexFunc(m.cues, func(cue string) bool { return cue[0] == '#' }); at >= 0 {
			return m.cues[at]
		}
		return ""
	}
	return form(x) == form(y)
}

// choice reports whether a value is a plain word, such as a flavour.
func (c *chain) choice() bool {
	return slices.ContainsFunc(c.mentions, func(m *Mention) bool { return !m.proper })
}

// offhand reports whether the user brought a value up, and no read-back has it.
func (c *chain) offhand() bool {
	return !c.readBack && !slices.Contains(c.cues, offered)
}

// cosine sums in whole hundredths, so that a map's order cannot change the result.
func cosine(a, b map[string]float64) float64 {
	dot := func(x, y map[string]float64) (sum float64) {
		for cue, weight := range x {
			sum += math.Round(100 * weight * y[cue])
		}
		return sum
	}
	return dot(a, b) / max(1, math.Sqrt(dot(a, a)*dot(b, b)))
}

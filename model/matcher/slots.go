package matcher

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"metatrain/internal/text"
)

// slotSet is a few slots, by number.
type slotSet []int

func (s slotSet) has(slot int) bool { return slices.Contains(s, slot) }

func (s slotSet) with(slot int) slotSet {
	if slot < 0 || s.has(slot) {
		return s
	}
	return append(slices.Clip(s), slot)
}

// in counts the slots that the other set has too.
func (s slotSet) in(other slotSet) (n int) {
	for _, slot := range s {
		if other.has(slot) {
			n++
		}
	}
	return n
}

func (s slotSet) notIn(other slotSet) int { return len(s) - s.in(other) }

// slot is a cluster of the support set's mentions that fill the same place.
type slot struct {
	mentions []*Mention
	sum      []float32       // of their vectors
	keys     map[string]bool // of the fields and the labels among them
	frames   map[string]bool // their places in the system's wordings
	sides    map[string]bool // the words on either side of those
	turns    map[*Turn]bool  // that hold them, the user's aside
	values   map[string]int  // how many chains have each
	fields   map[string]bool // those of the values that a call or a result has
	closed   float32         // its closure
	label    string          // that a corpus has given its spans, if any
}

func newSlot() *slot {
	return &slot{sum: make([]float32, slotWidth), keys: map[string]bool{}, frames: map[string]bool{}, sides: map[string]bool{}, turns: map[*Turn]bool{}, values: map[string]int{}, fields: map[string]bool{}}
}

func (s *slot) add(t *Turn, i int) {
	m := t.Mentions[i]
	s.mentions, s.values[m.folded] = append(s.mentions, m), 1
	for k, x := range m.vector {
		s.sum[k] += x
	}
	if m.Key != "" {
		s.keys[m.Key] = true
	}
	if !t.Said() {
		s.fields[m.folded] = true
	} else {
		s.label = cmp.Or(s.label, m.Key)
	}
	if t.Role == System {
		s.frames[t.frame(i)], s.sides[t.sides(m)] = true, true
	}
	if t.Role != User {
		s.turns[t] = true
	}
}

func (s *slot) absorb(other *slot) {
	s.mentions, s.label = append(s.mentions, other.mentions...), cmp.Or(s.label, other.label)
	for k, x := range other.sum {
		s.sum[k] += x
	}
	for _, sets := range [][2]map[string]bool{{s.keys, other.keys}, {s.frames, other.frames}, {s.sides, other.sides}, {s.fields, other.fields}} {
		for key := range sets[1] {
			sets[0][key] = true
		}
	}
	for value, n := range other.values {
		s.values[value] += n
	}
	for t := range other.turns {
		s.turns[t] = true
	}
}

// frame names the place of a turn's mention in its wording.
func (t *Turn) frame(i int) string { return numbered(t.Template(), i) }

func (t *Turn) sides(m *Mention) (words string) {
	for _, i := range []int{m.lo - 1, m.hi} {
		if words += " "; i >= 0 && i < len(t.words) {
			words += t.words[i].folded
		}
	}
	return words
}

func shared[K comparable](a, b map[K]bool) (n int) {
	if len(a) > len(b) {
		a, b = b, a
	}
	for key := range a {
		if b[key] {
			n++
		}
	}
	return n
}

// overlap reports whether two sets have a key in common, which large ones soon show.
func overlap[K comparable](a, b map[K]bool) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	for key := range a {
		if b[key] {
			return true
		}
	}
	return false
}

// likeness turns a cosine into the logit that two things are the same.
func likeness(cosine float32) float32 { return sharpness * (cosine - 0.5) }

// What structure adds to the logit that two mentions share a slot.
const (
	byLabel   = 100 // for it or against it, and nothing else counts
	sameKey   = 12
	otherKey  = -8
	sameFrame = 9
	sameSides = 3
	sameValue = 2
	sameWords = 4   // in one dialogue
	sameCall  = 8   // and in the call that the turn leads to, or the result that it words
	replaces  = -4  // what the user has given, with no sign of a correction
	rejected  = -3  // what is in force, in a correction such as "the brakes, not the gears"
	unused    = 3   // against a new value, if only users mention the slot and no one asks for it
	doubt     = 1.5 // for each unit by which the tagger's logit falls short
	answers   = 3   // a question for the slot
	together  = 24  // against it, if they always stand in one turn
)

// affinity is the logit that two clusters are one slot: average linkage, with what structure adds.
func (s *slot) affinity(other *slot) float32 { return s.affinityAbove(other, -1e9) }

// affinityAbove stops at a logit that cannot pass least, since large sets are slow to compare.
func (s *slot) affinityAbove(other *slot, least float32) float32 {
	if s.label != "" && other.label != "" {
		return byLabel * (2*one(s.label == other.label) - 1)
	}
	logit := likeness(dot(s.sum, other.sum) / float32(len(s.mentions)*len(other.mentions)))
	if overlap(s.keys, other.keys) {
		logit += sameKey
	} else if len(s.keys) > 0 && len(other.keys) > 0 {
		logit += otherKey
	}
	if logit+sameFrame+sameSides <= least {
		return least
	}
	frame := sameFrame * one(overlap(s.frames, other.frames))
	if logit += frame + sameSides*one(logit+frame+sameSides > least && overlap(s.sides, other.sides)); logit <= least {
		return least
	}
	return logit - together*float32(shared(s.turns, other.turns))/float32(max(1, min(len(s.turns), len(other.turns))))
}

// chains returns a dialogue's mentions, with those that repeat one value joined. The fields come first, since
// their keys tell apart two slots that have the same value.
func chains(turns []*Turn) (all []*slot) {
	for _, said := range []bool{false, true} {
		for n, t := range turns {
			for i, m := range t.Mentions {
				if m.vector == nil || t.Said() != said {
					continue
				}
				own, lookup := newSlot(), lookupOf(turns, n)
				own.add(t, i)
				var best *slot
				top := float32(-sameWords)
				for _, chain := range all {
					if chain.values[m.folded] == 0 || chain.turns[t] {
						continue
					} else if logit := chain.affinity(own) + sameCall*one(chain.turns[lookup] && len(m.folded) > 2); logit > top {
						best, top = chain, logit
					}
				}
				if best == nil {
					all = append(all, own)
				} else {
					best.absorb(own)
					best.values[m.folded] = 1
				}
			}
		}
	}
	return all
}

// lookupOf returns the result that a turn words, or else the call that it leads to. There may be neither.
func lookupOf(turns []*Turn, n int) *Turn {
	if !turns[n].Said() {
		return nil
	} else if n > 0 && turns[n-1].Role == Result {
		return turns[n-1]
	} else if i := slices.IndexFunc(turns[n:], func(t *Turn) bool { return t.Role == Call }); i >= 0 {
		return turns[n+i]
	}
	return nil
}

// Clusters are merged while their affinity is above leastAffinity, so many new ones at a time.
const (
	leastAffinity = -1
	clusterBatch  = 256
)

// induceSlots clusters the mentions of the dialogues, and gives each its Slot.
func induceSlots(dialogues [][]*Turn) []*slot {
	slots := keptSlots(dialogues)
	merged := len(slots)
	for d, turns := range dialogues {
		fresh := slices.DeleteFunc(chains(turns), func(chain *slot) bool { return chain.kept() >= 0 })
		if slots = append(slots, fresh...); len(slots) > merged+clusterBatch || d == len(dialogues)-1 {
			slots = agglomerate(slots, merged)
			merged = len(slots)
		}
	}
	for n, s := range slots {
		for _, m := range s.mentions {
			m.Slot = n
		}
		s.dropStrays()
	}
	for _, t := range slices.Concat(dialogues...) {
		if t.Said() && slices.ContainsFunc(t.Mentions, isStray) {
			t.Mentions = slices.DeleteFunc(slices.Clone(t.Mentions), isStray)
		}
	}
	return slots
}

// agglomerate merges clusters. The first of them are known to be apart.
func agglomerate(slots []*slot, apart int) []*slot {
	type pair struct {
		later, earlier int
		affinity       float32
	}
	var pairs []pair // that could be merged
	compare := func(i, j int) {
		if affinity := slots[i].affinityAbove(slots[j], leastAffinity); affinity > leastAffinity {
			pairs = append(pairs, pair{max(i, j), min(i, j), affinity})
		}
	}
	for i := apart; i < len(slots); i++ {
		for j := range i {
			compare(i, j)
		}
	}
	for len(pairs) > 0 {
		best := pairs[0]
		for _, p := range pairs {
			if p.affinity > best.affinity || p.affinity == best.affinity && cmp.Or(p.later-best.later, p.earlier-best.earlier) < 0 {
				best = p
			}
		}
		into, from := best.earlier, best.later
		slots[into].absorb(slots[from])
		slots[from] = nil
		pairs = slices.DeleteFunc(pairs, func(p pair) bool { return p.later == into || p.earlier == into || p.later == from || p.earlier == from })
		for i, s := range slots {
			if s != nil && i != into {
				compare(i, into)
			}
		}
	}
	return slices.DeleteFunc(slots, func(s *slot) bool { return s == nil })
}

// A vector is compared with a slot's first mentions, and the nearest few of those count.
const comparedMentions, nearestMentions = 48, 3

func (s *slot) likeness(vector []float32) float32 {
	var nearest [nearestMentions]float32 // from the highest cosine down
	for n, m := range s.mentions[:min(len(s.mentions), comparedMentions)] {
		cosine := dot(vector, m.vector)
		for i := range min(n+1, nearestMentions) {
			if i == n || cosine > nearest[i] {
				nearest[i], cosine = cosine, nearest[i]
			}
		}
	}
	var sum float32
	for i, cosine := range nearest {
		if i >= len(s.mentions) { // a slot that is seldom met counts its missing ones as doubtful
			cosine = nearest[len(s.mentions)-1] - 0.05
		}
		sum += cosine
	}
	return likeness(sum / nearestMentions)
}

// closure is what a value's logit loses if the slot has never had it. That is nothing for names, and much where
// all customers choose among the same few. It goes by Good and Turing's estimate of the chance of a new value.
func (s *slot) closure() float32 {
	const open, weight = 0.4, 3
	once, all := 1, 1
	for value, n := range s.values {
		if len(s.fields) == 0 || s.fields[value] { // a tool's values are free of the tagger's mistakes
			once, all = once+int(one(n == 1)), all+n
		}
	}
	return weight * float32(max(0, math.Log(open*float64(all)/float64(once))))
}

// dropStrays takes out of a closed slot the values that only one dialogue has, and no tool: they are the tagger's mistakes.
func (s *slot) dropStrays() {
	const closed = 3
	if s.closed = s.closure(); s.closed < closed || len(s.fields) == 0 {
		return
	}
	s.mentions = slices.DeleteFunc(s.mentions, func(m *Mention) bool {
		if stray := s.values[m.folded] <= 1 && !s.fields[m.folded] && m.Key == "" && !holdsAny(m.folded, s.fields); stray {
			m.Slot = -1
			delete(s.values, m.folded)
		}
		return m.Slot < 0
	})
}

// isOdd reports whether the slot is closed, and at most one dialogue has had a value that was said.
func (s *slot) isOdd(m *Mention) bool {
	return s.closed > 2 && m.role <= System && s.values[m.folded] <= 1
}

func isStray(m *Mention) bool { return m.Slot < 0 && m.vector != nil }

func holdsAny(words string, values map[string]bool) bool {
	for value := range values {
		if text.Holds(words, value) {
			return true
		}
	}
	return false
}

// leastFit is the logit from which a mention fills a slot.
const leastFit = -1.5

// assign gives the mentions of a new turn their slots, the surest first, and no two the same.
func (s *Support) assign(t *Turn, before State) {
	type option struct {
		mention *Mention
		slot    int
		logit   float32
	}
	var options []option
	confirming := before.Open != nil && before.Open.Acts.Has(Confirm)
	for i, m := range t.Mentions {
		if m.Slot = -1; !t.Said() {
			if n, known := s.keys[m.Key]; known {
				m.Slot = n
				continue
			}
		}
		frame := ""
		if t.Role == System {
			frame = t.frame(i)
		}
		for n, slot := range s.slots {
			if m.vector == nil {
				break
			} else if slot.isOdd(m) && !before.awaited.has(n) && s.lexicon.isWording(t.words[m.lo:m.hi]...) {
				continue
			}
			logit := slot.likeness(m.vector) + sameValue*float32(min(slot.values[m.folded], 2))*one(len(m.folded) > 2) + sameKey*one(slot.keys[m.Key])
			logit += sameFrame*one(t.Role == System && slot.frames[frame]) + answers*one(t.Role == User && before.awaited.has(n))
			if t.Said() && slot.values[m.folded] == 0 {
				logit -= slot.closed + unused*one(len(slot.turns) == 0 && !s.asked.has(n) && slot.label == "")
			}
			if t.Role == System && find(before.fields, func(f *Mention) bool { return f.Slot == n && f.folded == m.folded }) != nil && before.Last().Role == Result {
				logit += sameCall
			} else if earlier := before.Value(n); earlier != nil && earlier.folded == m.folded && t.Role == User && (t.Acts.Has(No) || t.Acts.Has(Abandon) || confirming && !t.Acts.Has(Yes)) {
				logit += rejected
			} else if earlier != nil && earlier.folded == m.folded {
				logit += sameWords
			} else if t.Role == User && before.unspent.has(n) && !before.awaited.has(n) && !t.Acts.Has(No) {
				logit += replaces
			}
			options = append(options, option{m, n, logit + min(m.certain, 4)/8 + doubt*min(m.certain-leastSpan, 0)})
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.logit, a.logit) })
	var taken slotSet
	for _, o := range options {
		if o.logit > leastFit && o.mention.Slot < 0 && !taken.has(o.slot) {
			o.mention.Slot, taken = o.slot, taken.with(o.slot)
		}
	}
	// In "Yes. Do you have vegetarian food?" the value is the question's, and changes nothing that was confirmed.
	agrees := t.Role == User && t.Acts.Has(Yes) && confirming
	t.Mentions = slices.DeleteFunc(slices.Clone(t.Mentions), func(m *Mention) bool {
		return m.Slot < 0 && m.certain < leastSpan || agrees && m.Slot >= 0 && !s.confirmed.has(m.Slot)
	})
	for _, m := range t.Mentions {
		if m.Slot >= 0 && m.hi-m.lo > 1 && s.slots[m.Slot].isOdd(m) && s.lexicon.isWording(t.words[m.hi-1]) {
			if bare := t.mention(m.lo, m.hi-1); s.slots[m.Slot].fields[bare.folded] { // "window seat", where the tool takes "window"
				m.Text, m.folded, m.End, m.hi = bare.Text, bare.folded, bare.End, bare.hi
			}
		}
		for _, whole := range slices.Concat(before.Values, before.fields) { // a known value that is said again is said whole
			if t.Said() && whole.Slot == m.Slot && len(whole.Text) > len(m.Text) && text.Holds(whole.Text, m.Text) && text.Holds(t.Text, whole.Text) &&
				!slices.ContainsFunc(t.Mentions, func(other *Mention) bool {
					return other.Slot >= 0 && other.Slot != m.Slot && text.Holds(whole.Text, other.Text)
				}) {
				m.Text, m.folded = whole.Text, text.Key(whole.Text)
			}
		}
	}
}

// surelyAsked is the logit from which a turn asks for a slot, whatever else it asks for.
const surelyAsked = 1

// askedBy returns the slots that a turn asks for. given are those that the next turn gives, if that is known.
func (s *Support) askedBy(t *Turn, given slotSet, answered bool) (asked slotSet) {
	if t.Acts[Request] < 0.3 {
		return nil
	}
	best, top := -1, float32(leastFit)
	for n, slot := range s.slots {
		logit := slot.likeness(t.asks) + one(answered)*answers*(2*one(given.has(n))-1)
		if logit > surelyAsked {
			asked = asked.with(n)
		} else if logit > top {
			best, top = n, logit
		}
	}
	if len(asked) == 0 && best < 0 && len(given) == 1 {
		return given
	} else if len(asked) == 0 {
		return asked.with(best)
	}
	return asked
}

// SlotName returns the key or the label that most of a slot's mentions have, or else its number.
func (s *Support) SlotName(slot int) string { return s.names[slot] }

func (s *Support) nameOf(slot int) string {
	counts, name := map[string]int{}, ""
	for _, m := range s.slots[slot].mentions {
		if counts[m.Key]++; m.Key != "" && (name == "" || counts[m.Key] > counts[name]) {
			name = m.Key
		}
	}
	return cmp.Or(name, strings.ReplaceAll(numbered("slot", slot+1), ".", "_"))
}

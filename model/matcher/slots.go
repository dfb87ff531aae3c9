package matcher

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"metatrain/internal/text"
)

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
	name     string
}

func newSlot() *slot {
	return &slot{sum: make([]float32, slotWidth), keys: map[string]bool{}, frames: map[string]bool{}, sides: map[string]bool{}, turns: map[*Turn]bool{}, values: map[string]int{}, fields: map[string]bool{}}
}

// slotOf returns the cluster of a turn's one mention.
func slotOf(t *Turn, i int) *slot {
	s, m := newSlot(), t.Mentions[i]
	s.mentions, s.sum, s.values[m.folded] = []*Mention{m}, slices.Clone(m.vector), 1
	if m.Key != "" {
		s.keys[m.Key] = true
	}
	switch t.Role {
	case User:
		s.label = m.Key
	case System:
		s.label, s.turns[t], s.frames[t.frame(i)], s.sides[t.wordAt(m.lo-1)+" "+t.wordAt(m.hi)] = m.Key, true, true, true
	default:
		s.turns[t], s.fields[m.folded] = true, true
	}
	return s
}

func (s *slot) absorb(other *slot) {
	s.mentions, s.label = append(s.mentions, other.mentions...), cmp.Or(s.label, other.label)
	addTo(s.sum, 1, other.sum)
	maps.Copy(s.keys, other.keys)
	maps.Copy(s.frames, other.frames)
	maps.Copy(s.sides, other.sides)
	maps.Copy(s.turns, other.turns)
	maps.Copy(s.fields, other.fields)
	for value, n := range other.values {
		s.values[value] += n
	}
}

// frame names the place of a mention in the system's wording. Other turns have none.
func (t *Turn) frame(i int) string {
	if t.Role != System {
		return ""
	}
	return fmt.Sprint(t.Template(), ".", i)
}

// shared counts the keys that two sets have in common, up to a limit, which large ones soon reach.
func shared[K comparable](a, b map[K]bool, limit int) (n int) {
	if len(a) > len(b) {
		a, b = b, a
	}
	for key := range a {
		if n += int(one(b[key])); n == limit {
			break
		}
	}
	return n
}

func overlap[K comparable](a, b map[K]bool) bool { return shared(a, b, 1) > 0 }

// What structure adds to the logit that two mentions share a slot.
const (
	byLabel   = 100 // for it or against it, and nothing else counts
	sameKey   = 12
	otherKey  = -8
	sameFrame = 9
	sameSides = 3
	sameWords = 4  // in one dialogue
	sameCall  = 8  // and in the call that the turn leads to, or the result that it words
	together  = 24 // against it, if they always stand in one turn
)

// affinity is the logit that two clusters are one slot: average linkage, with what structure adds.
// It stops at a logit that cannot pass least, since large sets are slow to compare.
func (s *slot) affinity(other *slot, least float32) float32 {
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
	return logit - together*float32(shared(s.turns, other.turns, math.MaxInt))/float32(max(1, min(len(s.turns), len(other.turns))))
}

// chains returns a dialogue's mentions, with those that repeat one value joined. The fields come first, since
// their keys tell apart two slots that have the same value.
func chains(turns []*Turn) (all []*slot) {
	for _, said := range []bool{false, true} {
		for n, t := range turns {
			for i, m := range t.Mentions {
				if m.vector == nil || t.said() != said {
					continue
				}
				own, lookup := slotOf(t, i), lookupOf(turns, n)
				var best *slot
				top := float32(-sameWords)
				for _, chain := range all {
					if chain.values[m.folded] == 0 || chain.turns[t] {
						continue
					} else if logit := chain.affinity(own, -1e9) + sameCall*one(chain.turns[lookup] && len(m.folded) > 2); logit > top {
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
	if !turns[n].said() {
		return nil
	} else if n > 0 && turns[n-1].Role == Result {
		return turns[n-1]
	}
	return find(turns[n:], func(t *Turn) bool { return t.Role == Call })
}

// Clusters are merged while their affinity is above leastAffinity, so many new ones at a time.
const leastAffinity, clusterBatch = -1, 256

// induceSlots clusters the mentions of the dialogues, and gives each its Slot. Those that have kept one through a correction start in it.
func induceSlots(dialogues [][]*Turn) (slots []*slot) {
	kept, fresh := map[int]*slot{}, make([][]*slot, len(dialogues))
	for d, turns := range dialogues {
		for _, chain := range chains(turns) {
			if n := chain.mentions[len(chain.mentions)-1].kept; n == 0 {
				fresh[d] = append(fresh[d], chain)
			} else if kept[n] == nil {
				kept[n] = chain
			} else {
				kept[n].absorb(chain)
			}
		}
	}
	for _, n := range slices.Sorted(maps.Keys(kept)) {
		slots = append(slots, kept[n])
	}
	for d, merged := 0, len(slots); d < len(fresh); d++ {
		if slots = append(slots, fresh[d]...); len(slots) > merged+clusterBatch || d == len(fresh)-1 {
			slots = agglomerate(slots, merged)
			merged = len(slots)
		}
	}
	for n, s := range slots {
		s.settle(n)
	}
	for _, t := range slices.Concat(dialogues...) {
		t.Mentions = where(t.Mentions, func(m *Mention) bool { return !t.said() || m.Slot >= 0 || m.vector == nil })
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
		if affinity := slots[i].affinity(slots[j], leastAffinity); affinity > leastAffinity {
			pairs = append(pairs, pair{max(i, j), min(i, j), affinity})
		}
	}
	for i := apart; i < len(slots); i++ {
		for j := range i {
			compare(i, j)
		}
	}
	for len(pairs) > 0 {
		best := slices.MaxFunc(pairs, func(a, b pair) int {
			return cmp.Or(cmp.Compare(a.affinity, b.affinity), b.later-a.later, b.earlier-a.earlier)
		})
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

// settle gives the mentions the slot's number, and the slot its closure and its name. A closed one drops the
// values that only one dialogue has, and no tool: they are the tagger's mistakes.
func (s *slot) settle(number int) {
	const closed = 3
	s.closed = s.closure()
	var keys []string
	s.mentions = slices.DeleteFunc(s.mentions, func(m *Mention) bool {
		known := func(value string) bool { return value == m.folded || text.Holds(m.folded, value) }
		if m.Slot = number; m.Key != "" {
			keys = append(keys, m.Key)
		} else if s.closed >= closed && len(s.fields) > 0 && s.values[m.folded] <= 1 && !slices.ContainsFunc(slices.Collect(maps.Keys(s.fields)), known) {
			m.Slot = -1
			delete(s.values, m.folded)
		}
		return m.Slot < 0
	})
	s.name = cmp.Or(commonest(keys), fmt.Sprint("slot_", number+1))
}

// SlotName returns the key or the label that most of a slot's mentions have, or else its number.
func (s *Support) SlotName(slot int) string { return s.slots[slot].name }

// isOdd reports whether the slot is closed, and at most one dialogue has had a value that was said.
func (s *slot) isOdd(m *Mention) bool {
	return s.closed > 2 && m.role <= System && s.values[m.folded] <= 1
}

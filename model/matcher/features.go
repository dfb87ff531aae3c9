package matcher

import (
	"math"
	"slices"
)

// row is a scorer's inputs for one support turn, or those for several, end to end.
type row []float32

func (r *row) add(features ...float32) { *r = append(*r, features...) }

// pad fills the last turn's up with zeros.
func (r *row) pad(width int) { r.add(make([]float32, (width-len(*r)%width)%width)...) }

// comparison is one dialogue beside the examples that it might go on with.
type comparison struct {
	*Support
	state   State
	asked   []word               // the user's last turn, values aside
	cosines map[string][]float32 // of a support word with each of those
	row
}

func (c *comparison) count(counts ...int) {
	for _, n := range counts {
		c.add(float32(math.Log1p(float64(n))))
	}
}

// appendFeatures appends the scorer's input for each example as a dialogue's next turn. None tells the domain.
func (s *Support) appendFeatures(features []float32, state State, examples []*Example) []float32 {
	c := comparison{Support: s, state: state, asked: state.User.plainWords(), cosines: map[string][]float32{}, row: features}
	c.asked = c.asked[max(0, len(c.asked)-comparedWords):]
	near, nearest := make([][4]float32, len(examples)), [4]float32{-1, -1, -1, -1}
	votes, total := make([]float32, len(examples)), float32(0)
	for i, e := range examples {
		near[i] = [4]float32{next(state, e), resemblance(state.User, e.Before.User), resemblance(state.goal, e.Before.goal), resemblance(state.User, e.Turn)}
		for k, x := range near[i] {
			nearest[k] = max(nearest[k], x)
		}
		votes[i] = float32(math.Exp(float64(nextSharpness * near[i][0])))
		total += votes[i]
	}
	meanKnown, leastKnown := c.familiarity(c.asked)
	inDomain := c.inDomain()
	for i, e := range examples {
		var backing float32
		for j, other := range examples {
			if votes[j] > total/1000 {
				backing += votes[j] / total * e.SameMove(other.Turn)
			}
		}
		c.add(backing, meanKnown, leastKnown)
		for k, x := range near[i] {
			c.add(x, 2*(nearest[k]-x))
		}
		c.addContext(e)
		c.addWords(e)
		c.addSlots(e)
		c.addActs(e)
		c.add(inDomain...)
		c.pad(featureWidth)
	}
	return c.row
}

// next is the views' own guess at how well an example would follow.
func next(state State, e *Example) float32 {
	return dot(state.Last().context, e.Before.Last().context) + dot(state.Last().wants, e.reply)
}

// SameMove returns the chance that two of the system's turns make the same move.
func (t *Turn) SameMove(other *Turn) float32 {
	if t.Role == Call || other.Role == Call {
		return one(t.Tool == other.Tool)
	}
	return sigmoid(likeness(dot(t.reply, other.reply)))
}

// Resembles returns how alike two of the system's turns are in their words' meaning, from 0 to 1.
func (t *Turn) Resembles(other *Turn) float32 {
	return (resemblance(t, other) + dot(t.reply, other.reply)) / 2
}

// resemblance is the encoder's own cosine between two turns, or between their nearest pieces. Either may be nil.
func resemblance(a, b *Turn) (cosine float32) {
	for _, x := range orEmpty(a).meanings {
		for _, y := range orEmpty(b).meanings {
			cosine = max(cosine, dot(x, y))
		}
	}
	return cosine
}

// addContext compares what led up to the two places.
func (c *comparison) addContext(e *Example) {
	now, then := c.state, e.Before
	sameMove := dot(orEmpty(now.System).reply, orEmpty(then.System).reply)
	var saidLast, saidBefore float32
	for _, t := range now.Turns[max(0, len(now.Turns)-rememberedTurns):] {
		if t.Role == e.Role && t.Tool == e.Tool {
			saidLast = dot(t.reply, e.reply)
			saidBefore = max(saidBefore, saidLast)
		}
	}
	c.add(dot(now.Last().context, then.Last().context), resemblance(now.System, then.System), sameMove, saidLast, saidBefore, resemblance(now.System, e.Turn))
	c.add(one(now.Last().Role == Result), one(now.Last().Role != then.Last().Role), one(now.System == nil), one(then.System == nil))
	tool := orEmpty(now.Call).Tool
	c.add(one(now.Call == nil), one(tool != orEmpty(then.Call).Tool), one(e.Role == Call), one(e.Role == Call && e.Tool == tool))
	var failed, otherwise, otherFields float32
	if a, b := now.Result, then.Result; a != nil && b != nil {
		failed, otherwise = a.Acts[Failure], abs(a.Acts[Failure]-b.Acts[Failure])
		otherFields = one(len(a.Mentions) == 0 != (len(b.Mentions) == 0))
	}
	c.add(failed, otherwise, otherFields)
}

// How far back a repetition is looked for, in turns, and how many of the user's last words are compared.
const rememberedTurns, comparedWords = 24, 48

// match returns a support word's cosine with each of the user's.
func (c *comparison) match(folded string, sense []float32) []float32 {
	if c.cosines[folded] == nil {
		cosines := make([]float32, len(c.asked)+1)
		for i, w := range c.asked {
			cosines[i] = dot(w.sense, sense)
		}
		c.cosines[folded] = cosines
	}
	return c.cosines[folded]
}

// coverage returns the weighted mean of how well some words are matched, and the most that one of them lacks.
func coverage(words []word, matched func(i int) float32) (mean, lacking float32) {
	var total, heaviest float32
	for i, w := range words {
		mean, total, heaviest = mean+w.weight*matched(i), total+w.weight, max(heaviest, w.weight)
		lacking = max(lacking, w.weight*(1-matched(i)))
	}
	if total == 0 {
		return 1, 0
	}
	return mean / total, lacking / heaviest
}

// familiarity is the coverage of some words by the whole support set's.
func (c *comparison) familiarity(words []word) (mean, lacking float32) {
	return coverage(words, func(i int) (best float32) {
		if c.lexicon.words[words[i].folded].sense != nil {
			return 1
		}
		for _, u := range c.lexicon.words {
			best = max(best, dot(u.sense, words[i].sense))
		}
		return best
	})
}

// inDomain says how near the user's last turn is to the support set's subject, and how well its values fit their slots.
func (c *comparison) inDomain() []float32 {
	var worstFit, unslotted float32
	for i, m := range c.state.User.Mentions {
		if m.Slot < 0 {
			unslotted = 1
		} else if fit := c.slots[m.Slot].likeness(m.vector) / (sharpness / 2); i == 0 || fit < worstFit {
			worstFit = fit
		}
	}
	return []float32{2 * resemblance(c.state.User, c.subject.mean), worstFit, unslotted}
}

// addWords tells a rewording of the example's question from one that only looks like it.
func (c *comparison) addWords(e *Example) {
	question, best := e.Before.User.plainWords(), make([]float32, len(c.asked))
	for _, w := range slices.Concat(question, e.plainWords()) {
		for i, cosine := range c.match(w.folded, w.sense)[:len(best)] {
			best[i] = max(best[i], cosine)
		}
	}
	c.add(coverage(c.asked, func(i int) float32 { return best[i] }))
	for _, words := range [][]word{question, e.topic} {
		c.add(coverage(words, func(i int) float32 { return slices.Max(c.match(words[i].folded, words[i].sense)) }))
	}
	c.add(one(len(e.topic) > 0))
}

// addSlots counts the values that one side has and the other lacks.
func (c *comparison) addSlots(e *Example) {
	now, then, f := c.state, e.Before, c.fill(e, c.state)
	c.count(len(f.slots), f.Lacking-f.Unlooked, f.Unlooked, f.defaulted, len(e.Own()))
	c.count(e.asked.in(now.known), e.asked.notIn(now.known), e.asked.in(now.unspent), e.asked.in(now.awaited), e.asked.in(then.known))
	c.count(now.known.notIn(then.known), then.known.notIn(now.known), now.given.notIn(then.known), then.given.notIn(now.known), then.unspent.notIn(now.unspent))
	c.count(now.fresh.notIn(then.fresh), then.fresh.notIn(now.fresh), now.fresh.notIn(f.slots), now.unspent.notIn(f.slots), now.given.notIn(f.slots), now.known.notIn(f.slots))
	c.count(now.requested.in(e.slots), now.requested.notIn(e.slots), e.slots.notIn(now.requested), now.requested.in(then.requested), now.requested.notIn(then.requested), then.requested.notIn(now.requested))
	c.count(len(now.fresh), now.awaited.notIn(now.known))
	c.add(one(now.Changed), one(now.Changed != then.Changed))
	c.add(one(now.User.Acts.Has(Request) && then.User.Acts.Has(Request)) * dot(now.User.asks, then.User.asks))
}

// addActs gives the acts of the example and of the last two speakers, and how the latter differ from those that it followed.
func (c *comparison) addActs(e *Example) {
	distance := func(a *Acts, b *Turn) (sum float32) {
		for act, chance := range orEmpty(b).Acts {
			sum += abs(a[act] - chance)
		}
		return sum / 2
	}
	own, user, system := &e.Acts, &c.state.User.Acts, &orEmpty(c.state.System).Acts
	if e.Role == Call {
		own = new(Acts)
	}
	c.add(own[:systemActs]...)
	c.add(system[:Acknowledge+1]...)
	c.add(user[Intent:]...)
	c.add(user[Inform], user[Request], user[Goodbye], user[Greet], user[Handover])
	c.add(distance(user, e.Before.User), distance(system, e.Before.System))
	c.add(orEmpty(c.state.Open).Acts[Confirm]) // which a digression may have left open
}

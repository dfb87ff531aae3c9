package matcher

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"
	"sync"

	"metatrain/episodes"
)

// Proposal is an example as a dialogue's next turn.
type Proposal struct {
	*Example
	Filled Filled
	Score  float64 // a logit, among the other proposals
	// InScope is the chance that saying it is better than saying that the bot cannot help.
	InScope float64
}

// The scorer looks at so many examples. They are the best by their vectors, of so many that are the nearest by their sketches.
const shortlisted, sketched = 128, 2048

// sketch has the signs of the vectors that the shortlist goes by: a word for each view, and six for the
// meaning. Vectors differ in more signs the wider their angle is (Charikar, 2002), which is quick to count.
type sketch [8]uint64

func sketchOf(state State, reply []float32) (s sketch) {
	for first, vector := range [][]float32{state.Last().context, reply, state.User.meanings[0]} {
		for i, x := range vector[:min(len(vector), 64*(len(s)-first))] {
			s[first+i/64] |= uint64(math.Float32bits(x)>>31) << (i % 64)
		}
	}
	return s
}

// distance weighs each view as much as the meaning.
func (s *sketch) distance(other *sketch) (n int) {
	for i := 2; i < len(s); i++ {
		n += bits.OnesCount64(s[i] ^ other[i])
	}
	return n + (len(s)-2)*(bits.OnesCount64(s[0]^other[0])+bits.OnesCount64(s[1]^other[1]))
}

// nearby returns the places of the usable examples, in their order. Of a large support set it returns only the nearest.
func (s *Support) nearby(state State, usable func(*Example) bool) (places []int32) {
	var byDistance [3*6*64 + 1][]int32
	own := sketchOf(state, state.Last().wants)
	for i := range s.sketches {
		distance := own.distance(&s.sketches[i])
		byDistance[distance] = append(byDistance[distance], int32(i))
	}
	for _, equals := range byDistance {
		for _, i := range equals {
			// A turn of several pieces has no one meaning to sketch.
			if (len(places) < sketched || len(state.User.meanings) > 1) && (usable == nil || usable(s.examples[i])) {
				places = append(places, i)
			}
		}
	}
	slices.Sort(places)
	return places
}

// roughScores returns what the shortlist goes by, for the examples at those places. In a large set
// the time goes into waiting for their scattered vectors, so the threads share it.
func (s *Support) roughScores(state State, places []int32) []float32 {
	scores := make([]float32, len(s.examples))
	var parts sync.WaitGroup
	for part := range slices.Chunk(places, 2*shortlisted) {
		parts.Go(func() {
			for _, i := range part {
				scores[i] = next(state, s.examples[i]) + resemblance(state.User, s.examples[i].Before.User)
			}
		})
	}
	parts.Wait()
	return scores
}

// Propose returns the examples that might come next, the likeliest first. usable, if not nil, leaves some out.
func (s *Support) Propose(state State, usable func(*Example) bool) ([]Proposal, error) {
	places := s.nearby(state, usable)
	if len(places) == 0 {
		return nil, nil
	}
	scores := s.roughScores(state, places)
	slices.SortFunc(places, func(a, b int32) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), int(a-b)) })
	proposals := make([]Proposal, min(len(places), shortlisted))
	examples := make([]*Example, len(proposals))
	for i := range examples {
		examples[i] = s.examples[places[i]]
	}
	state.halves = map[half]float32{}
	logits, err := s.matcher.score(turnScorer, s.appendFeatures(nil, state, examples))
	if err != nil {
		return nil, err
	}
	s.weighScope(state, examples, logits)
	for i, e := range examples {
		proposals[i] = Proposal{e, s.fill(e, state), float64(logits[2*i]), float64(sigmoid(logits[2*i+1]))}
	}
	byScore := func(a, b Proposal) int { return cmp.Compare(b.Score, a.Score) }
	slices.SortStableFunc(proposals, byScore)
	askForMissing(proposals)
	slices.SortStableFunc(proposals, byScore)
	return proposals, nil
}

// askForMissing gives the best proposal's score to the questions for a value that it lacks, if the likeliest others lack
// that too. The support set's customers may all have given the value earlier, so the scorer would not think of asking.
func askForMissing(sorted []Proposal) {
	const likeliest = 3
	missing, best, raise := sorted[0].Filled.missing, sorted[0].Score, math.NaN()
	for _, p := range sorted[:min(len(sorted), likeliest)] {
		missing = where(missing, p.Filled.missing.has)
	}
	for i, p := range sorted {
		if p.Role == System && p.Acts.Lead() == Request && len(p.asked) > 0 && p.asked.notIn(missing) == 0 {
			if math.IsNaN(raise) {
				raise = best - p.Score
			}
			sorted[i].Score += raise
		}
	}
}

// Judge returns how many of the system's moves in a labelled dialogue the likeliest proposal gets right,
// and how many some example could. The matcher is not shown the labels.
func (s *Support) Judge(ctx context.Context, labelled, support []episodes.Dialogue) (good, all int, err error) {
	truths := map[[2]int]move{}
	for d, dialogue := range support {
		turns, err := s.matcher.turnsOf(dialogue)
		if err != nil {
			return 0, 0, err
		}
		for _, m := range movesOf(d, turns) {
			truths[[2]int{d, m.at}] = m
		}
	}
	for _, d := range labelled {
		turns, err := s.matcher.turnsOf(d)
		if err != nil {
			return 0, 0, err
		}
		whole, err := s.Track(ctx, Unlabelled(d))
		if err != nil {
			return 0, 0, err
		}
		var state State
		for _, truth := range movesOf(-1, turns) {
			for len(state.Turns) < truth.at {
				state = state.after(whole.Turns[:len(state.Turns)+1])
			}
			proposals, err := s.Propose(state, nil)
			if err != nil {
				return 0, 0, err
			}
			if all++; len(proposals) > 0 {
				best, known := truths[[2]int{proposals[0].Dialogue, len(proposals[0].Before.Turns)}]
				good += int(one(known && truth.fit(best) == right && proposals[0].Filled.Lacking == 0))
			}
		}
	}
	return good, all, nil
}

// Unlabelled returns a dialogue as a user would bring it, with nothing but its words, calls and results.
func Unlabelled(d episodes.Dialogue) episodes.Dialogue {
	d.Turns = slices.Clone(d.Turns)
	for i := range d.Turns {
		d.Turns[i].Notes = nil
	}
	return d
}

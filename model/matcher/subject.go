package matcher

import (
	"math"
	"slices"
)

// subject is what a support set's customers come for.
type subject struct {
	mean  *Turn   // whose meaning is the direction of their turns'
	usual float32 // the mean cosine of one of those with the others' direction; 0 if there are no others
}

// subjectOf returns that of the user's turns before some of the examples.
func subjectOf(examples []*Example, width int, counts func(*Example) bool) (s subject) {
	direction := make([]float32, width)
	var openings []*Turn
	for _, e := range examples {
		if user := e.Before.User; counts(e) && !slices.Contains(openings[max(0, len(openings)-1):], user) {
			openings = append(openings, user)
			addTo(direction, 1, user.meanings[0])
		}
	}
	whole := dot(direction, direction)
	for _, t := range openings {
		own := dot(t.meanings[0], direction)
		s.usual += one(len(openings) > 1) * (own - 1) / float32(math.Sqrt(float64(max(whole-2*own+1, 1e-6)))) / float32(len(openings))
	}
	normalise(direction)
	s.mean = &Turn{meanings: [][]float32{direction}}
	return s
}

// weighScope corrects the scorer's two logits for each example, where a business differs from the training dialogues.
func (s *Support) weighScope(state State, examples []*Example, logits []float32) {
	// The scorer holds every business to one standard of scope. But where all customers open alike an odd
	// opening is a stranger's, and where they differ it may be anyone's.
	const offset, slope = 1.6, 10
	// Customers word their questions for facts more freely than the training dialogues do.
	const factShift = 0.6
	// The scorer expects a dialogue to open with a request. So a fact gains by how much nearer its question is in meaning than any of those.
	const factWeight = 5

	var shift, nearestRequest float32
	opens := state.System == nil
	if opens && s.openings.usual != 0 {
		shift = offset - slope*max(0, s.openings.usual-resemblance(state.User, s.openings.mean))
	}
	for i, e := range examples {
		if e.Pinned() {
			logits[2*i+1] += factShift
		} else if opens {
			logits[2*i+1], nearestRequest = logits[2*i+1]+shift, max(nearestRequest, resemblance(state.User, e.Before.User))
		}
	}
	for i, e := range examples {
		if opens && e.Pinned() {
			logits[2*i] += factWeight * max(0, resemblance(state.User, e.Before.User)-nearestRequest)
		}
	}
}

package matcher

import (
	"math"
	"slices"
)

// subject is what a support set's customers come for.
type subject struct {
	direction []float32 // of the meanings of their turns
	usual     float32   // the mean cosine of one of those with the others' direction; 0 if there are no others
}

// subjectOf returns that of the user's turns before some of the examples.
func subjectOf(examples []*Example, width int, counts func(*Example) bool) subject {
	s := subject{direction: make([]float32, width)}
	var openings []*Turn
	for _, e := range examples {
		if user := e.Before.User; counts(e) && !slices.Contains(openings[max(0, len(openings)-1):], user) {
			openings = append(openings, user)
			addTo(s.direction, 1, user.meanings[0])
		}
	}
	whole := dot(s.direction, s.direction)
	for _, t := range openings {
		own := dot(t.meanings[0], s.direction)
		s.usual += one(len(openings) > 1) * (own - 1) / float32(math.Sqrt(float64(max(whole-2*own+1, 1e-6)))) / float32(len(openings))
	}
	normalise(s.direction)
	return s
}

// nearness returns the cosine of a turn, or of its nearest piece, with the subject.
func (s subject) nearness(t *Turn) (cosine float32) {
	for _, meaning := range t.meanings {
		cosine = max(cosine, dot(meaning, s.direction))
	}
	return cosine
}

// scopeShift is added to the logit that an opening is in scope. The scorer holds every business to one standard, but
// where all customers open alike an odd opening is a stranger's, and where they differ it may be anyone's.
func (s subject) scopeShift(opening *Turn) float32 {
	const offset, slope = 1.6, 10
	return one(s.usual != 0) * (offset - slope*max(0, s.usual-s.nearness(opening)))
}

// factShift is added to that logit for a general fact, since customers word their questions more freely than the training dialogues do.
const factShift = 0.6

// factWeight is what a fact's score gains, in a first turn, by how much nearer its question is in meaning than any request.
// Most dialogues open with a request, so the scorer expects one.
const factWeight = 5

// weighOpening applies factWeight and scopeShift to the scorer's two logits for each example, in a dialogue's first turn.
func (s *Support) weighOpening(opening *Turn, examples []*Example, logits []float32) {
	var nearestRequest float32
	shift := s.openings.scopeShift(opening)
	for i, e := range examples {
		if !e.Pinned() {
			nearestRequest = max(nearestRequest, resemblance(opening, e.Before.User))
			logits[2*i+1] += shift
		}
	}
	for i, e := range examples {
		if e.Pinned() {
			logits[2*i] += factWeight * max(0, resemblance(opening, e.Before.User)-nearestRequest)
		}
	}
}

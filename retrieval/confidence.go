package retrieval

import (
	"maps"
	"math"
	"slices"

	"metatrain/retrieval/internal/slots"
)

// confidence returns the chance that the user's turn is in scope, times the chance that the winner is then right.
func (q *Query) confidence(winner *Proposal, f fitted) float64 {
	if winner.Source == Result || winner.basis != nil && q.known(winner.basis) > 0 {
		return winner.Score
	}
	right := logistic(f.Right, rightSigns(winner))
	if q.inScope() {
		return right
	}
	return right * logistic(f.Scope, q.scopeSigns())
}

// inScope reports whether that is beyond doubt: a result has come, or the user has only said what was asked.
func (q *Query) inScope() bool {
	d := q.dialogue
	return d.Result != nil || d.Said == "" || !d.Asking && len(d.Topics) <= 2 && len(d.Given) > 0 && share(d.Given, d.Asked) == 1
}

func rightSigns(winner *Proposal) map[string]float64 {
	return map[string]float64{"bias": 1, "agreement": winner.Score}
}

// scopeSigns measure how like the support set's users this one sounds.
func (q *Query) scopeSigns() map[string]float64 {
	d, s := q.dialogue, q.service
	topics := d.Topics[:min(len(d.Topics), mostTopics)]
	// "I am looking for a flat" is much like "I am looking for a restaurant", but for the word that counts.
	mean, best := one(len(topics) == 0), one(len(topics) == 0)
	for _, word := range topics {
		likeness := q.space.Nearest(word, s.topics, 1)
		mean, best = mean+likeness/float64(len(topics)), max(best, likeness)
	}
	awaited := d.Before == slots.Question || d.Before == slots.ReadBack
	return map[string]float64{
		"bias":         1,
		"nearest_turn": q.space.Nearest(d.Said, s.said, 1),
		"nearest_bare": q.space.Nearest(d.Bare, s.bare, 1),
		"mean_topic":   mean,
		"best_topic":   best,
		"responds":     one(awaited && (d.Stance != slots.Neutral || len(d.Given) > 0 && share(d.Given, d.Asked) > 0 || d.Before == slots.Question && !d.Asking && len(topics) <= 2)),
	}
}

func logistic(weights, inputs map[string]float64) float64 {
	var sum float64
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		sum += weights[name] * inputs[name]
	}
	return 1 / (1 + math.Exp(-sum))
}

package retrieval

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"metatrain/retrieval/internal/slots"
)

// evidence is one of the learned ranker's features: how well a support step suits the dialogue.
type evidence struct {
	name  string
	prior float64 // the weight that fitting starts from, and is drawn to
	// context marks one that compares the dialogues' courses, of which a question that stands alone has none.
	context bool
	of      func(q *Query, now *slots.Dialogue, b *basis) float64
}

var evidences = []evidence{
	{"last_turn", 6, false, func(q *Query, now *slots.Dialogue, b *basis) float64 { return q.Likeness(now.Last, b.State.Last) }},
	{"last_words", 2, false, func(q *Query, now *slots.Dialogue, b *basis) float64 { return q.Likeness(now.Said, b.State.Said) }},
	{"relevance", 1, false, func(q *Query, now *slots.Dialogue, b *basis) float64 { return q.Likeness(now.Last, maskOf(b.Step)) }},
	{"topics_met", 1.5, false, func(q *Query, now *slots.Dialogue, b *basis) float64 {
		return q.covered(now.Topics, slices.Concat(b.State.Topics, b.Topics))
	}},
	{"topics_shared", 1.5, false, func(q *Query, now *slots.Dialogue, b *basis) float64 { return q.covered(b.State.Topics, now.Topics) }},
	{"goal", 2, true, func(q *Query, now *slots.Dialogue, b *basis) float64 { return q.Likeness(now.Goal, b.State.Goal) }},
	{"both_undo", 3, true, func(_ *Query, now *slots.Dialogue, b *basis) float64 {
		return one(now.Undoing == b.State.Undoing)
	}},
	{"other_subject", -2, false, func(_ *Query, now *slots.Dialogue, b *basis) float64 {
		if b.Reply == nil {
			return 0
		}
		return b.Reply.Unmet(now.Said)
	}},
	{"unasked", -3, false, func(_ *Query, now *slots.Dialogue, b *basis) float64 {
		answers := b.Reply != nil && b.Reply.Act == slots.Statement && b.State.Asking && b.State.Result == nil
		return one(answers && !now.Asking && (slots.SaysYesOrNo(b.Reply.Text) || len(now.Changed) > len(b.State.Changed)))
	}},
	{"both_ask", 0.3, false, func(_ *Query, now *slots.Dialogue, b *basis) float64 { return one(now.Asking == b.State.Asking) }},
	{"own_turn", 3, true, func(q *Query, now *slots.Dialogue, b *basis) float64 {
		return q.Likeness(now.Previous, b.State.Previous)
	}},
	{"own_act", 0.5, true, func(_ *Query, now *slots.Dialogue, b *basis) float64 { return one(now.Before == b.State.Before) }},
	{"stance", 0.5, true, func(_ *Query, now *slots.Dialogue, b *basis) float64 { return one(now.Stance == b.State.Stance) }},
	{"slots_known", 1, true, func(_ *Query, now *slots.Dialogue, b *basis) float64 { return overlap(now.Known(), b.State.Known()) }},
	{"slots_given", 1, true, func(_ *Query, now *slots.Dialogue, b *basis) float64 { return overlap(now.Given, b.State.Given) }},
	{"both_change", 0.5, true, func(_ *Query, now *slots.Dialogue, b *basis) float64 {
		return one((len(now.Changed) > 0) == (len(b.State.Changed) > 0))
	}},
	{"both_ended", 0.5, true, func(_ *Query, now *slots.Dialogue, b *basis) float64 { return one(now.Ended == b.State.Ended) }},
	{"asks_known", -2, false, func(_ *Query, now *slots.Dialogue, b *basis) float64 {
		if b.Reply == nil || len(b.Reply.Asks) == 0 {
			return 0
		}
		return share(b.Reply.Asks, now.Known())
	}},
	{"other_request", -3, false, func(q *Query, now *slots.Dialogue, b *basis) float64 {
		answered := len(now.Asked) > 0 && len(now.Changed) > 0
		return one(answered && q.asksMissing(b) && !slices.ContainsFunc(b.Reply.Asks, func(slot int) bool { return q.service.Together(slot, now.Changed) }))
	}},
	{"asks_missing", 0.5, false, func(q *Query, _ *slots.Dialogue, b *basis) float64 { return one(q.asksMissing(b)) }},
	{"takes_up", 2, false, func(_ *Query, now *slots.Dialogue, b *basis) float64 {
		switch {
		case len(now.Changed) == 0:
		case b.Call != nil:
			return share(now.Changed, b.Call.Slots())
		case b.wording != nil && b.wording.Act == slots.ReadBack:
			return share(now.Changed, b.wording.Slots())
		}
		return 0
	}},
	{"said_before", -1, false, func(q *Query, now *slots.Dialogue, b *basis) (most float64) {
		if b.Call != nil {
			arguments, _ := q.service.Arguments(b.Call, now)
			return one(slices.Contains(now.Calls, b.Call.API+string(arguments)))
		}
		for _, t := range recentOwn(now) {
			if b.Reply != nil && b.Reply.Act != slots.ReadBack {
				most = max(most, (q.Likeness(t, b.Reply.Masked)-0.5)*2)
			}
		}
		return most
	}},
}

func init() {
	for _, e := range evidences {
		RegisterFeature(e.name, func(_ context.Context, q *Query, proposals []Proposal) ([]float64, error) {
			return e.measure(q, proposals), nil
		})
	}
	RegisterFeature("likelihood", likelihood)
}

// measure is 0 for a proposal that rests on no step.
func (e evidence) measure(q *Query, proposals []Proposal) []float64 {
	values := make([]float64, len(proposals))
	for i, p := range proposals {
		if p.basis != nil {
			values[i] = e.of(q, q.dialogue, p.basis)
		}
	}
	for i, p := range proposals {
		if e.context && p.basis != nil && q.answersAside(p.basis) {
			values[i] = slices.Max(values)
		}
	}
	return values
}

// asksMissing reports whether a step asks for a value that a read-back or a call will need.
func (q *Query) asksMissing(b *basis) bool {
	return b.Reply != nil && slices.ContainsFunc(b.Reply.Asks, func(slot int) bool { return q.service.Matters(slot) && !q.dialogue.Knows(slot) })
}

// answersAside reports whether a step answers a question much like the user's, in a way that does
// not depend on where in a dialogue it is asked.
func (q *Query) answersAside(b *basis) bool {
	single := len(q.Support()[b.Dialogue].Turns) == 2
	return b.Reply != nil && (single || b.Reply.Act == slots.Statement && b.State.Asking && q.dialogue.Asking) &&
		len(q.dialogue.Topics) > 0 && q.Likeness(q.dialogue.Said, b.State.Said) > 0.5
}

// mostTopics bounds the words of a turn that are looked up.
const mostTopics = 12

// covered returns how well each of some words is matched by one of the others. Words that are rare
// in the support set count most: "cancel" tells two requests about a reservation apart.
func (q *Query) covered(words, others []string) float64 {
	var sum, total float64
	for _, word := range words[:min(len(words), mostTopics)] {
		weight := 1 / math.Sqrt(float64(1+q.service.holders[word]))
		sum, total = sum+weight*max(0, 2*q.space.Nearest(word, others[:min(len(others), 2*mostTopics)], 1)-1), total+weight
	}
	return sum / max(total, 1e-9)
}

// recentOwn returns the system's last few turns, masked.
func recentOwn(d *slots.Dialogue) (texts []string) {
	for _, t := range d.Turns[max(0, len(d.Turns)-10):] {
		if t.Act != slots.None {
			texts = append(texts, t.Masked)
		}
	}
	return texts
}

func one(truth bool) float64 {
	if truth {
		return 1
	}
	return 0
}

// overlap is Jaccard's, and 1 for two empty sets.
func overlap(a, b []int) float64 {
	both := share(a, b) * float64(len(a))
	if either := float64(len(a)+len(b)) - both; either > 0 {
		return both / either
	}
	return 1
}

// likelihood is the model's mean log probability of a proposal's tokens. A call gets the others' mean.
func likelihood(_ context.Context, q *Query, proposals []Proposal) ([]float64, error) {
	values, parts := make([]float64, len(proposals)), q.index.parts
	var texts []string
	for _, p := range proposals {
		if p.Call == nil {
			texts = append(texts, p.Text)
		}
	}
	if texts = distinct(texts); parts.Model == nil || len(texts) == 0 {
		return values, nil
	}
	bits, tokens, err := parts.Model.Surprises(q.History, q.Speaker, texts, parts.Memory)
	if err != nil {
		return nil, err
	}
	var mean float64
	for i := range bits {
		bits[i] *= -math.Ln2 / float64(tokens[i])
		mean += bits[i] / float64(len(bits))
	}
	for i, p := range proposals {
		if values[i] = mean; p.Call == nil {
			values[i] = bits[slices.Index(texts, p.Text)]
		}
	}
	return values, nil
}

// addFeatures adds to the scores each feature that reply.features weighs, but for those that are skipped.
func (q *Query) addFeatures(ctx context.Context, proposals []Proposal, scores []float64, skipped map[string]float64) error {
	weights, err := q.Settings.weights()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(weights)) {
		feature, known := registered[Feature](name)
		if _, skip := skipped[name]; skip || !known || weights[name] == 0 || !q.Settings.on(name) {
			continue
		}
		values, err := feature(ctx, q, proposals)
		if err != nil {
			return fmt.Errorf("the feature %s: %w", name, err)
		} else if len(values) != len(proposals) || slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
			return fmt.Errorf("the feature %s must give a finite number for each of %d proposals", name, len(proposals))
		}
		for i, v := range values {
			scores[i] += weights[name] * v
		}
	}
	return nil
}

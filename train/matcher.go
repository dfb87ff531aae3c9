package train

import (
	"context"
	"fmt"

	"metatrain/episodes"
	"metatrain/internal/kernel"
	"metatrain/model"
	"metatrain/model/matcher"
)

// Tuning is the length and the rate of one of a matcher's inner loops.
type Tuning struct {
	Steps int     `yaml:"steps" json:"steps"`
	Rate  float64 `yaml:"rate" json:"rate"`
}

// AdaptMatcher returns a support set as a matcher reads it, once its heads have been tuned on the labels
// that the set gives itself. It leaves m unchanged. observe may be nil.
func AdaptMatcher(ctx context.Context, m *matcher.Matcher, support []episodes.Dialogue, r Recipe, observe func(Report)) (_ *matcher.Support, err error) {
	defer kernel.Recover(&err)
	inner := r.Adapt.Matcher
	if inner.Steps == 0 || len(support) < 2 {
		return m.Read(ctx, support, nil)
	}
	first, err := m.Read(ctx, support[:min(len(support), matcher.LessonSize)], nil)
	if err != nil {
		return nil, err
	}
	tuned, lesson, rng := m.Clone(func(name string) bool { return !matcher.Adapts(name) }), first.Lesson(), r.rand(adaptationStream, 0)
	err = Adaptation{Steps: inner.Steps, Rate: inner.Rate}.run(ctx, newOptimizer(tuned, rule{beta1: 0.8, beta2: 0.98}), observe, func() (model.Loss, error) {
		return tuned.LessonGradient(lesson, rng.Uint64())
	})
	if err != nil {
		return nil, fmt.Errorf("adapting the matcher (adapt.matcher): %w", err)
	}
	return tuned.Clone(nil).Read(ctx, support, first) // the clone has none of training's memory
}

// replyRate is the factor on adapt.matcher.rate for the reply scorer, whose few weights need larger steps.
const replyRate = 16

// AdaptReplies returns a support set whose reply scorer has been tuned to choose a speaker's turns in it.
func AdaptReplies(ctx context.Context, support *matcher.Replies, speaker episodes.Speaker, inner Tuning) (_ *matcher.Replies, err error) {
	defer kernel.Recover(&err)
	if inner.Steps == 0 {
		return support, nil
	}
	tuned, m, err := support.ForTuning()
	if m == nil {
		return support, err
	}
	return tuned, Adaptation{Steps: inner.Steps, Rate: replyRate * inner.Rate}.run(ctx, newOptimizer(m, rule{beta1: 0.8, beta2: 0.98}), nil, func() (model.Loss, error) {
		return tuned.LessonGradient(speaker)
	})
}

// tuningTurns is about how many turns a step learns from.
const tuningTurns = 32

// Tune returns a copy of m that is tuned whole, its encoder's LoRA too, on dialogues that have labels. For
// each step, gradient sets that copy's gradients from some of them, as [matcher.Matcher.LabelGradient] does.
func (t Tuning) Tune(ctx context.Context, m *matcher.Matcher, dialogues []episodes.Dialogue, seed uint64,
	gradient func(*matcher.Matcher, []episodes.Dialogue, uint64) (model.Loss, error),
) (_ *matcher.Matcher, err error) {
	defer kernel.Recover(&err)
	turns := 0
	for _, d := range dialogues {
		turns += len(d.Turns)
	}
	if t.Steps == 0 || turns == 0 {
		return m, nil
	}
	tuned, rng := m.Clone(nil), Recipe{Seed: seed}.rand(adaptationStream, 0)
	deal := dealer(dialogues, min(len(dialogues), max(2, tuningTurns*len(dialogues)/turns)), rng) // slots are told apart across dialogues
	err = Adaptation{Steps: t.Steps, Rate: t.Rate, Anneal: true}.run(ctx, newOptimizer(tuned, rule{beta1: 0.8, beta2: 0.98, clip: 5}), nil, func() (model.Loss, error) {
		return gradient(tuned, deal(), rng.Uint64())
	})
	if err != nil {
		return nil, fmt.Errorf("tuning the matcher (adapt.labels): %w", err)
	}
	return tuned.Clone(nil), nil // which has none of training's memory
}

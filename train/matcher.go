package train

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/kernel"
	"metatrain/model"
	"metatrain/model/matcher"
)

// MatcherAdaptation is the matcher's inner loop.
type MatcherAdaptation struct {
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
func AdaptReplies(ctx context.Context, support *matcher.Replies, speaker episodes.Speaker, inner MatcherAdaptation) (_ *matcher.Replies, err error) {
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

// MatcherFewShot is the Validator of a run that trains a matcher. It adapts to ten dialogues of each
// domain without their labels, and measures the share of wrong moves in twenty others.
type MatcherFewShot struct {
	matcher *matcher.Matcher
	recipe  Recipe
	domains map[string][]episodes.Dialogue
	observe func(step int, mean Gain, domains map[string]Gain)
}

const matcherSupport, matcherQueries = 10, 20

// NewMatcherFewShot returns nil if no domain has enough labelled dialogues in which the system speaks.
func NewMatcherFewShot(m *matcher.Matcher, dialogues []episodes.Dialogue, r Recipe, observe func(step int, mean Gain, domains map[string]Gain)) Validator {
	domains := byDomain(slices.DeleteFunc(slices.Clone(dialogues), func(d episodes.Dialogue) bool {
		return !matcher.IsLabelled(d) || !slices.ContainsFunc(d.Turns, func(t episodes.Turn) bool { return t.Speaker == episodes.System })
	}))
	for name, all := range domains {
		rng := r.rand(adaptationStream, 0)
		rng.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		all = all[:min(len(all), matcherSupport+matcherQueries)]
		for i := range all {
			all[i] = corpus.Worded(all[i])
		}
		if domains[name] = all; len(all) < 2 {
			delete(domains, name)
		}
	}
	if len(domains) == 0 {
		return nil
	}
	return &MatcherFewShot{m, r, domains, observe}
}

// Validate returns the mean over domains of that share after the inner loop.
func (v *MatcherFewShot) Validate(ctx context.Context, _ *model.Model, step int) (float64, error) {
	mean, gains, plain := Gain{}, map[string]Gain{}, v.recipe
	plain.Adapt.Matcher.Steps = 0
	for _, name := range slices.Sorted(maps.Keys(v.domains)) {
		before, err := v.wrong(ctx, v.domains[name], plain)
		if err != nil {
			return 0, err
		}
		after, err := v.wrong(ctx, v.domains[name], v.recipe)
		if err != nil {
			return 0, err
		}
		gains[name] = Gain{before, after}
		mean.Before, mean.After = mean.Before+before/float64(len(v.domains)), mean.After+after/float64(len(v.domains))
	}
	v.observe(step, mean, gains)
	return mean.After, nil
}

func (v *MatcherFewShot) wrong(ctx context.Context, dialogues []episodes.Dialogue, r Recipe) (float64, error) {
	size := min(matcherSupport, len(dialogues)/2)
	var unlabelled []episodes.Dialogue
	for _, d := range dialogues[:size] {
		unlabelled = append(unlabelled, matcher.Unlabelled(d))
	}
	support, err := AdaptMatcher(ctx, v.matcher, unlabelled, r, nil)
	if err != nil {
		return 0, err
	}
	good, all, err := support.Judge(ctx, dialogues[size:], dialogues[:size])
	return 1 - float64(good)/float64(max(all, 1)), err
}

package train

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/model"
	"metatrain/model/matcher"
)

// Validator scores the network after a step, on domains that it is not trained on. Lower is better.
type Validator func(ctx context.Context, step int) (float64, error)

// Gain is a loss, such as bits a byte, before and after adaptation.
type Gain struct{ Before, After float64 }

// trial measures the network, as it is now, on one fixed episode.
type trial func(context.Context) (Gain, error)

// fewShot is the size of a trial's support set.
const fewShot = 10

// NewFewShot returns a Validator that does what a user will: it adapts to ten dialogues of each domain,
// and gives the mean over domains of a loss on others. It is nil if no domain will do. observe hears the
// result of each validation, with domains named like metalwoz.TIME_ZONE.
func NewFewShot(n Network, dialogues []episodes.Dialogue, r Recipe, observe func(step int, mean Gain, domains map[string]Gain)) (Validator, error) {
	domains, trials := map[string][]episodes.Dialogue{}, map[string]trial{}
	for _, d := range dialogues {
		name := cmp.Or(d.Corpus, "own") + "." + d.Domain
		domains[name] = append(domains[name], d)
	}
	for _, name := range slices.Sorted(maps.Keys(domains)) {
		var err error
		if m, ok := n.(*matcher.Matcher); ok {
			trials[name] = wrongMoves(m, domains[name], r)
		} else if trials[name], err = bitsPerByte(generatorOf(n), domains[name], r); err != nil {
			return nil, err
		}
	}
	if maps.DeleteFunc(trials, func(_ string, t trial) bool { return t == nil }); len(trials) == 0 {
		return nil, nil
	}
	return func(ctx context.Context, step int) (_ float64, err error) {
		mean, gains := Gain{}, map[string]Gain{}
		for _, name := range slices.Sorted(maps.Keys(trials)) {
			if gains[name], err = trials[name](ctx); err != nil {
				return 0, err
			}
			mean.Before += gains[name].Before / float64(len(trials))
			mean.After += gains[name].After / float64(len(trials))
		}
		observe(step, mean, gains)
		return mean.After, nil
	}, nil
}

// bitsPerByte is a generator's trial, on 50 replies from the support set's task.
func bitsPerByte(m *model.Model, domain []episodes.Dialogue, r Recipe) (trial, error) {
	byID, tasks := map[string]episodes.Dialogue{}, map[string]int{}
	for _, d := range domain {
		byID[d.ID] = d
		tasks[d.Task]++
	}
	size := fewShot
	if largest := slices.Max(slices.Collect(maps.Values(tasks))); largest <= fewShot {
		size = largest / 2
	}
	targets, err := episodes.DrawSpec(domain, episodes.SpecConfig{Support: size, Episodes: 1, Targets: 50, Speaker: r.Speaker})
	if err != nil {
		return nil, err
	}
	var support []episodes.Dialogue
	for _, id := range targets[0].Support {
		support = append(support, byID[id])
	}
	// Each model makes its own trees, since adapting may add to the vocabulary.
	measure := func(m *model.Model, memory *model.Memory) (float64, error) {
		trees, bytes := make([]model.Tree, len(targets)), 0
		for i, target := range targets {
			turns := byID[target.Dialogue].Turns[:target.Turn+1]
			trees[i], bytes = replyTree(m, turns), bytes+len(turns[target.Turn].Text)
		}
		bits, _, err := m.Surprise(trees, memory)
		return bits / float64(bytes), err
	}
	return func(ctx context.Context) (gain Gain, err error) {
		adapted, err := Adapt(ctx, m, support, r, nil)
		if err != nil {
			return gain, err
		}
		memory, err := adapted.RememberWith(ctx, support, r.Adapt.Reading())
		if err != nil {
			return gain, err
		}
		if gain.Before, err = measure(m, nil); err == nil {
			gain.After, err = measure(adapted, memory)
		}
		return gain, err
	}, nil
}

// wrongMoves is a matcher's trial. It adapts without the support set's labels, and gives the share of wrong
// moves in twenty other dialogues. It is nil if too few are labelled and have a turn of the system.
func wrongMoves(m *matcher.Matcher, domain []episodes.Dialogue, r Recipe) trial {
	const queries = 20
	domain = slices.DeleteFunc(domain, func(d episodes.Dialogue) bool {
		return !matcher.IsLabelled(d) || !slices.ContainsFunc(d.Turns, func(t episodes.Turn) bool { return t.Speaker == episodes.System })
	})
	if len(domain) < 2 {
		return nil
	}
	domain = shuffled(domain, r.rand(adaptationStream, 0))[:min(len(domain), fewShot+queries)]
	for i := range domain {
		domain[i] = corpus.Worded(domain[i])
	}
	unlabelled := make([]episodes.Dialogue, min(fewShot, len(domain)/2))
	for i := range unlabelled {
		unlabelled[i] = matcher.Unlabelled(domain[i])
	}
	measure := func(ctx context.Context, r Recipe) (float64, error) {
		support, err := AdaptMatcher(ctx, m, unlabelled, r, nil)
		if err != nil {
			return 0, err
		}
		good, all, err := support.Judge(ctx, domain[len(unlabelled):], domain[:len(unlabelled)])
		return 1 - float64(good)/float64(max(all, 1)), err
	}
	return func(ctx context.Context) (gain Gain, err error) {
		if gain.Before, err = measure(ctx, Recipe{}); err == nil { // which takes no steps
			gain.After, err = measure(ctx, r)
		}
		return gain, err
	}
}

package matcher

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"metatrain/episodes"
	"metatrain/episodes/schema"
	"metatrain/internal/loglinear"
	"metatrain/model"
)

// Policy has the scorer choose the system's next action among those of some schemas. None of its inputs names
// a task, so what it learns in some tasks holds in others. It is not safe for concurrent use.
type Policy struct {
	Schemas *Schemas
	// Told lets it know a dialogue's tasks and the labels of its earlier actions. Otherwise it infers both.
	Told bool
	// Unguided hides the graphs' edges from it.
	Unguided bool
	// Support, if set, returns the labelled dialogues that it may go by in another.
	Support func(episodes.Dialogue) []episodes.Dialogue

	choices map[string][]choice // by dialogue
}

// choice is the actions that might come next at one place of a dialogue.
type choice struct {
	labels   []string
	features []float32 // [actions, featureWidth]
	skips    [][]int   // for each, the others that the graph passes on its way there
	right    string
}

// logits takes the scorer's two outputs for an action as its own merit, and as that of skipping it. So a
// question that the user has already answered makes all that come after it likelier.
func (c choice) logits(scores []float32) (logits []float32) {
	for i, skips := range c.skips {
		logits = append(logits, scores[2*i])
		for _, skipped := range skips {
			logits[i] += scores[2*skipped+1]
		}
	}
	return logits
}

// Scorer returns a copy of the matcher in which only the scorer learns. Train it with [Policy.Gradient].
func (s *Schemas) Scorer() *Matcher {
	return s.matcher.Clone(func(name string) bool { return headOf(name) != turnScorer })
}

const inputDropRate = 0.25

// Gradient sets the gradients of a scorer to those of its mean loss on the actions of some dialogues.
func (p *Policy) Gradient(ctx context.Context, scorer *Matcher, queries []episodes.Dialogue, seed uint64) (model.Loss, error) {
	var all []choice
	for _, d := range queries {
		choices, err := p.choicesIn(ctx, d)
		if err != nil {
			return model.Loss{}, err
		}
		all = append(all, choices...)
	}
	scorer.mu.Lock()
	defer scorer.mu.Unlock()
	scorer.beginStep(seed)
	features, loss := row(nil), model.Loss{Weight: 1}
	if len(all) == 0 {
		return loss, nil
	}
	for _, c := range all {
		features = append(features, c.features...)
	}
	// Whole inputs are dropped, so that no few decide. Another task may lack those.
	rng := rand.New(rand.NewPCG(seed, 0))
	for column := range featureWidth {
		scale := one(rng.Float32() > inputDropRate) / (1 - inputDropRate)
		for i := column; i < len(features); i += featureWidth {
			features[i] *= scale
		}
	}
	err := scorer.learnScores(turnScorer, features, func(x, dx []float32) {
		for _, c := range all {
			fits, slopes := make([]float32, len(c.labels)), make([]float32, len(c.labels))
			for i, label := range c.labels {
				fits[i] = one(label == c.right)
			}
			loss.Mixed += choose(c.logits(x), slopes, fits, 1, 1, 1/float32(len(all)))
			for i, slope := range slopes {
				dx[2*i] = slope
				for _, skipped := range c.skips[i] {
					dx[2*skipped+1] += slope
				}
			}
			x, dx = x[2*len(fits):], dx[2*len(fits):]
		}
	})
	return loss, err
}

// Next returns the likeliest label for one of a dialogue's actions, counted from 0, by what came before that.
func (p *Policy) Next(ctx context.Context, scorer *Matcher, d episodes.Dialogue, action int) (string, error) {
	choices, err := p.choicesIn(ctx, d)
	if err != nil {
		return "", err
	}
	c, chances := choices[action], map[string]float64{}
	scores, err := scorer.score(turnScorer, c.features)
	if err != nil {
		return "", err
	}
	var logits []float64
	for _, logit := range c.logits(scores) {
		logits = append(logits, float64(logit))
	}
	for i, share := range loglinear.Softmax(logits) {
		chances[c.labels[i]] += share // several schemas may have one label
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(chances)), func(a, b string) int { return cmp.Compare(chances[a], chances[b]) }), nil
}

// choicesIn follows a dialogue in each schema that it may be of, and returns a choice for each labelled action.
func (p *Policy) choicesIn(ctx context.Context, d episodes.Dialogue) (choices []choice, _ error) {
	if known, ok := p.choices[d.ID]; ok {
		return known, nil
	}
	events, err := p.Schemas.read(ctx, d)
	if err != nil {
		return nil, err
	}
	var support []step
	if p.Support != nil {
		for _, other := range p.Support(d) {
			read, err := p.Schemas.read(ctx, other)
			if err != nil {
				return nil, err
			}
			support = appendSteps(support, read)
		}
	}
	var tasks []*progress
	var schemas []*schema.Schema
	for _, g := range p.Schemas.graphs {
		if !p.Told || slices.Contains(schema.TasksOf(d), g.Task) {
			tasks, schemas = append(tasks, g.begin()), append(schemas, g.Schema)
		}
	}
	if len(tasks) == 0 {
		return nil, fmt.Errorf("dialogue %.80q is of the task %.60q, which has no schema", d.ID, d.Task)
	}
	current := schemas[0]
	for _, e := range events {
		if e.action != "" {
			choices = append(choices, p.choice(tasks, support, e.action))
		}
		current = e.After(current, schemas)
		for _, task := range tasks {
			task.left = p.Told && task.Schema != current
			task.follow(e, p.Told)
		}
	}
	if p.choices == nil {
		p.choices = map[string][]choice{}
	}
	p.choices[d.ID] = choices
	return choices, nil
}

// The scorer is offered so many tasks at most, whose fit is so near the best one's.
const mostTasks, nearlyAsFit = 3, 0.5

func (p *Policy) choice(tasks []*progress, support []step, right string) choice {
	tasks = slices.SortedStableFunc(slices.Values(tasks), func(a, b *progress) int { return cmp.Compare(b.fitness(), a.fitness()) })
	c := choice{right: right}
	for rank, task := range tasks {
		if !p.Told && (rank == mostTasks || task.fitness() < tasks[0].fitness()-nearlyAsFit) {
			break
		}
		shared, first := task.features(tasks[0], p.Unguided), len(c.labels)
		others, own := task.votesOf(support), task.votesOf(task.steps)
		for _, n := range task.actions {
			features := slices.Concat(shared, task.actionFeatures(n, p.Unguided), others.features(n.label), own.features(n.label))
			var skips []int
			if !p.Unguided {
				way, skipped := task.wayTo(n)
				for _, label := range skipped {
					skips = append(skips, first+slices.Index(task.actions, task.nodes[label]))
				}
				features = append(features, task.graphFeatures(n, way, len(skipped))...)
			}
			c.labels, c.skips = append(c.labels, n.label), append(c.skips, skips)
			c.features = append(append(c.features, features...), make([]float32, featureWidth-len(features))...)
		}
	}
	return c
}

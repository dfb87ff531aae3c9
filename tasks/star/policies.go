package star

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/episodes/schema"
	"metatrain/internal/list"
	"metatrain/model"
	"metatrain/model/matcher"
	"metatrain/tasks"
	"metatrain/train"
)

// drawAsSAM takes the dialogues of SAM (Mehri and Eskenazi, 2021, arXiv 2106.07056). A system is told
// neither the task nor the labels of earlier actions.
func drawAsSAM(r tasks.Request) (tasks.Exam, error) {
	complete := r.Dialogues
	unguided, err := corpus.LoadUnguidedSTAR(r.Path)
	if err != nil {
		return tasks.Exam{}, err
	}
	r.Dialogues = list.Where(ofKinds(unguided, happy), func(d episodes.Dialogue) bool {
		return slices.ContainsFunc(schema.Events(d), func(e schema.Event) bool { return e.Action() != "" })
	})
	b, err := newBenchmark("star-actions-sam", r)
	if err != nil {
		return tasks.Exam{}, err
	}
	exam, err := b.exam(b.viewAsSAM)
	p := &policies{benchmark: b}
	exam.Rank, exam.Truth, exam.Lessons, exam.Unseen = p.answering(&matcher.Policy{Support: b.supportOf}, b.seenWithout), labelOf, nil, append(b.fold.unseen(complete), exam.Unseen...)
	exam.Baselines = []tasks.Baseline{{Name: "schemas-only", Ready: p.answering(new(matcher.Policy), func(fold) []episodes.Dialogue { return nil })}, followGraph}
	return exam, err
}

// viewAsSAM shows each action after all that was said, asked of the knowledge base and found.
func (c catalogue) viewAsSAM(d episodes.Dialogue) []episodes.Dialogue {
	steps, next := actionView{c, true}.view(d), 0
	var lines []string
	for _, e := range schema.Events(d) {
		if e.Action() != "" {
			turns := steps[next].Turns
			turns[0].Text, turns[1].Text, next = cmp.Or(strings.Join(lines, "\n"), "[start]"), e.Action(), next+1
		}
		if e.Lookup != nil {
			lines = append(lines, fmt.Sprintf("[query] %s %s", e.Lookup.Constraints, schema.Describe(*e.Lookup)))
		} else {
			lines = append(lines, fmt.Sprintf("[%s] %s", e.Turn.Speaker, e.Turn.Text))
		}
	}
	return steps
}

// tuneScorer says how long the matcher's scorer is trained for each fold.
func tuneScorer(s *agent.Settings, _ int) { s.Adapt.Labels = train.Tuning{Steps: 2000, Rate: 5e-3} }

// seenWithout returns the dialogues that the matcher is meta-trained on for a fold.
func (b benchmark) seenWithout(heldOut fold) []episodes.Dialogue {
	if b.fold != nil && len(b.HoldOut) == 0 {
		return ofSplit(list.Where(b.trained, heldOut.leaves), episodes.Train)
	}
	return list.Where(b.trained, heldOut.leaves)
}

// supportOf returns what the matcher goes by in a dialogue. On the standard split that is all that its task was trained on.
func (b benchmark) supportOf(d episodes.Dialogue) []episodes.Dialogue {
	if schema.Wrote(d) {
		return nil
	} else if b.fold == nil {
		return b.lenders(d)
	}
	return sample(b.lenders(d), b.Support)
}

// policies answer with the matcher. They share what it has read, and are not safe for concurrent use.
type policies struct {
	benchmark
	schemas *matcher.Schemas
}

// answering returns a system that, for each fold, trains a copy of the matcher's scorer on what seen returns.
func (p *policies) answering(policy *matcher.Policy, seen func(heldOut fold) []episodes.Dialogue) func(*agent.Agent, []episodes.Dialogue) tasks.Answerer {
	var scorer *matcher.Matcher // only the latest, since a fold's targets come together
	var without fold
	return func(a *agent.Agent, _ []episodes.Dialogue) tasks.Answerer {
		return func(ctx context.Context, asked episodes.Dialogue) (_ string, err error) {
			id, step, _ := strings.Cut(asked.ID, "#")
			i, _ := slices.BinarySearchFunc(p.tested, episodes.Dialogue{ID: id}, byID)
			action, _ := strconv.Atoi(step) // as the view has numbered it, from 1
			heldOut := p.fold
			if p.inTurn {
				heldOut = fold{p.fold.nameOf(asked)}
			}
			if scorer == nil || !slices.Equal(heldOut, without) {
				if scorer, err = p.train(ctx, a, policy, seen(heldOut)); err != nil {
					return "", err
				}
				without = heldOut
			}
			return policy.Next(ctx, scorer, p.tested[i], action-1)
		}
	}
}

// train adds the dialogues that are written from the schemas, of the held-out tasks too, unless the policy goes without those.
func (p *policies) train(ctx context.Context, a *agent.Agent, policy *matcher.Policy, queries []episodes.Dialogue) (*matcher.Matcher, error) {
	m, err := a.Matcher(ctx)
	if err == nil && p.schemas == nil {
		p.schemas, err = m.ReadSchemas(ctx, p.catalogue)
	}
	if err != nil {
		return nil, err
	}
	policy.Schemas = p.schemas
	for _, task := range slices.Sorted(maps.Keys(p.catalogue)) {
		if !policy.Unguided {
			queries = append(queries, p.catalogue[task].Walks(fixedRand())...)
		}
	}
	return a.Settings().Adapt.Labels.Tune(ctx, p.schemas.Scorer(), queries, a.Settings().Seed, func(scorer *matcher.Matcher, some []episodes.Dialogue, seed uint64) (model.Loss, error) {
		return policy.Gradient(ctx, scorer, some, seed)
	})
}

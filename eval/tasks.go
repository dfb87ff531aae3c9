package eval

import (
	"context"
	"fmt"
	"slices"

	"metatrain/episodes"
	"metatrain/tasks"
)

// prepareTask completes the records and the test set as the task has them, and takes its metrics.
func (e *evaluation) prepareTask() error {
	t := e.test
	for i, r := range e.records {
		if source := tasks.Source(r.Dialogue); slices.Contains(r.Support, source) {
			return fmt.Errorf("dialogue %.40q is in its own support set, which gives its turns away", source)
		}
		if t.Blind {
			e.records[i].Context = slices.DeleteFunc(slices.Clone(r.Context), func(turn episodes.Turn) bool { return turn.Speaker == tasks.Target })
		}
		if t.Truth != nil {
			truth := t.Truth(*e.dialogues[r.Dialogue], r.Turn)
			e.records[i].Reference, e.records[i].Bytes = truth, len(truth)
		}
	}
	var names []string
	if t.Task.Prose {
		names = []string{"bleu1", "bleu4", "rouge_l", "chrf", "reply_length"}
	}
	for _, m := range t.Task.Metrics {
		names = append(names, m.Name)
	}
	e.set.Task, e.set.Pooled, e.set.ByDialogue, e.metrics = t.Task.Name, t.Pooled, t.ByDialogue, metricsNamed(names...)
	return CheckMetrics(names)
}

// lessons returns what a model is adapted to, given a support set.
func (t Test) lessons(support []episodes.Dialogue) []episodes.Dialogue {
	if t.Lessons == nil {
		return support
	}
	return t.Lessons(support)
}

// judge gives every answer its counts, if the task has a judge.
func (e *evaluation) judge() {
	if e.test.Judge == nil {
		return
	}
	for _, r := range e.records {
		for system, reply := range r.Replies {
			reply.Counts = e.test.Judge(r.Dialogue, r.Turn, e.support(r), reply.Text)
			r.Replies[system] = reply
		}
	}
}

func (e *evaluation) taskAsker(ctx context.Context, base agentModel, support []episodes.Dialogue) (asker, error) {
	t, lessons, answerers := e.test, e.test.lessons(support), map[string]tasks.Answerer{}
	if t.Rank != nil && (base.Model() == nil || t.Answer == nil) {
		answerers[Adapted] = t.Rank(base.Agent, support)
	} else if adapted, err := adaptTo(ctx, base, lessons); err != nil {
		return nil, err
	} else {
		answerers[Adapted] = t.Answer(adapted.(agentModel).Agent)
	}
	for _, b := range t.Baselines {
		if slices.Contains(e.Baselines, b.Name) {
			answerers[b.Name] = b.Ready(base.Agent, lessons)
		}
	}
	return func(i int) (map[string]Reply, error) {
		r, replies := e.records[i], map[string]Reply{}
		asked := *e.dialogues[r.Dialogue]
		asked.Turns = asked.Turns[:r.Turn:r.Turn]
		for system, answer := range answerers {
			text, err := answer(ctx, asked)
			if err != nil {
				return nil, err
			}
			replies[system] = Reply{Text: text}
		}
		return replies, ctx.Err()
	}, nil
}

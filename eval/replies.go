package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/retrieval"
	"metatrain/train"
)

// replyProtocol is DSTC8's: score the true reply, say one, and pick the true one out of distractors.
func (e *evaluation) replyProtocol(base model) protocol {
	e.warnWhere("the model was trained on what it is tested on, so the scores are not few-shot", func(rs []Record) bool {
		return slices.ContainsFunc(groups(len(rs), func(i int) string { return rs[i].Dialogue }), func(members []int) bool {
			return base.Saw(*e.dialogues[rs[members[0]].Dialogue])
		})
	})
	e.pool = newDistractorPool(e.test.Dialogues)
	e.warnWhere("recall at 1 of 20 is left out, for want of 20 different replies", func(rs []Record) bool {
		return !e.BitsOnly && slices.ContainsFunc(rs, func(r Record) bool { return e.pool.draw(r) == nil })
	})
	return func(ctx context.Context, support []episodes.Dialogue) (asker, error) {
		adapted, err := adaptTo(ctx, base, support)
		return func(i int) (map[string]Reply, error) {
			r := e.records[i]
			reply, err := e.ask(ctx, adapted, r)
			if err != nil || !slices.Contains(e.Baselines, Unadapted) {
				return map[string]Reply{Adapted: reply}, err
			}
			before, known := reply, len(r.Support) == 0
			if !known && i < len(e.Earlier) && sameTarget(e.Earlier[i], r) {
				before, known = e.Earlier[i].Replies[Unadapted]
			}
			if !known {
				before, err = e.ask(ctx, base, r)
			}
			return map[string]Reply{Adapted: reply, Unadapted: before}, err
		}, err
	}
}

// ask has a model score the true reply, then give its own, then pick the true one out of the distractors.
func (e *evaluation) ask(ctx context.Context, m model, r Record) (Reply, error) {
	if err := ctx.Err(); err != nil {
		return Reply{}, err
	}
	turns := e.dialogues[r.Dialogue].Turns
	history, truth := turns[:r.Turn:r.Turn], turns[r.Turn]
	likelihood, err := m.Score(ctx, history, truth)
	onlyRetrieves := errors.Is(err, agent.ErrOnlyRetrieves) && !e.BitsOnly // and so has neither bits nor a rank
	if err != nil && !onlyRetrieves {
		return Reply{}, err
	}
	reply := Reply{Bits: likelihood.Bits, Tokens: likelihood.Tokens}
	if math.IsNaN(reply.Bits) || math.IsInf(reply.Bits, 0) {
		return Reply{}, fmt.Errorf("the model scores the true reply at %v bits, so its weights have diverged (%w): lower the adaptation's rate", reply.Bits, train.ErrDiverged)
	}
	if e.BitsOnly {
		return reply, nil
	}
	said, err := m.RespondAs(ctx, truth.Speaker, history)
	if err != nil {
		return Reply{}, err
	}
	reply.Text, reply.Source, reply.Confidence = said.Text, said.Source, said.Confidence
	for _, c := range said.Candidates {
		reply.Candidates = append(reply.Candidates, Candidate{c.Text, c.Source, c.Score})
	}
	distractors := e.pool.draw(r)
	if onlyRetrieves || distractors == nil {
		return reply, nil
	}
	fits, err := m.Rank(ctx, truth.Speaker, history, append([]string{truth.Text}, distractors...))
	// A tie counts against the true reply, or a constant would score 100.
	reply.Rank = list.Count(fits, func(fit float64) bool { return !(fit < fits[0]) })
	return reply, err
}

// retrievers lists the TF-IDF baselines of replies, which need no model and so no journal.
func (e *evaluation) retrievers() []string {
	switch {
	case e.test.Task != nil || e.BitsOnly || !slices.Contains(e.Baselines, TFIDF):
		return nil
	case e.isCrossWOZ():
		return []string{TFIDF, tfidfLastTurn}
	}
	return []string{TFIDF}
}

// retrieveAll gives every target the reply of a TF-IDF baseline.
func (e *targetList) retrieveAll(ctx context.Context, system string) error {
	pool := retrieval.LexicalPool{LastTurn: system == tfidfLastTurn}
	for _, members := range byEpisode(e.records) {
		support := e.support(e.records[members[0]])
		for _, i := range members {
			if err := ctx.Err(); err != nil {
				return err
			}
			r := e.records[i]
			r.Replies[system] = Reply{Text: cmp.Or(pool.Index(support, r.Speaker).Nearest(r.Context, 1)...), Source: retrieval.Retrieved}
		}
	}
	return nil
}

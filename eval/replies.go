package eval

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"metatrain/agent"
	"metatrain/episodes"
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
	reply.Rank = len(where(fits, func(fit float64) bool { return !(fit < fits[0]) }))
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
			r.Replies[system] = Reply{Text: pool.Nearest(support, r.Speaker, r.Context), Source: retrieval.Retrieved}
		}
	}
	return nil
}

const distractorCount = 19

// distractorPool holds what each speaker said in each domain, sorted so that a draw does not depend
// on the order of the dialogues. Repeats stay, so a distractor is as likely to be a stock phrase as
// a true reply is.
type distractorPool struct {
	texts    map[poolKey][]string
	distinct map[poolKey]int // texts that are not blank, as far as that matters: up to one more than a draw takes
}

type poolKey struct {
	domain  string
	speaker episodes.Speaker
}

func newDistractorPool(dialogues []episodes.Dialogue) distractorPool {
	pool := distractorPool{map[poolKey][]string{}, map[poolKey]int{}}
	for _, d := range dialogues {
		for _, turn := range d.Turns {
			key := poolKey{domainOf(&d), turn.Speaker}
			pool.texts[key] = append(pool.texts[key], turn.Text)
		}
	}
	for key, texts := range pool.texts {
		slices.Sort(texts)
		seen := map[string]bool{"": true}
		for i := 0; i < len(texts) && len(seen) <= 1+distractorCount; i++ {
			seen[foldText(texts[i])] = true
		}
		pool.distinct[key] = len(seen) - 1
	}
	return pool
}

func foldText(text string) string { return strings.Join(splitWords(strings.ToLower(text)), " ") }

// draw returns the target's distractors, or nil if its domain has too few. They differ from the true
// reply and from each other by more than case and spacing.
func (p distractorPool) draw(r Record) (drawn []string) {
	key := poolKey{r.Domain, r.Speaker}
	taken := map[string]bool{foldText(r.Reference): true, "": true}
	if p.distinct[key]-(len(taken)-1) < distractorCount {
		return nil
	}
	rng, texts := seeded("distractors", r.Dialogue, strconv.Itoa(r.Turn)), p.texts[key]
	moved := map[int]string{} // a draw puts the last text in its place; a copy of the pool for each target would be quadratic
	at := func(i int) string {
		if text, ok := moved[i]; ok {
			return text
		}
		return texts[i]
	}
	for left := len(texts); len(drawn) < distractorCount; left-- {
		i := rng.IntN(left)
		if folded := foldText(at(i)); !taken[folded] {
			taken[folded], drawn = true, append(drawn, at(i))
		}
		moved[i] = at(left - 1)
	}
	return drawn
}

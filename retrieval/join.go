package retrieval

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"metatrain/internal/text"
	"metatrain/model/matcher"
)

// complete adds to a bot's best reply what the user has still to be told.
func (q *Query) complete(ctx context.Context, r *ranking) error {
	best := &r.proposals[0]
	if best.match != nil && best.Call == nil && !best.standsIn && !q.Settings.OnlySupport && best.match.WordsResult() && !best.match.Acts.Has(matcher.Offer) {
		q.tellUntold(best)
	}
	if err := q.refine(ctx, r); err != nil || r.proposals[0].Call != nil {
		return err
	}
	told, err := q.tellAll(ctx)
	if best = &r.proposals[0]; len(told) > 0 {
		best.Text, best.Source, r.proposals = join(told), Edited, r.proposals[:1]
	}
	return err
}

// tellUntold adds to a turn that tells of a result a support turn for each further field that the user has asked for.
func (q *Query) tellUntold(best *Proposal) {
	support, sentences := q.state.support, text.Sentences(best.Text)
	untold := support.Untold(q.state.State, best.match.Example)
	for i, m := range q.state.matches {
		p := Proposal{Candidate: Candidate{Text: m.Filled.Text, From: new(q.citation(m.Example))}, match: &q.state.matches[i]}
		if m.TellsOnly(untold) && ownValues(q, p) {
			still := support.Untold(q.state.State, m.Example)
			sentences, untold = append(sentences, text.Sentences(p.Text)...), slices.DeleteFunc(untold, func(slot int) bool { return !slices.Contains(still, slot) })
			best.Text, best.Source = join(sentences), Edited
		}
	}
}

// join makes one turn of sentences, each once and the questions last.
func join(sentences []string) string {
	var statements, questions []string
	for _, sentence := range sentences {
		if text.IsQuestion(sentence) && !slices.Contains(questions, sentence) {
			questions = append(questions, sentence)
		} else if !text.IsQuestion(sentence) && !slices.Contains(statements, sentence) {
			statements = append(statements, sentence)
		}
	}
	all := append(statements, questions...)
	for i, sentence := range all[:len(all)-1] {
		if last := []rune(sentence); !unicode.IsPunct(last[len(last)-1]) {
			all[i] += "."
		}
	}
	return strings.Join(all, " ")
}

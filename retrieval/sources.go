package retrieval

import (
	"cmp"
	"context"
	"math"
	"slices"

	"metatrain/episodes"
	"metatrain/model"
)

// fromMatcher proposes the support set's turns as the matcher fills and scores them: a bot's by their slots, and any others by the reply scorer.
func fromMatcher(ctx context.Context, q *Query) (proposals []Proposal, _ error) {
	if q.state != nil {
		return q.edits()
	} else if q.index.parts.Replies == nil {
		return nil, nil
	}
	replies, err := q.index.parts.Replies.Propose(ctx, q.History, q.Speaker, cmp.Or(q.Settings.Coverage, usualCoverage))
	for _, r := range replies {
		p, d := propose(r.Text, Retrieved, r.Agreement), q.Support()[r.Dialogue]
		if p.From = (&Citation{d.ID, r.Turn}); r.Text != d.Turns[r.Turn].Text {
			p.Source = Edited
		}
		proposals = append(proposals, p)
	}
	return proposals, err
}

func proposeAll(texts []string, source string) (all []Proposal) {
	for i, text := range texts {
		all = append(all, Proposal{Candidate: Candidate{Text: text, Source: source}, Votes: 1, number: i})
	}
	return all
}

// fromModel proposes the support replies whose contexts have the nearest states in the language model, and its samples.
// The greedy reply is no fair draw, so it has no vote.
func fromModel(ctx context.Context, q *Query) (_ []Proposal, err error) {
	m, s := q.index.parts.Model, q.Settings
	if m == nil {
		return nil, nil
	}
	r := model.Request{
		History: q.History, Speaker: q.Speaker, Memory: q.index.parts.Memory, Rand: q.Rand, Nearest: s.ByState,
		Samples: s.Samples, Temperature: s.Temperature, TopP: s.TopP, MaxTokens: s.MaxTokens,
	}
	if s.IsBot() {
		if r.Memory, err = m.WithFacts(r.Memory, q.Facts); err != nil {
			return nil, err
		}
	}
	found, err := m.Generate(ctx, r)
	if err == nil && s.Choice == byHead {
		found.Nearest, err = q.retrieveAsGRTr(ctx, found.Nearest)
	}
	proposals := slices.Concat(proposeAll(found.Nearest, Retrieved), proposeAll(found.Samples, Generated))
	if s.on("greedy") && (s.Choice != byHead || len(proposals) == 0) {
		proposals = append(proposals, propose(found.Greedy, Generated, 0))
	}
	return proposals, err
}

// retrieveAsGRTr adds the reply that GRTr retrieves: of those within two turns of the place to be filled, the one
// whose context's final state is nearest to the history's. With reply.choice=head, this baseline is GRTr's rule.
func (q *Query) retrieveAsGRTr(ctx context.Context, texts []string) ([]string, error) {
	own, err := q.index.parts.Model.States(ctx, [][]episodes.Turn{q.History}, q.Speaker)
	if err != nil {
		return nil, err
	}
	nearest, least := []string(nil), float32(math.Inf(1))
	for i, r := range q.index.replies {
		if r.gap(len(q.History)) > 2 {
			continue
		}
		var distance float32
		for j, x := range own[0] {
			distance += (x - q.index.states[i][j]) * (x - q.index.states[i][j])
		}
		if distance < least {
			nearest, least = []string{r.Text}, distance
		}
	}
	return append(texts, nearest...), nil
}

// precedentSpans are the spans of turns whose TF-IDF cosines make up the likeness of two contexts. The last turn says
// what was asked, and the longer spans whether this is the same story.
var precedentSpans = []struct {
	turns int
	share float64
}{{1, 0.5}, {contextTurns, 0.25}, {12, 0.25}}

// precedents proposes the support replies whose contexts have the nearest words. People repeat themselves, so a
// close one is better evidence than any sample, and a distant one next to none: its votes go by the likeness cubed.
func precedents(_ context.Context, q *Query) (proposals []Proposal, _ error) {
	spans := q.index.precedents
	if spans == nil {
		return nil, nil
	}
	likeness := make([]float64, len(spans[0].replies))
	for n, span := range precedentSpans {
		products, length := spans[n].products(q.History)
		for i, product := range products {
			likeness[i] += span.share * product / max(length, 1e-9)
		}
	}
	for _, i := range spans[0].best(likeness, len(q.History), q.Settings.Precedents) {
		p := propose(spans[0].replies[i].Text, Retrieved, supportVotes*likeness[i]*likeness[i]*likeness[i])
		p.backsItself = true
		proposals = append(proposals, p)
	}
	return proposals, nil
}

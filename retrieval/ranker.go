package retrieval

import (
	"context"
	_ "embed"
	"encoding/json"
	"math"
	"slices"

	"metatrain/internal/loglinear"
	"metatrain/retrieval/internal/slots"
)

// fitted is the built-in ranker: four linear models, by the names of their inputs.
type fitted struct {
	Ranker map[string]float64 `json:"ranker"` // the logarithm of a step's votes
	Scope  map[string]float64 `json:"scope"`  // the odds that the user's turn is for this service
	Right  map[string]float64 `json:"right"`  // and, if it is, that the winner is right

	Exchanges map[string]float64 `json:"exchanges"` // the logarithm of a support reply's votes in a consensus
}

//go:generate go run ./internal/fit -data ../data -out ranker.json
//go:embed ranker.json
var rankerFile []byte

var builtIn = func() (f fitted) {
	if err := json.Unmarshal(rankerFile, &f); err != nil {
		panic(err)
	}
	return f
}()

const (
	// supportVotes is what the support set's proposals share. Those of other sources bring their own.
	supportVotes = 12
	// leastVotes lets a proposal without votes win where there is no other, or by a feature.
	leastVotes = 1e-6
	// givingUp multiplies the votes for saying that it cannot know, while a question could move the
	// request on: that loses the customer, and a needless question only a turn.
	givingUp = 0.2
	// knownVotes multiplies the votes of a reply to the very same question.
	knownVotes = 1e9
)

// rank turns features into votes, and scores each proposal by its agreement with all in meaning and in words.
func (q *Query) rank(ctx context.Context, proposals []Proposal) (Choice, *Proposal, error) {
	votes, err := q.votes(ctx, proposals)
	if err != nil {
		return Choice{}, nil, err
	}
	scores := votes
	if q.Settings.on("agreement") {
		scores = q.agreements(proposals, votes)
	}
	all := make([]Candidate, len(proposals))
	for i, p := range proposals {
		all[i], all[i].Score = p.Candidate, scores[i]
	}
	best := slices.Index(scores, slices.Max(scores))
	winner := &proposals[best]
	winner.Score = scores[best]
	return Choice{sorted(all), q.confidence(winner, builtIn)}, winner, nil
}

// votes returns each proposal's share of them.
func (q *Query) votes(ctx context.Context, proposals []Proposal) ([]float64, error) {
	weights, err := q.Settings.weights()
	if err != nil {
		return nil, err
	}
	logits := make([]float64, len(proposals))
	for _, e := range evidences {
		weight, set := weights[e.name]
		if !set {
			weight = builtIn.Ranker[e.name]
		}
		for i, v := range e.measure(q, proposals) {
			logits[i] += weight * v * one(q.Settings.on(e.name))
		}
	}
	d := q.dialogue
	searches := d.Asking || slices.ContainsFunc(d.Given, func(slot int) bool { return !q.service.Matters(slot) })
	canAsk := !searches && slices.ContainsFunc(proposals, func(p Proposal) bool { return p.basis != nil && q.asksMissing(p.basis) })
	for i, p := range proposals {
		if p.basis == nil {
			logits[i] = math.Inf(-1)
		} else if canAsk && p.Source == Fallback && p.Text == q.Settings.unknown() {
			logits[i] += math.Log(givingUp)
		}
	}
	for i, part := range loglinear.Softmax(logits) {
		if p := proposals[i]; p.basis == nil {
			logits[i] = math.Log(max(p.Votes, leastVotes))
		} else {
			logits[i] = math.Log(max(part, 1e-30) * supportVotes * math.Pow(knownVotes, q.known(p.basis)))
		}
	}
	err = q.addFeatures(ctx, proposals, logits, builtIn.Ranker)
	return loglinear.Softmax(logits), err
}

// known is 1 if a step answers the user's very question, and 2 if that is all its dialogue does, as
// in a table of answers or a correction. "Yes" or "At six" is no question.
func (q *Query) known(b *basis) float64 {
	d, single := q.dialogue, len(q.Support()[b.Dialogue].Turns) == 2
	if !q.Settings.on("exact") || d.Result != nil || d.Said == "" || slots.Key(d.Said) != slots.Key(b.State.Said) {
		return 0
	}
	return one(single) + one(single || len(d.Topics) > 0 && (b.State.Asking || b.State.Before == slots.None))
}

// wordShare is the part of an agreement that is in the words, which picks the plainest of like replies.
const wordShare = 0.3

func (q *Query) agreements(proposals []Proposal, votes []float64) []float64 {
	words, moves := make([]grams, len(proposals)), make([]move, len(proposals))
	var texts []string
	for i, p := range proposals {
		words[i], moves[i] = gramsOf(p.Text), moveOf(p)
		texts = append(texts, moves[i].masked)
	}
	if len(proposals) > 1 {
		q.space.Add(texts...)
	}
	scores := make([]float64, len(proposals))
	for i, p := range proposals {
		for j, other := range proposals {
			if p.key() == other.key() {
				scores[i] += votes[j]
			} else if votes[j] > 1e-4 {
				inWords := words[i].agreement(words[j], 1) / 2
				scores[i] += votes[j] * (wordShare*inWords + (1-wordShare)*q.alike(moves[i], moves[j]))
			}
		}
		// Of equal replies, the one with the most votes is cited.
		scores[i] = min(1, scores[i]*(1-1e-6)+1e-6*votes[i])
	}
	return scores
}

// move is what a reply does, whatever its wording and values.
type move struct {
	act    slots.Act // None for a call, and for a reply that rests on no step
	call   bool
	asks   []int
	masked string
}

func moveOf(p Proposal) move {
	if p.basis == nil || p.Source == Fallback {
		return move{call: p.Call != nil, masked: p.key()}
	} else if p.Call != nil {
		return move{call: true, masked: maskOf(p.basis.Step)}
	}
	return moveOfTurn(p.basis.wording)
}

func moveOfTurn(t *slots.Turn) move { return move{act: t.Act, asks: t.Asks, masked: t.Masked} }

// alike returns how far two moves are the same, from 0 to 1.
func (q *Query) alike(a, b move) float64 {
	if a.call || b.call {
		return one(a.call == b.call && a.masked == b.masked)
	}
	likeness := q.Likeness(a.masked, b.masked)
	ramp := func(from, to float64) float64 { return min(1, max(0, (likeness-from)/(to-from))) }
	switch {
	case a.act != b.act && a.act != slots.None && b.act != slots.None:
		return ramp(0.5, 1) / 2
	case a.act == slots.ReadBack && b.act == slots.ReadBack, a.act.Outcome() && a.act == b.act:
		return ramp(0.1, 0.5)
	case len(a.asks) > 0 && len(b.asks) > 0:
		return max(overlap(a.asks, b.asks), ramp(0.7, 1))
	case a.act == slots.Statement && b.act == slots.Statement && len(slots.Topics(a.masked)) > 0:
		return ramp(0.6, 0.95) // Two answers on one subject may well contradict each other.
	}
	return ramp(0.3, 0.8)
}

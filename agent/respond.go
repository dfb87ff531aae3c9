package agent

import (
	"cmp"
	"context"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"metatrain/episodes"
	"metatrain/model"
	"metatrain/retrieval"
)

// Reply is an agent's next turn.
type Reply struct {
	Speaker    episodes.Speaker
	Text       string
	Source     string                // retrieval.Generated or retrieval.Retrieved
	Candidates []retrieval.Candidate // all that were considered, this reply first
	// Confidence runs from 0 to 1: how far the other likely replies agree with this one.
	Confidence float64
}

// Respond returns the next turn of a dialogue, as the agent's speaker. An agent for both speakers
// answers whoever spoke last, and opens as the system.
func (a *Agent) Respond(ctx context.Context, history []episodes.Turn) (Reply, error) {
	speaker := a.settings.Speaker
	if speaker == episodes.Both {
		if speaker = episodes.System; len(history) > 0 {
			speaker = history[len(history)-1].Speaker.Other()
		}
	}
	return a.RespondAs(ctx, speaker, history)
}

// RespondAs returns the next turn as the given speaker. The same seed and history give the same reply.
func (a *Agent) RespondAs(ctx context.Context, speaker episodes.Speaker, history []episodes.Turn) (Reply, error) {
	index, err := a.prepare(ctx, speaker, history)
	if err != nil {
		return Reply{}, err
	}
	hash := fnv.New64a()
	writeTurns(hash, history)
	choice, err := index.Choose(ctx, history, speaker, a.settings.Reply, rand.New(rand.NewPCG(a.settings.Seed, hash.Sum64())))
	if err != nil {
		return Reply{}, err
	}
	best := choice.Candidates[0]
	return Reply{speaker, best.Text, best.Source, choice.Candidates, choice.Confidence}, nil
}

// Likelihood is how surprising a reply is.
type Likelihood struct {
	Bits   float64 // −log2 of its probability
	Tokens int     // its end mark included
}

// Score returns the likelihood of a reply to history, under the model mixed with its support set.
func (a *Agent) Score(ctx context.Context, history []episodes.Turn, reply episodes.Turn) (l Likelihood, err error) {
	turns := append(slices.Clip(history), reply)
	index, err := a.prepare(ctx, reply.Speaker, history)
	if err != nil {
		return l, err
	}
	tree := a.model.Tree(turns)
	tree[len(history)].Weight = 1
	l.Bits, l.Tokens, err = a.model.Surprise([]model.Tree{tree}, index.Memory())
	return l, err
}

// Likelihoods is Score for many replies at once, each cut at half the model's context.
func (a *Agent) Likelihoods(ctx context.Context, speaker episodes.Speaker, history []episodes.Turn, replies []string) ([]Likelihood, error) {
	index, err := a.prepare(ctx, speaker, history)
	if err != nil {
		return nil, err
	}
	bits, tokens, err := a.model.Surprises(history, speaker, replies, index.Memory())
	likelihoods := make([]Likelihood, len(bits))
	for i := range bits {
		likelihoods[i] = Likelihood{bits[i], tokens[i]}
	}
	return likelihoods, err
}

// Grammar says whether text can begin a valid reply, and whether it is one already. The text may
// end inside a character.
type Grammar = model.Grammar

// Complete returns the greedy reply among those that the grammar allows.
func (a *Agent) Complete(ctx context.Context, speaker episodes.Speaker, history []episodes.Turn, g Grammar) (string, error) {
	index, err := a.prepare(ctx, speaker, history)
	if err != nil {
		return "", err
	}
	return a.model.Complete(ctx, history, speaker, index.Memory(), g)
}

// prepare checks a request, and returns the indexed support set.
func (a *Agent) prepare(ctx context.Context, speaker episodes.Speaker, history []episodes.Turn) (*retrieval.Index, error) {
	if err := cmp.Or(ctx.Err(), checkTurns(history...), checkTurns(episodes.Turn{Speaker: speaker})); err != nil {
		return nil, err
	}
	return a.index(ctx)
}

// Rank returns the next-utterance head's score for each reply to history. A higher one fits better.
// A model of the Llama family that has not trained that head (loss.choice is 0) gives the mean log₂
// probability of a reply's tokens.
func (a *Agent) Rank(ctx context.Context, speaker episodes.Speaker, history []episodes.Turn, replies []string) ([]float64, error) {
	if err := cmp.Or(ctx.Err(), checkTurns(history...), checkTurns(episodes.Turn{Speaker: speaker})); err != nil {
		return nil, err
	}
	if a.model.Config().Family != model.FamilyLlama || a.settings.Loss.Choice > 0 {
		return a.model.Rank(history, speaker, replies)
	}
	likelihoods, err := a.Likelihoods(ctx, speaker, history, replies)
	scores := make([]float64, len(likelihoods))
	for i, l := range likelihoods {
		scores[i] = -l.Bits / float64(l.Tokens)
	}
	return scores, err
}

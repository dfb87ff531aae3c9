package agent

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"metatrain/episodes"
	"metatrain/model"
	"metatrain/retrieval"
)

type (
	// Request asks for a next turn.
	Request = retrieval.Request
	// Reply is an agent's next turn, or a call that must come before it.
	Reply = retrieval.Reply
	// Citation names the support turn that a reply came from.
	Citation = retrieval.Citation
	// Call is a tool's name, with the arguments to call it with.
	Call = retrieval.Call
)

// Errors that a request itself causes. They are returned wrapped.
var (
	ErrNoCall    = retrieval.ErrNoCall
	ErrBadResult = retrieval.ErrBadResult
	ErrTooLong   = retrieval.ErrTooLong
)

// Respond returns the next turn of a dialogue, as the agent's speaker. An agent for both speakers
// answers whoever spoke last, and opens as the system.
func (a *Agent) Respond(ctx context.Context, history []episodes.Turn) (Reply, error) {
	return a.Answer(ctx, Request{History: history})
}

// RespondAs returns the next turn as one of the agent's speakers. The same seed and history give the same reply.
func (a *Agent) RespondAs(ctx context.Context, speaker episodes.Speaker, history []episodes.Turn) (Reply, error) {
	if err := checkTurns(episodes.Turn{Speaker: speaker}); err != nil {
		return Reply{}, err
	}
	return a.Answer(ctx, Request{History: history, Speaker: speaker})
}

// Answer is RespondAs with tools, their results and facts. With no speaker it is Respond.
func (a *Agent) Answer(ctx context.Context, r Request) (Reply, error) {
	if r.Speaker = cmp.Or(r.Speaker, a.settings.Speaker); r.Speaker == episodes.Both {
		if r.Speaker = episodes.System; len(r.History) > 0 && !slices.ContainsFunc(r.Lookups, func(l episodes.Lookup) bool { return l.Before == len(r.History) && a.settings.Reply.IsBot() }) {
			r.Speaker = r.History[len(r.History)-1].Speaker.Other()
		}
	}
	if err := checkRequest(ctx, r.Speaker, r.History); err != nil {
		return Reply{}, err
	} else if a.indexes[r.Speaker] == nil {
		return Reply{}, fmt.Errorf("the agent speaks as the %s, and not as the %s: set its speaker to both", a.settings.Speaker, r.Speaker)
	}
	hash := fnv.New64a()
	writeTurns(hash, r.History)
	return a.indexes[r.Speaker].Answer(ctx, r, a.settings.Reply, rand.New(rand.NewPCG(a.settings.Seed, hash.Sum64())))
}

func checkRequest(ctx context.Context, speaker episodes.Speaker, history []episodes.Turn) error {
	return cmp.Or(ctx.Err(), checkTurns(history...), checkTurns(episodes.Turn{Speaker: speaker}))
}

// Tools returns the names of the tools that the support set has taught the agent to call.
func (a *Agent) Tools() []string {
	if !a.isBot() {
		return nil
	}
	return a.indexes[episodes.System].Tools()
}

// Likelihood is how surprising a reply is.
type Likelihood struct {
	Bits   float64 // −log2 of its probability
	Tokens int     // its end mark included
}

// Score returns the likelihood of a reply to history, under the model mixed with its support set.
func (a *Agent) Score(ctx context.Context, history []episodes.Turn, reply episodes.Turn) (l Likelihood, err error) {
	turns := append(slices.Clip(history), reply)
	memory, err := a.memoryFor(ctx, reply.Speaker, history)
	if err != nil {
		return l, err
	}
	tree := a.model.Tree(turns)
	tree[len(history)].Weight = 1
	l.Bits, l.Tokens, err = a.model.Surprise([]model.Tree{tree}, memory)
	return l, err
}

// Likelihoods is Score for many replies at once, each cut at half the model's context.
func (a *Agent) Likelihoods(ctx context.Context, speaker episodes.Speaker, history []episodes.Turn, replies []string) ([]Likelihood, error) {
	memory, err := a.memoryFor(ctx, speaker, history)
	if err != nil {
		return nil, err
	}
	bits, tokens, err := a.model.Surprises(history, speaker, replies, memory)
	likelihoods := make([]Likelihood, len(bits))
	for i := range bits {
		likelihoods[i] = Likelihood{bits[i], tokens[i]}
	}
	return likelihoods, err
}

// memoryFor checks a request, and returns the support set as the model reads it.
func (a *Agent) memoryFor(ctx context.Context, speaker episodes.Speaker, history []episodes.Turn) (*model.Memory, error) {
	if err := checkRequest(ctx, speaker, history); err != nil {
		return nil, err
	}
	if a.model == nil {
		return nil, ErrOnlyRetrieves
	}
	a.support.mu.Lock()
	defer a.support.mu.Unlock()
	return a.remembered(ctx)
}

// Rank returns the next-utterance head's score for each reply to history. A higher one fits better.
// A model of the Llama family that has not trained that head (loss.choice is 0) gives the mean log₂
// probability of a reply's tokens.
func (a *Agent) Rank(ctx context.Context, speaker episodes.Speaker, history []episodes.Turn, replies []string) ([]float64, error) {
	if err := checkRequest(ctx, speaker, history); err != nil {
		return nil, err
	}
	if a.model != nil && (a.model.Config().Family != model.FamilyLlama || a.settings.Loss.Choice > 0) {
		return a.model.Rank(history, speaker, replies)
	}
	likelihoods, err := a.Likelihoods(ctx, speaker, history, replies)
	scores := make([]float64, len(likelihoods))
	for i, l := range likelihoods {
		scores[i] = -l.Bits / float64(l.Tokens)
	}
	return scores, err
}

// Index returns the support set as the system's replies draw on it. That lists the statements that are withheld and the
// values that are taken for customers', whose verdicts [Agent.Correct] changes, and it tries a bot on known dialogues.
func (a *Agent) Index(ctx context.Context) (*retrieval.Index, error) {
	return a.index(ctx, episodes.System)
}

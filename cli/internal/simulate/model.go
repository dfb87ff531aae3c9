package simulate

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/text"
	"metatrain/model"
	"metatrain/retrieval"
	"metatrain/tasks"
)

// shortlist is how many of its best candidates a user chooses from. Always taking the best would
// make every conversation much the same, since consensus picks the most usual thing to say.
const shortlist = 3

// Local returns a model as a bot, with a fresh seed for each reply.
func Local(a *agent.Agent, rng *rand.Rand) tasks.Bot {
	return func(ctx context.Context, r agent.Request) (agent.Reply, error) {
		settings := a.Settings()
		settings.Seed, settings.Speaker = rng.Uint64(), cmp.Or(r.Speaker, settings.Speaker)
		seeded, err := a.With(settings)
		if err != nil {
			return agent.Reply{}, err
		}
		return seeded.Answer(ctx, r)
	}
}

// Users makes simulated users out of an agent, and knows how and when its support dialogues end. The
// model has no token for that, so each dialogue is given an empty last turn of the user's, and the question
// becomes one of retrieval: in the contexts most like this one, did the user say anything?
type Users struct {
	agent   *agent.Agent
	memory  *model.Memory
	lexical *retrieval.Lexical
	lengths []int // the user's turns in each dialogue
}

// NewUsers studies how some dialogues end. Without any, a user is never done.
func NewUsers(ctx context.Context, a *agent.Agent, support []episodes.Dialogue) (_ *Users, err error) {
	if a.Model() == nil {
		return nil, agent.ErrOnlyRetrieves
	}
	u, closed := &Users{agent: a}, make([]episodes.Dialogue, len(support))
	for i, d := range support {
		u.lengths = append(u.lengths, len(saidBy(episodes.User, d.Turns)))
		closed[i].Turns = append(slices.Clip(d.Turns), episodes.Turn{Speaker: episodes.User})
	}
	u.lexical = retrieval.NewLexical(closed, episodes.User)
	u.memory, err = a.Model().Remember(ctx, closed)
	return u, err
}

// Scene returns a conversation between a new user and the system. It takes its domain, and who
// opens, from a support dialogue. A system that cannot open waits for the user in any case.
func (u *Users) Scene(system Side, canOpen bool, rng *rand.Rand) Scene {
	var example episodes.Dialogue
	if support := u.agent.Support(); len(support) > 0 {
		example = support[rng.IntN(len(support))]
	}
	var imagined []episodes.Turn // the greeting that the model is used to, where the system gives none
	greeted := len(example.Turns) > 0 && example.Turns[0].Speaker == episodes.System
	if greeted && !canOpen {
		imagined = example.Turns[:1]
	}
	user := func(ctx context.Context, history []episodes.Turn) (episodes.Turn, error) {
		history = slices.Concat(imagined, history)
		if done, err := u.isDone(ctx, history); done || err != nil {
			return episodes.Turn{}, cmp.Or(err, ErrDone)
		}
		reply, err := Local(u.agent, rng)(ctx, agent.Request{History: history, Speaker: episodes.User})
		if err != nil {
			return episodes.Turn{}, err
		}
		return episodes.Turn{Text: choose(reply.Candidates, saidBy(episodes.User, history), rng)}, nil
	}
	return Scene{About: episodes.Dialogue{Domain: example.Domain}, User: user, System: system, SystemOpens: greeted && canOpen}
}

// choose draws one of the best candidates that have not been said yet. An opening, which sets
// what the user wants, is drawn from the whole better half.
func choose(candidates []retrieval.Candidate, said []string, rng *rand.Rand) string {
	fresh := slices.DeleteFunc(slices.Clone(candidates), func(c retrieval.Candidate) bool {
		return slices.ContainsFunc(said, func(turn string) bool { return text.Key(turn) == text.Key(c.Text) })
	})
	if len(fresh) == 0 {
		return candidates[0].Text
	}
	n := shortlist
	if len(said) == 0 {
		n = max(n, len(fresh)/2)
	}
	return fresh[rng.IntN(min(n, len(fresh)))].Text
}

// These were chosen on validation domains; docs/simulation.md has the result.
const (
	neighbours = 5   // found by state, and as many by words
	earlyShare = 0.7 // of them must be ends while every support dialogue would still go on,
	lateShare  = 0.2 // and this many once all would be over
)

// isDone reports whether a user has nothing to add to history.
func (u *Users) isDone(ctx context.Context, history []episodes.Turn) (bool, error) {
	m, said := u.agent.Model(), len(saidBy(episodes.User, history))
	if said == 0 || len(u.lengths) == 0 {
		return false, nil
	}
	end := m.Tokens(episodes.Turn{Speaker: episodes.User})[1]
	byState, err := m.Generate(ctx, model.Request{
		History: history, Speaker: episodes.User, Memory: u.memory, Nearest: neighbours, Temperature: 1, MaxTokens: 1,
		Mask: func(_ []int32, weights []float32) { // no reply is wanted, so end it at once
			clear(weights)
			weights[end] = 1
		},
	})
	replies := append(byState.Nearest, u.lexical.Nearest(history, neighbours)...)
	ends := float64(list.Count(replies, func(reply string) bool { return reply == "" })) / float64(len(replies))
	over := float64(list.Count(u.lengths, func(length int) bool { return length <= said })) / float64(len(u.lengths))
	const rounding = 1e-9
	return ends+rounding >= earlyShare+(lateShare-earlyShare)*over, err
}

func saidBy(speaker episodes.Speaker, turns []episodes.Turn) (texts []string) {
	for _, turn := range turns {
		if turn.Speaker == speaker {
			texts = append(texts, turn.Text)
		}
	}
	return texts
}

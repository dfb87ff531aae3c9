package simulate

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"metatrain/agent"
	"metatrain/episodes"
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

// Users makes simulated users out of an agent.
type Users struct {
	agent    *agent.Agent
	closings *closings
}

// NewUsers studies how the agent's support dialogues end. Without any, a user is never done.
func NewUsers(ctx context.Context, a *agent.Agent) (*Users, error) {
	if a.Model() == nil {
		return nil, agent.ErrOnlyRetrieves
	}
	c, err := newClosings(ctx, a.Model(), a.Support())
	return &Users{a, c}, err
}

// Scene returns a conversation between a new user and the system. It takes its domain, and who
// opens, from a support dialogue. A system that cannot open waits for the user in any case.
func (u *Users) Scene(system Side, canOpen bool, rng *rand.Rand) Scene {
	var example episodes.Dialogue
	if support := u.agent.Support(); len(support) > 0 {
		example = support[rng.IntN(len(support))]
	}
	one := &user{Users: u, rng: rng}
	greeted := len(example.Turns) > 0 && example.Turns[0].Speaker == episodes.System
	if greeted && !canOpen {
		one.imagined = example.Turns[:1]
	}
	return Scene{About: episodes.Dialogue{Domain: example.Domain}, User: one.Next, System: system, SystemOpens: greeted && canOpen}
}

type user struct {
	*Users
	rng      *rand.Rand
	imagined []episodes.Turn // the greeting that the model is used to, where the system gave none
}

func (u *user) Next(ctx context.Context, history []episodes.Turn) (episodes.Turn, error) {
	history = slices.Concat(u.imagined, history)
	if done, err := u.closings.reached(ctx, history); err != nil {
		return episodes.Turn{}, err
	} else if done {
		return episodes.Turn{}, ErrDone
	}
	reply, err := Local(u.agent, u.rng)(ctx, agent.Request{History: history, Speaker: episodes.User})
	if err != nil {
		return episodes.Turn{}, err
	}
	return episodes.Turn{Text: choose(reply.Candidates, saidBy(episodes.User, history), u.rng)}, nil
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

// These were chosen on validation domains; docs/simulation.md has the method and the result.
const (
	neighbours = 5   // found by state, and as many by words
	earlyShare = 0.7 // of them must be ends while every support dialogue would still go on,
	lateShare  = 0.2 // and this many once all would be over
)

// closings knows how and when the dialogues of a support set end. The model has no token for
// that, so each dialogue is given an empty last turn of the user's, and the question becomes one
// of retrieval: in the contexts most like this one, did the user say anything?
type closings struct {
	model   *model.Model
	memory  *model.Memory
	lexical *retrieval.Lexical
	lengths []int // the user's turns in each dialogue
}

func newClosings(ctx context.Context, m *model.Model, support []episodes.Dialogue) (*closings, error) {
	c, closed := &closings{model: m}, make([]episodes.Dialogue, len(support))
	for i, d := range support {
		c.lengths = append(c.lengths, len(saidBy(episodes.User, d.Turns)))
		closed[i].Turns = append(slices.Clip(d.Turns), episodes.Turn{Speaker: episodes.User})
	}
	c.lexical = retrieval.NewLexical(closed, episodes.User)
	var err error
	c.memory, err = m.Remember(ctx, closed)
	return c, err
}

// reached reports whether a user has nothing to add to history.
func (c *closings) reached(ctx context.Context, history []episodes.Turn) (bool, error) {
	said := len(saidBy(episodes.User, history))
	if said == 0 || len(c.lengths) == 0 {
		return false, nil
	}
	byState, err := c.nearestByState(ctx, history)
	if err != nil {
		return false, err
	}
	ends := share(append(byState, c.lexical.Nearest(history, neighbours)...), func(reply string) bool { return reply == "" })
	over := share(c.lengths, func(length int) bool { return length <= said })
	const rounding = 1e-9
	return ends+rounding >= earlyShare+(lateShare-earlyShare)*over, nil
}

func (c *closings) nearestByState(ctx context.Context, history []episodes.Turn) ([]string, error) {
	end := c.model.Tokens(episodes.Turn{Speaker: episodes.User})[1]
	found, err := c.model.Generate(ctx, model.Request{
		History: history, Speaker: episodes.User, Memory: c.memory, Nearest: neighbours, Temperature: 1, MaxTokens: 1,
		Mask: func(_ []int32, weights []float32) { // no reply is wanted, so end it at once
			clear(weights)
			weights[end] = 1
		},
	})
	return found.Nearest, err
}

// share returns the fraction of the items that match.
func share[T any](items []T, match func(T) bool) float64 {
	n := 0
	for _, item := range items {
		if match(item) {
			n++
		}
	}
	return float64(n) / float64(len(items))
}

func saidBy(speaker episodes.Speaker, turns []episodes.Turn) (texts []string) {
	for _, turn := range turns {
		if turn.Speaker == speaker {
			texts = append(texts, turn.Text)
		}
	}
	return texts
}

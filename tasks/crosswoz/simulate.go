package crosswoz

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/tasks"
	"metatrain/tasks/internal/multidomain"
)

// World stages conversations in which a user pursues the corpus's goals, and a system serves them.
type World struct {
	*draw
	spoken bool

	user, system *policy
	tracker      *multidomain.Tracker
	labeller     *multidomain.Labeller // nil unless spoken, as is the generator
	generator    generator
}

// NewWorld takes its goals from the request's split, in an order that the seed decides. If spoken
// is false, the sides exchange dialogue acts instead of sentences.
func NewWorld(r tasks.Request, spoken bool, seed uint64) (*World, error) {
	d, err := newDraw(r)
	if err != nil {
		return nil, err
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(d.tests), func(i, j int) { d.tests[i], d.tests[j] = d.tests[j], d.tests[i] })
	return &World{draw: d, spoken: spoken}, nil
}

// Goals returns the number of conversations after which the goals repeat.
func (w *World) Goals() int { return len(w.tests) }

// Teach fits both sides to the support set. They understand sentences through the agent's matcher.
func (w *World) Teach(ctx context.Context, a *agent.Agent, notify func(string)) (err error) {
	for _, d := range w.tests {
		if a.TrainedOn(d) {
			return fmt.Errorf("the model has seen dialogue %.40q, whose goal it is to be tested on: use one that never saw CrossWOZ", d.ID)
		}
	}
	p := parts{a, w.db, w.supports[0]}
	notify(fmt.Sprintf("fitting both sides to %d dialogues", len(p.support)))
	w.user, w.system = newPolicy(p.support, episodes.User, trueMoves), newPolicy(p.support, episodes.System, w.db.trueOffers)
	if !w.spoken {
		w.tracker = p.actsTracker()
	} else if w.labeller, err = p.labeller(ctx); err == nil {
		w.tracker, w.generator = w.labeller.Tracker(), newGenerator(w.labeller.Ontology, p.support)
	}
	return err
}

// Side is one party to one conversation. It returns its next turn, without the Speaker, or ErrDone.
type Side = func(ctx context.Context, history []episodes.Turn) (episodes.Turn, error)

// ErrDone is how the user says that it has nothing more to say.
var ErrDone = errors.New("done")

// Conversation returns the goal and the sides of the one with a number, from 1. The user opens, and is done once it has said
// something that is about no domain, such as thanks. Goals recur only once all have been used.
func (w *World) Conversation(number int) (about episodes.Dialogue, user, system Side) {
	d := w.tests[(number-1)%len(w.tests)]
	goal := agendaAfter(d, 0)
	user = func(ctx context.Context, history []episodes.Turn) (episodes.Turn, error) {
		heard, err := w.hear(ctx, history)
		if err != nil {
			return episodes.Turn{}, err
		} else if last := len(history) - 1; last > 0 {
			history[last].Notes.Acts = list.Map(heard[last].Acts, asInCorpus) // An answer counts only if the user understood it.
			if goal.hear(episodes.System, history[last].Notes.Acts); topicOf(history[last-1].Notes.Acts) == "" {
				return episodes.Turn{}, ErrDone
			}
		}
		moves := goal.moves()
		acts := w.user.next(history, moves)
		if topicOf(acts) == "" && len(moves) > 0 { // It does not leave with its goal open.
			acts = moves[0].ways[0]
		}
		goal.hear(episodes.User, acts)
		return w.utter(episodes.User, acts), nil
	}
	system = func(ctx context.Context, history []episodes.Turn) (episodes.Turn, error) {
		heard, err := w.hear(ctx, history)
		if err != nil {
			return episodes.Turn{}, err
		}
		understood := list.Map(heard, func(t multidomain.Turn) episodes.Turn {
			return episodes.Turn{Speaker: t.Speaker, Notes: &episodes.Notes{Acts: list.Map(t.Acts, asInCorpus)}}
		})
		return w.utter(episodes.System, w.system.next(understood, w.db.offers(understood, w.tracker.Follow(nil, 0, heard)))), nil
	}
	return episodes.Dialogue{Domain: d.Domain, Domains: d.Domains, Kind: d.Kind, Goal: d.Goal}, user, system
}

// hear returns a conversation's turns as they are understood.
func (w *World) hear(ctx context.Context, history []episodes.Turn) ([]multidomain.Turn, error) {
	if !w.spoken {
		return wordless(w.tracker.Ontology, history), ctx.Err()
	}
	return w.labeller.Label(ctx, history)
}

func (w *World) utter(speaker episodes.Speaker, acts []act) episodes.Turn {
	turn := episodes.Turn{Text: encode(quadsOf(acts)), Notes: &episodes.Notes{Acts: acts}}
	if w.spoken {
		turn.Text = w.generator.say(speaker, acts)
	}
	return turn
}

// Verdict is how a conversation did by its goal.
type Verdict struct {
	GoalType string
	// Finished is whether the user stated every constraint and was told all it wanted to know.
	Finished bool
	// Fulfilled is whether, besides, every venue that it settled on meets the constraints, where any does.
	Fulfilled bool
}

// Judge scores a dialogue by its goal and the acts of its turns.
func (w *World) Judge(d episodes.Dialogue) (Verdict, error) {
	if _, err := newAgenda(d.Goal); err != nil {
		return Verdict{}, fmt.Errorf("conversation %.40q: %w", d.ID, err)
	}
	a := agendaAfter(d, len(d.Turns))
	return Verdict{goalType(d), a.finished(), w.db.fulfilled(a)}, nil
}

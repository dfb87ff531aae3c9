package crosswoz

import (
	"context"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/tasks/internal/multidomain"
)

// parts fits the general means of finding acts and states to a support set of the corpus's.
type parts struct {
	agent   *agent.Agent
	db      *database
	support []episodes.Dialogue
}

func (p parts) ontology() *multidomain.Ontology {
	return multidomain.NewOntology(p.db.bySlot(), p.support)
}

func (p parts) labeller(ctx context.Context) (*multidomain.Labeller, error) {
	return multidomain.NewLabeller(ctx, p.agent, p.db.bySlot(), list.Map(p.support, annotated))
}

// actsTracker is given acts, and no words.
func (p parts) actsTracker() *multidomain.Tracker {
	o := p.ontology()
	return o.NewTracker(list.Map(p.support, annotated), list.Map(p.support, func(d episodes.Dialogue) []multidomain.Turn { return wordless(o, d.Turns) }))
}

// annotated returns a dialogue with the labels of any corpus. The state after the system's turn is its last query,
// in which it may have relaxed a constraint that nothing meets.
func annotated(d episodes.Dialogue) episodes.Dialogue {
	d.Turns = list.Map(d.Turns, func(t episodes.Turn) episodes.Turn {
		n := &episodes.Notes{Acts: list.Map(t.Notes.Acts, plain), Spans: t.Notes.Spans, Belief: t.Notes.Belief}
		if t.Speaker == episodes.System {
			n.Belief = list.Map(informsOf(stateIn(t.Notes.State)), func(a act) episodes.SlotValue {
				return episodes.SlotValue{Domain: a.Domain, Slot: a.Slot, Values: []string{a.Value}}
			})
		}
		return episodes.Turn{Speaker: t.Speaker, Text: t.Text, Notes: n}
	})
	return d
}

// wordless returns some turns as their acts alone.
func wordless(o *multidomain.Ontology, turns []episodes.Turn) (all []multidomain.Turn) {
	for i, acts := range actsOf(turns) {
		all = append(all, o.Wordless(turns[i].Speaker, list.Map(acts, plain)))
	}
	return all
}

// The labeller is given a whole dialogue at once, which is faster and tells no turn of a later one.

func understanding(ctx context.Context, p parts) (answerer, error) {
	l, err := p.labeller(ctx)
	return func(ctx context.Context, d episodes.Dialogue, turn int) (string, error) {
		heard, err := l.Label(ctx, d.Turns)
		if err != nil {
			return "", err
		}
		return encode(quadsOf(list.Map(heard[turn].Acts, asInCorpus))), nil
	}, err
}

func tracking(ctx context.Context, p parts) (answerer, error) {
	l, err := p.labeller(ctx)
	if err != nil {
		return nil, err
	}
	fromText, fromActs := l.Tracker(), p.actsTracker()
	return func(ctx context.Context, d episodes.Dialogue, turn int) (string, error) {
		heard, err := l.Label(ctx, d.Turns)
		if err != nil {
			return "", err
		}
		var before state
		if turn > 1 {
			before = stateIn(d.Turns[turn-2].Notes.State)
		}
		own, given := fromText.Follow(nil, 0, heard[:turn]), fromActs.Follow(before, turn-1, wordless(fromActs.Ontology, d.Turns[:turn]))
		return encode(states{quadsOf(informsOf(own)), quadsOf(informsOf(given))}), nil
	}, nil
}

func deciding(_ context.Context, p parts) (answerer, error) {
	return newPolicy(p.support, episodes.System, p.db.trueOffers).answer, nil
}

func wanting(_ context.Context, p parts) (answerer, error) {
	return newPolicy(p.support, episodes.User, trueMoves).answer, nil
}

func generating(_ context.Context, p parts) (answerer, error) {
	g := newGenerator(p.ontology(), p.support)
	return func(_ context.Context, d episodes.Dialogue, turn int) (string, error) {
		return g.say(d.Turns[turn].Speaker, asSet(d.Turns[turn].Notes.Acts)), nil // sorted, as the view gives them
	}, nil
}

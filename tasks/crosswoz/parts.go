package crosswoz

import (
	"context"

	"metatrain/agent"
	"metatrain/episodes"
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
	m, err := p.agent.Matcher(ctx)
	if err != nil {
		return nil, err
	}
	return multidomain.NewLabeller(ctx, m, p.db.bySlot(), mapped(p.support, annotated))
}

// actsTracker is given acts, and no words.
func (p parts) actsTracker() *multidomain.Tracker {
	o := p.ontology()
	return o.NewTracker(mapped(p.support, annotated), mapped(p.support, func(d episodes.Dialogue) []multidomain.Turn { return wordless(o, d.Turns) }))
}

// annotated returns a dialogue with the labels of any corpus. The state after the system's turn is its last query,
// in which it may have relaxed a constraint that nothing meets.
func annotated(d episodes.Dialogue) episodes.Dialogue {
	d.Turns = mapped(d.Turns, func(t episodes.Turn) episodes.Turn {
		n := &episodes.Notes{Acts: mapped(t.Notes.Acts, plain), Spans: t.Notes.Spans, Belief: t.Notes.Belief}
		if t.Speaker == episodes.System {
			n.Belief = mapped(informsOf(stateIn(t.Notes.State)), func(a act) episodes.SlotValue {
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
		all = append(all, o.Wordless(turns[i].Speaker, mapped(acts, plain)))
	}
	return all
}

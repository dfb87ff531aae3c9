package tasks

import (
	"context"
	"slices"
	"strings"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/tasks/internal/multidomain"
)

// multiDomain reports whether a support dialogue spans several domains, whose names its slots then begin with.
func multiDomain(annotated []episodes.Dialogue) bool {
	return slices.ContainsFunc(annotated, func(d episodes.Dialogue) bool { return len(d.Domains) > 1 })
}

// readActs learns to find a turn's domain, and its acts with their values. A turn that has spans alone informs of those.
func readActs(ctx context.Context, a *agent.Agent, annotated []episodes.Dialogue) (*multidomain.Labeller, error) {
	m, err := a.Matcher(ctx)
	if err != nil {
		return nil, err
	}
	var support []episodes.Dialogue
	for _, d := range annotated {
		d.Turns = slices.Clone(d.Turns)
		for i, t := range d.Turns {
			n := &episodes.Notes{Acts: slices.Clone(notes(t).Acts), Spans: slices.Clone(notes(t).Spans), Belief: slices.Clone(notes(t).Belief)}
			for k, act := range n.Acts {
				n.Acts[k].Slot = strings.TrimPrefix(act.Slot, act.Domain+"-")
			}
			for k, b := range n.Belief {
				n.Belief[k].Slot = strings.TrimPrefix(b.Slot, b.Domain+"-")
			}
			for k, s := range n.Spans {
				if n.Spans[k].Slot = strings.TrimPrefix(s.Slot, s.Domain+"-"); len(notes(t).Acts) == 0 {
					n.Acts = append(n.Acts, episodes.Act{Intent: "INFORM", Domain: s.Domain, Slot: n.Spans[k].Slot, Value: t.Text[s.Start:s.End]})
				}
			}
			d.Turns[i].Notes = n
		}
		support = append(support, d)
	}
	return multidomain.NewLabeller(ctx, m, multidomain.Database{}, support)
}

func findActs(ctx context.Context, a *agent.Agent, annotated []episodes.Dialogue) (Answerer, error) {
	l, err := readActs(ctx, a, annotated)
	return func(ctx context.Context, d episodes.Dialogue) (string, error) {
		heard, err := l.Label(ctx, d.Turns)
		if err != nil {
			return "", err
		}
		acts := slices.Clone(heard[len(heard)-1].Acts)
		for i, act := range acts {
			acts[i].Slot = qualified(act.Domain, act.Slot)
		}
		return encode(actsOf(episodes.Turn{Notes: &episodes.Notes{Acts: acts}})), nil
	}, err
}

// trackDomains follows the state through the acts, since one kind of value, such as a day, may be any domain's.
func trackDomains(ctx context.Context, a *agent.Agent, annotated []episodes.Dialogue) (Answerer, error) {
	l, err := readActs(ctx, a, annotated)
	if err != nil {
		return nil, err
	}
	tracker := l.Tracker()
	return func(ctx context.Context, d episodes.Dialogue) (string, error) {
		heard, err := l.Label(ctx, d.Turns)
		state := map[string]string{}
		for domain, slots := range tracker.Follow(nil, 0, heard) {
			for slot, value := range slots {
				state[qualified(domain, slot)] = value
			}
		}
		return encode(state), err
	}, nil
}

package tasks

import (
	"context"
	"slices"
	"strings"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/tasks/internal/multidomain"
)

// byDomains returns the learner that takes one way for a single domain, and another where a support dialogue spans
// several. The first tells slots apart by the tuned matcher, which is far better from few dialogues, but cannot tell whose a day is.
func byDomains(single Learner, several func(*multidomain.Labeller) func([]multidomain.Turn) any) Learner {
	return func(ctx context.Context, a *agent.Agent, annotated []episodes.Dialogue) (Answerer, error) {
		if !slices.ContainsFunc(annotated, spansDomains) {
			return single(ctx, a, annotated)
		}
		l, err := multidomain.NewLabeller(ctx, a, multidomain.Database{}, list.Map(annotated, withActs))
		if err != nil {
			return nil, err
		}
		answer := several(l)
		return func(ctx context.Context, d episodes.Dialogue) (string, error) {
			heard, err := l.Label(ctx, d.Turns)
			if err != nil {
				return "", err
			}
			return encode(answer(heard)), nil
		}, nil
	}
}

// withActs gives the slots their plain names again. A turn that has spans alone informs of those.
// A span loses a normal form such as "18:00" if its act has the words that were said, as the state then does.
func withActs(d episodes.Dialogue) episodes.Dialogue {
	d = renamed(d, func(domain, slot string) string { return strings.TrimPrefix(slot, domain+"-") })
	return relabelled(d, func(t episodes.Turn, n *episodes.Notes) {
		if !hasActs(n) {
			n.Acts = list.Map(n.Spans, func(s episodes.Span) episodes.Act {
				return episodes.Act{Intent: "INFORM", Domain: s.Domain, Slot: s.Slot, Value: t.Text[s.Start:s.End]}
			})
		}
		for i, s := range n.Spans {
			acted := func(value string) bool {
				return slices.ContainsFunc(n.Acts, func(a episodes.Act) bool { return a.Slot == s.Slot && strings.EqualFold(a.Value, value) })
			}
			if acted(t.Text[s.Start:s.End]) && !acted(s.Normal) {
				n.Spans[i].Normal = ""
			}
		}
	})
}

func findActs(*multidomain.Labeller) func([]multidomain.Turn) any {
	return func(heard []multidomain.Turn) any {
		return actNames(list.Map(heard[len(heard)-1].Acts, func(a episodes.Act) episodes.Act {
			return episodes.Act{Intent: a.Intent, Slot: qualified(a.Domain, a.Slot)}
		}))
	}
}

// trackDomains follows the state through the acts.
func trackDomains(l *multidomain.Labeller) func([]multidomain.Turn) any {
	tracker := l.Tracker()
	return func(heard []multidomain.Turn) any {
		state := values{}
		for domain, slots := range tracker.Follow(nil, 0, heard) {
			for slot, value := range slots {
				state[qualified(domain, slot)] = []string{value}
			}
		}
		return state
	}
}

// renamed returns a dialogue with other names for the slots in its labels.
func renamed(d episodes.Dialogue, rename func(domain, slot string) string) episodes.Dialogue {
	return relabelled(d, func(_ episodes.Turn, n *episodes.Notes) {
		for i, a := range n.Acts {
			n.Acts[i].Slot = rename(a.Domain, a.Slot)
		}
		for i, s := range n.Spans {
			n.Spans[i].Slot = rename(s.Domain, s.Slot)
		}
		for i, b := range n.Belief {
			n.Belief[i].Slot = rename(b.Domain, b.Slot)
		}
	})
}

func qualified(domain, slot string) string {
	if domain == "" || slot == "" {
		return slot
	}
	return domain + "-" + slot
}

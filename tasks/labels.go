package tasks

import (
	"context"
	"strings"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/model/matcher"
	"metatrain/train"
)

// labelling is a general task that labels each turn of the user's, from what has been said up to there.
type labelling struct {
	needs       label
	truth       func(episodes.Turn) any
	judge       func(t episodes.Turn, answer string) Counts
	instruction string
	model       Learner
	lexicon     Learner // the baseline; TF-IDF if nil
}

func (l labelling) draw(r Request) (Exam, error) {
	x, err := r.draw(l.needs, r.dealSupport, l.view)
	x.Blind, x.Instruction, x.Rank, x.Baselines = true, l.instruction+asInTheExamples, x.answering(spoken, l.model), []Baseline{blindNearest}
	if l.lexicon != nil {
		x.Baselines = []Baseline{{"lexicon", x.answering(spoken, l.lexicon)}}
	}
	return x.Exam, err
}

func (l labelling) view(_ *drawn, d episodes.Dialogue) (steps []step) {
	d = spoken(d)
	for i, t := range d.Turns {
		if steps = append(steps, said(t)); t.Speaker == episodes.User {
			asked := target(encode(l.truth(t)), d, i+1, 0)
			asked.judge = func(_ []episodes.Dialogue, answer string) Counts { return l.judge(t, answer) }
			steps = append(steps, asked)
		}
	}
	return steps
}

const asInTheExamples = " Write nothing else, and use the names and the form of the examples below."

func said(t episodes.Turn) step { return input("[" + string(t.Speaker) + "] " + t.Text) }

func turnsBy(speaker episodes.Speaker, turns []episodes.Turn) []episodes.Turn {
	return list.Where(turns, func(t episodes.Turn) bool { return t.Speaker == speaker })
}

// blindNearest is Nearest, without sight of the dialogue's earlier targets.
var blindNearest = Baseline{"tfidf", func(a *agent.Agent, support []episodes.Dialogue) Answerer {
	nearest := Nearest().Ready(a, support)
	return func(ctx context.Context, asked episodes.Dialogue) (string, error) {
		return nearest(ctx, episodes.Dialogue{Turns: turnsBy(Input, asked.Turns)})
	}
}}

// spoken returns a dialogue without its look-ups. A question that the corpus only notes becomes a turn, which
// names its slots. Where a dialogue spans several domains, a slot's name begins with its own.
func spoken(d episodes.Dialogue) episodes.Dialogue {
	if spansDomains(d) {
		d = renamed(d, qualified)
	}
	turns := d.Turns
	d.Turns, d.Lookups = nil, nil
	for _, t := range turns {
		if asked := notes(t).Asked; len(asked) > 0 {
			d.Turns = append(d.Turns, episodes.Turn{Speaker: episodes.System, Text: spelled(strings.Join(asked, ", ")) + "?", Notes: &episodes.Notes{Asked: asked}})
		}
		d.Turns = append(d.Turns, t)
	}
	return d
}

// spelled makes words of a name such as first_name.
func spelled(name string) string { return strings.ReplaceAll(name, "_", " ") }

// tuningOnLabels gives a task that is told the support set's labels its usual adapt.labels.
func tuningOnLabels(s *agent.Settings, _ int) { s.Adapt.Labels = train.Tuning{Steps: 20, Rate: 1e-3} }

// readSpans has the matcher learn from a support set's spans. It keeps its own acts, which mean the same in
// every corpus, so that the support's turns compare with new ones.
func readSpans(ctx context.Context, a *agent.Agent, annotated []episodes.Dialogue) (*matcher.Support, error) {
	spansOnly := func(t episodes.Turn, n *episodes.Notes) {
		*n = episodes.Notes{Spans: append([]episodes.Span{}, n.Spans...)}
		for _, slot := range notes(t).Asked {
			if t.Speaker == episodes.System { // one of spoken's questions
				n.Acts = append(n.Acts, episodes.Act{Intent: "REQUEST", Slot: slot})
			}
		}
	}
	return a.ReadLabelled(ctx, list.Map(annotated, func(d episodes.Dialogue) episodes.Dialogue { return relabelled(d, spansOnly) }))
}

// tracking returns an answerer that reads its dialogue against a support set.
func tracking(s *matcher.Support, answer func(matcher.State) (string, error)) Answerer {
	return func(ctx context.Context, d episodes.Dialogue) (string, error) {
		state, err := s.Track(ctx, d)
		if err != nil {
			return "", err
		}
		return answer(state)
	}
}

// slotOf returns the name of a mention's slot, or "".
func slotOf(s *matcher.Support, m *matcher.Mention) string {
	if m.Slot < 0 {
		return ""
	}
	return s.SlotName(m.Slot)
}

// example is a turn of the user's in a support set, as it was read and as it is labelled.
type example struct {
	*matcher.Turn
	dialogue      int
	turns         []*matcher.Turn // up to and with it
	acts          []string
	before, after values // the state
}

func examplesOf(s *matcher.Support, annotated []episodes.Dialogue) (all []example) {
	for d, read := range s.Dialogues() {
		var e example
		for i, t := range read {
			if labelled := annotated[d].Turns[t.Index]; t.Role == matcher.User && labelled.Speaker == episodes.User { // not the matcher's empty opening
				e = example{t, d, read[:i+1], actNames(notes(labelled).Acts), e.after, stateOf(labelled)}
				all = append(all, e)
			}
		}
	}
	return all
}

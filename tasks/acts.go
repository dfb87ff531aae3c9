package tasks

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"gonum.org/v1/gonum/blas/blas32"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/list"
	"metatrain/internal/loglinear"
	"metatrain/model/matcher"
)

// actsTask names what each turn of the user's does, and to which slots.
var actsTask = general(Task{
	Name: "acts", Tune: tuningOnLabels, Metrics: []Metric{Judged("act_f1", "act F1")},
	Draw: labelling{
		needs: onTurns(episodes.User, "acts on the user's turns", hasActs),
		truth: func(t episodes.Turn) any { return actNames(notes(t).Acts) }, judge: judgeActs, model: byDomains(nameActs, findActs),
		instruction: "List the dialogue acts of the last [user] turn, with their slots, as a JSON list.",
	}.draw,
})

func hasActs(n *episodes.Notes) bool { return len(n.Acts) > 0 }

// actNames returns some acts without their values, as in INFORM(city).
func actNames(acts []episodes.Act) []string {
	return append([]string{}, list.Set(list.Map(acts, func(a episodes.Act) string { return a.Intent + "(" + a.Slot + ")" }))...)
}

func judgeActs(t episodes.Turn, answer string) Counts {
	return Counts{"act_f1": f1Counts(actNames(notes(t).Acts), list.Map(gjson.Parse(embedded(answer)).Array(), gjson.Result.String))}
}

var actFitting = loglinear.Fitting{Precision: 0.1, Rate: 1, Passes: 10, Prior: map[string]float32{"bias": -3, "vote": 6}}

// nameActs decides for each of the support set's acts whether a turn has it.
func nameActs(ctx context.Context, a *agent.Agent, annotated []episodes.Dialogue) (Answerer, error) {
	support, err := readSpans(ctx, a, annotated)
	if err != nil {
		return nil, err
	}
	examples := examplesOf(support, annotated)
	known := list.Set(list.FlatMap(examples, func(e example) []string { return e.acts }))
	choose := actFitting.Fit(func(teach loglinear.Chooser) {
		for _, e := range examples {
			others := list.Where(examples, func(other example) bool { return other.dialogue != e.dialogue })
			for i, o := range actEvidence(support, e.Turn, others, known) {
				teach([]loglinear.Option{nil, o}, func(has int) bool { return (has == 1) == slices.Contains(e.acts, known[i]) })
			}
		}
	})
	return tracking(support, func(state matcher.State) (string, error) {
		named, options := []string{}, actEvidence(support, state.User, examples, known)
		for i, o := range options {
			if choose([]loglinear.Option{nil, o}, nil) == 1 || i == choose(options, nil) { // every turn does something
				named = append(named, known[i])
			}
		}
		return encode(named), nil
	}), nil
}

// actEvidence is, for each act, the vote of the examples that mean much the same as a turn, the matcher's
// own acts, and whether the turn says or asks for the slot.
func actEvidence(support *matcher.Support, t *matcher.Turn, examples []example, acts []string) []loglinear.Option {
	votes, total := map[string]float64{}, 1e-9
	for _, e := range examples {
		logit := 6 * float64(blas32.Implementation().Sdot(len(t.Meaning()), t.Meaning(), 1, e.Meaning(), 1))
		for act, chance := range t.Acts {
			logit -= 3 * math.Abs(float64(chance-e.Acts[act]))
		}
		for _, act := range e.acts {
			votes[act] += math.Exp(logit)
		}
		total += math.Exp(logit)
	}
	return list.Map(acts, func(act string) (o loglinear.Option) {
		name, slot, _ := strings.Cut(strings.TrimSuffix(act, ")"), "(")
		o.Add(1, "bias")
		o.Add(votes[act]/total, "vote")
		o.If(slot != "", "slot", name)
		o.If(slot != "" && slices.ContainsFunc(t.Mentions, func(m *matcher.Mention) bool { return slotOf(support, m) == slot }), "says", name)
		o.If(slices.Contains(list.Map(t.Asks(), support.SlotName), slot), "asks", name)
		o.Add(nameShare(slot, phraseOf(t.Text)), "names", name)
		for own, chance := range t.Acts {
			o.Add(float64(chance), strconv.Itoa(own), name)
		}
		return o
	})
}

// nextActionTask names what the system does next, given the dialogue and its look-ups.
var nextActionTask = general(Task{Name: "next-action", Draw: drawNextAction, Metrics: []Metric{WeightedF1(), Exact("accuracy", "accuracy")}})

// actionOf returns a turn's action: the corpus's own label, or else the names of its acts, as in INFORM+OFFER.
func actionOf(t episodes.Turn) string {
	names := list.Map(notes(t).Acts, func(act episodes.Act) string { return act.Intent })
	return cmp.Or(notes(t).Action, strings.Join(list.Set(names), "+"))
}

func drawNextAction(r Request) (Exam, error) {
	needs := onTurns(episodes.System, "acts or actions on the system's turns", func(n *episodes.Notes) bool { return n.Action != "" || hasActs(n) })
	x, err := r.draw(needs, r.dealSupport, viewActions)
	x.Blind, x.Rank, x.Baselines = true, x.answering(corpus.Worded, chooseAction), []Baseline{blindNearest}
	x.Instruction = "Name the action of the next [system] turn." + asInTheExamples
	return x.Exam, err
}

func viewActions(_ *drawn, d episodes.Dialogue) (steps []step) {
	d, looked := corpus.Worded(d), 0
	for i, t := range d.Turns {
		for ; looked < len(d.Lookups) && d.Lookups[looked].Before <= i; looked++ {
			steps = append(steps, input("["+d.Lookups[looked].API+"] "+string(d.Lookups[looked].Result)))
		}
		if t.Speaker == episodes.System && i > 0 && actionOf(t) != "" {
			asked := target(actionOf(t), d, i, looked)
			asked.judge = func([]episodes.Dialogue, string) Counts { return nil } // the metrics need only the text
			steps = append(steps, asked)
		}
		steps = append(steps, said(t))
	}
	return steps
}

// chooseAction has the support turns vote for their actions, each by its chance of coming next.
func chooseAction(ctx context.Context, a *agent.Agent, annotated []episodes.Dialogue) (Answerer, error) {
	support, err := a.ReadLabelled(ctx, annotated)
	action := func(e *matcher.Example) string { return actionOf(annotated[e.Dialogue].Turns[e.Index]) }
	return tracking(support, func(state matcher.State) (best string, _ error) {
		proposals, err := support.Propose(state, func(e *matcher.Example) bool { return e.Role == matcher.System && action(e) != "" })
		votes := map[string]float64{}
		for _, p := range proposals {
			votes[action(p.Example)] += math.Exp(p.Score - proposals[0].Score)
		}
		for _, name := range slices.Sorted(maps.Keys(votes)) {
			if votes[name] > votes[best] {
				best = name
			}
		}
		return best, err
	}), err
}

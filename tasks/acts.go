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
	"metatrain/internal/loglinear"
	"metatrain/model/matcher"
)

// actsTask names what each turn of the user's does, and to which slots.
var actsTask = general(Task{
	Name: "acts", Tune: tuningOnLabels, Metrics: []Metric{Judged("act_f1", "act F1")},
	Draw: labelling{
		needs: "acts on the user's turns", has: func(n *episodes.Notes) bool { return len(n.Acts) > 0 },
		truth: func(t episodes.Turn) string { return encode(actsOf(t)) }, judge: judgeActs, answer: nameActs,
		instruction: "List the dialogue acts of the last [user] turn, with their slots, as a JSON list.",
	}.draw,
})

// actsOf returns a turn's acts without their values, as in INFORM(city).
func actsOf(t episodes.Turn) []string {
	acts := []string{}
	for _, act := range notes(t).Acts {
		acts = append(acts, act.Intent+"("+act.Slot+")")
	}
	slices.Sort(acts)
	return slices.Compact(acts)
}

func judgeActs(t episodes.Turn, answer string) Counts {
	var named []string
	for _, act := range gjson.Parse(embedded(answer)).Array() {
		named = append(named, act.String())
	}
	return Counts{"act_f1": f1Counts(actsOf(t), named)}
}

func cosine(a, b []float32) float64 {
	return float64(blas32.Implementation().Sdot(len(a), a, 1, b, 1))
}

// nameActs decides for each of the support set's acts whether a turn has it. The evidence is the vote of
// the turns that mean much the same, the matcher's own acts, and whether the turn says or asks for the slot.
func nameActs(ctx context.Context, a *agent.Agent, annotated []episodes.Dialogue) (Answerer, error) {
	if multiDomain(annotated) {
		return findActs(ctx, a, annotated)
	}
	support, err := readSpans(ctx, a, annotated)
	if err != nil {
		return nil, err
	}
	type example struct {
		*matcher.Turn
		dialogue int
		acts     []string
	}
	var examples []example
	var known []string
	eachUserTurn(support, annotated, func(d int, t episodes.Turn, read []*matcher.Turn) {
		examples, known = append(examples, example{read[len(read)-1], d, actsOf(t)}), set(append(known, actsOf(t)...))
	})
	evidence := func(t *matcher.Turn, dialogue int) (options []loglinear.Option) {
		votes, total := map[string]float64{}, 1e-9
		for _, e := range where(examples, func(e example) bool { return e.dialogue != dialogue }) {
			logit := 6 * cosine(t.Meaning(), e.Meaning())
			for act, chance := range t.Acts {
				logit -= 3 * math.Abs(float64(chance-e.Acts[act]))
			}
			for _, act := range e.acts {
				votes[act] += math.Exp(logit)
			}
			total += math.Exp(logit)
		}
		for _, act := range known {
			name, slot, _ := strings.Cut(strings.TrimSuffix(act, ")"), "(")
			says := slot != "" && slices.ContainsFunc(t.Mentions, func(m *matcher.Mention) bool { return slotOf(support, m) == slot })
			asks := slices.ContainsFunc(t.Asks(), func(asked int) bool { return support.SlotName(asked) == slot })
			o := loglinear.Named(map[string]float64{"bias": 1, "vote": votes[act] / total})
			o.Add(float64(count(slot != "")), "slot", name)
			o.Add(float64(count(says)), "says", name)
			o.Add(float64(count(asks)), "asks", name)
			o.Add(nameShare(slot, phraseOf(t.Text)), "names", name)
			for own, chance := range t.Acts {
				o.Add(float64(chance), strconv.Itoa(own), name)
			}
			options = append(options, o)
		}
		return options
	}
	var choices []loglinear.Choice
	for _, e := range examples {
		for i, o := range evidence(e.Turn, e.dialogue) {
			choices = append(choices, loglinear.Only(count(slices.Contains(e.acts, known[i])), []loglinear.Option{nil, o}))
		}
	}
	ranker := loglinear.Fitting{Prior: loglinear.Weighing(map[string]float64{"bias": -3, "vote": 6}), Precision: 0.1, Rate: 1, Passes: 10}.Fit(choices)
	return tracking(support, func(state matcher.State) (string, error) {
		named, logits := []string{}, ranker.Scores(evidence(state.User, -1))
		for i, logit := range logits {
			if logit > 0 || logit == slices.Max(logits) { // every turn does something
				named = append(named, known[i])
			}
		}
		return encode(named), nil
	}), nil
}

// nextActionTask names what the system does next, given the dialogue and its look-ups.
var nextActionTask = general(Task{Name: "next-action", Draw: drawNextAction, Metrics: []Metric{WeightedF1(), Exact("accuracy", "accuracy")}})

// actionOf returns a turn's action: the corpus's own label, or else the names of its acts, as in INFORM+OFFER.
func actionOf(t episodes.Turn) string {
	var names []string
	for _, act := range notes(t).Acts {
		names = append(names, act.Intent)
	}
	return cmp.Or(notes(t).Action, strings.Join(set(names), "+"))
}

func drawNextAction(r Request) (Exam, error) {
	domains, err := r.labelled("acts or actions on the system's turns", noting(func(s episodes.Speaker, n *episodes.Notes) bool {
		return s == episodes.System && (n.Action != "" || len(n.Acts) > 0)
	}))
	if err != nil {
		return Exam{}, err
	}
	x, err := r.draw(domains, func(d episodes.Dialogue) (steps []step) {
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
	})
	if err != nil {
		return Exam{}, err
	}
	x.Blind, x.Rank, x.Baselines = true, x.answering(chooseAction), []Baseline{blindNearest()}
	x.Instruction = "Name the action of the next [system] turn." + asInTheExamples
	return x.Exam, nil
}

// chooseAction has the support turns vote for their actions, each by its chance of coming next.
func chooseAction(ctx context.Context, a *agent.Agent, annotated []episodes.Dialogue) (Answerer, error) {
	for i, d := range annotated {
		annotated[i] = corpus.Worded(d)
	}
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

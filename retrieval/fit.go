package retrieval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"metatrain/episodes"
)

// Lesson is a support set with further dialogues of its service, and things that users say to others.
type Lesson struct {
	Support, Queries []episodes.Dialogue
	OffTopic         []string
}

// Fitness is how a ranker does on lessons.
type Fitness struct {
	Turns     int
	Right     float64 // the share of the turns whose winner is right
	Reachable float64 // and where any proposal is
	AUC       float64 // of the confidence, for turns in scope against those that are not
	ECE       float64 // its calibration error, over ten bins
}

// FitRanker fits the ranker and its confidence to lessons, and tests them on others. It returns them
// in the form of the built-in ranker.json, whose "ranker" reply.features can also take.
func FitRanker(ctx context.Context, e Encoder, lessons, tests []Lesson) (file []byte, _ Fitness, err error) {
	learning, err := casesOf(ctx, e, lessons)
	if err != nil {
		return nil, Fitness{}, err
	}
	testing, err := casesOf(ctx, e, tests)
	if err != nil {
		return nil, Fitness{}, err
	}
	var choices, scopes, rights []choiceOf
	for _, c := range learning {
		choices = append(choices, c.choice())
	}
	f := fitted{Ranker: maximise(choices, priorWeights(), rankerPrior)}
	if len(f.Ranker) == 0 {
		return nil, Fitness{}, errors.New("the lessons have no turn with both a right and a wrong proposal")
	}
	for _, c := range learning {
		winner, right, err := c.play(ctx, f)
		if err != nil {
			return nil, Fitness{}, err
		}
		if !c.q.inScope() {
			scopes = append(scopes, yesOrNo(c.q.scopeSigns(), c.inScope))
		}
		if c.inScope {
			rights = append(rights, yesOrNo(rightSigns(winner), right))
		}
	}
	f.Scope, f.Right = maximise(scopes, nil, weakPrior), maximise(rights, nil, weakPrior)
	fitness, err := f.test(ctx, testing)
	if err != nil {
		return nil, fitness, err
	}
	file, err = json.MarshalIndent(f, "", "  ")
	return append(file, '\n'), fitness, err
}

// lessonCase is a query with the proposals that its guards have left, and which of them are right.
type lessonCase struct {
	q         *Query
	proposals []Proposal
	right     []bool
	inScope   bool
}

// offTopicEvery is how many of a lesson's later turns come to one that is out of scope.
const offTopicEvery = 8

func casesOf(ctx context.Context, e Encoder, lessons []Lesson) (cases []lessonCase, err error) {
	s, rng := Settings{Without: "exact"}.ForBot(), rand.New(rand.NewPCG(1, 1))
	for _, lesson := range lessons {
		x := Build(Parts{Encoder: e, Support: lesson.Support})
		var exams []exam
		for _, d := range lesson.Queries {
			exams = slices.AppendSeq(exams, examsOf(d, ToolsOf(lesson.Support)))
		}
		for _, e := range exams {
			n := len(e.History)
			// People stray most in their first turn.
			if len(lesson.OffTopic) > 0 && n > 0 && !slices.ContainsFunc(e.Lookups, func(l episodes.Lookup) bool { return l.Before == n }) && (n == 1 || rng.IntN(offTopicEvery) == 0) {
				e.History = append(slices.Clone(e.History[:n-1]), episodes.Turn{Speaker: episodes.User, Text: lesson.OffTopic[rng.IntN(len(lesson.OffTopic))]})
				exams = append(exams, exam{Request: e.Request})
			}
		}
		for _, e := range exams {
			q, err := x.query(ctx, e.Request, s, rng)
			if err != nil {
				return nil, err
			}
			proposals, kept, err := q.gather(ctx)
			if err != nil {
				return nil, err
			}
			c, judge := lessonCase{q: q, proposals: pick(proposals, kept), inScope: e.reply != "" || e.call != nil}, q.judge(e)
			for _, p := range c.proposals {
				c.right = append(c.right, judge(p))
			}
			if q.space.Err() != nil {
				return nil, q.space.Err()
			} else if len(kept) > 0 {
				cases = append(cases, c)
			}
		}
	}
	return cases, nil
}

// choiceOf is a choice among options, each with its inputs, of which some are right.
type choiceOf struct {
	inputs []map[string]float64
	right  []bool
}

func yesOrNo(inputs map[string]float64, yes bool) choiceOf {
	return choiceOf{[]map[string]float64{inputs, {}}, []bool{yes, !yes}}
}

func (c lessonCase) choice() (choice choiceOf) {
	columns := map[string][]float64{}
	for _, e := range evidences {
		columns[e.name] = e.measure(c.q, c.proposals)
	}
	for i, p := range c.proposals {
		if p.basis != nil {
			inputs := map[string]float64{}
			for name, column := range columns {
				inputs[name] = column[i]
			}
			choice.inputs, choice.right = append(choice.inputs, inputs), append(choice.right, c.right[i])
		}
	}
	return choice
}

// play returns the winner under a ranker, and whether it is right.
func (c lessonCase) play(ctx context.Context, f fitted) (*Proposal, bool, error) {
	var weights []string
	for name, weight := range f.Ranker {
		weights = append(weights, fmt.Sprint(name, "=", weight))
	}
	c.q.Settings.Features = strings.Join(weights, ",")
	_, winner, err := c.q.rank(ctx, c.proposals)
	for i := range c.proposals {
		if winner == &c.proposals[i] {
			return winner, c.right[i], c.q.space.Err()
		}
	}
	return nil, false, err
}

// The precisions of Gaussian priors. STAR's wizards follow a script whatever their users say, so
// with a weak prior the ranker would learn to listen little.
const (
	weakPrior   = 0.1
	rankerPrior = 100
)

func priorWeights() map[string]float64 {
	weights := map[string]float64{}
	for _, e := range evidences {
		weights[e.name] = e.prior
	}
	return weights
}

// maximise returns the weights of a softmax that make the right options likeliest, under a prior, by Adam.
func maximise(choices []choiceOf, prior map[string]float64, precision float64) map[string]float64 {
	choices = slices.DeleteFunc(choices, func(c choiceOf) bool { return !slices.Contains(c.right, true) || !slices.Contains(c.right, false) })
	if len(choices) == 0 {
		return nil
	}
	const steps, rate = 400, 0.2
	names := slices.Sorted(maps.Keys(choices[0].inputs[0]))
	rows := make([][][]float64, len(choices))
	for i, c := range choices {
		for _, inputs := range c.inputs {
			row := make([]float64, len(names))
			for k, name := range names {
				row[k] = inputs[name]
			}
			rows[i] = append(rows[i], row)
		}
	}
	w, mean, square := make([]float64, len(names)), make([]float64, len(names)), make([]float64, len(names))
	for step := range steps {
		gradient := make([]float64, len(w))
		for i, c := range choices {
			addGradient(gradient, w, rows[i], c.right)
		}
		for k, g := range gradient {
			g -= precision * (w[k] - prior[names[k]])
			mean[k], square[k] = 0.9*mean[k]+0.1*g, 0.99*square[k]+0.01*g*g
			w[k] += rate * (1 - float64(step)/steps) * mean[k] / (math.Sqrt(square[k]) + 1e-9)
		}
	}
	weights := map[string]float64{}
	for k, name := range names {
		weights[name] = math.Round(100*w[k]) / 100
	}
	return weights
}

// addGradient adds that of the log of the right options' total probability.
func addGradient(gradient, w []float64, rows [][]float64, right []bool) {
	logits, total := make([]float64, len(rows)), 0.0
	for i, row := range rows {
		for k, v := range row {
			logits[i] += w[k] * v
		}
	}
	shares := softmax(logits)
	for i, part := range shares {
		total += part * one(right[i])
	}
	for i, row := range rows {
		pull := shares[i] * (one(right[i])/max(total, 1e-30) - 1)
		for k, v := range row {
			gradient[k] += pull * v
		}
	}
}

func (f fitted) test(ctx context.Context, cases []lessonCase) (t Fitness, err error) {
	var in, out []float64
	var gaps [10]float64
	for _, c := range cases {
		winner, right, err := c.play(ctx, f)
		if err != nil {
			return t, err
		}
		confidence := c.q.confidence(winner, f)
		gaps[min(9, int(10*confidence))] += (confidence - one(right)) / float64(len(cases))
		if !c.inScope {
			out = append(out, confidence)
			continue
		}
		in, t.Right, t.Reachable = append(in, confidence), t.Right+one(right), t.Reachable+one(slices.Contains(c.right, true))
	}
	for _, a := range in {
		for _, b := range out {
			t.AUC += (one(a > b) + one(a == b)/2) / float64(len(in)*len(out))
		}
	}
	for _, gap := range gaps {
		t.ECE += math.Abs(gap)
	}
	t.Turns = len(in)
	t.Right, t.Reachable = t.Right/float64(max(1, t.Turns)), t.Reachable/float64(max(1, t.Turns))
	return t, nil
}

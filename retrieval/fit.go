package retrieval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"metatrain/episodes"
	"metatrain/internal/loglinear"
)

// Lesson is a support set with further dialogues of its service, and things that users say to others.
type Lesson struct {
	Support, Queries []episodes.Dialogue
	OffTopic         []string
	// Exchanges makes it a lesson for the ranker of reply.by_meaning, on the users' turns, and not for the bot's.
	Exchanges bool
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
	var choices, scopes, rights []loglinear.Choice
	for _, c := range learning {
		choices = append(choices, c.choice())
	}
	f := fitted{Ranker: fitWeights(choices, maps.Keys(priorWeights()), stepFitting())}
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
	f.Scope, f.Right = fitWeights(scopes, maps.Keys(builtIn.Scope), oddsFitting), fitWeights(rights, maps.Keys(builtIn.Right), oddsFitting)
	if choices, err = exchangeChoices(ctx, e, lessons); err != nil {
		return nil, Fitness{}, err
	}
	f.Exchanges = fitWeights(choices, maps.Keys(builtIn.Exchanges), exchangeFitting)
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
		if lesson.Exchanges {
			continue
		}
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

// exchangeChoices has one for every third of the users' later turns.
func exchangeChoices(ctx context.Context, e Encoder, lessons []Lesson) (choices []loglinear.Choice, err error) {
	for _, lesson := range lessons {
		if !lesson.Exchanges {
			continue
		}
		x, met := Build(Parts{Encoder: e, Support: lesson.Support}), 0
		es, err := x.exchanges(ctx, episodes.User)
		if err != nil {
			return nil, err
		}
		space := x.space(ctx)
		for _, d := range lesson.Queries {
			r := read(d.Turns, space)
			for i, turn := range d.Turns {
				if i >= 2 && turn.Speaker == episodes.User {
					if met++; met%3 == 0 {
						choices = append(choices, es.lesson(r.before(i, episodes.User), turn.Text, -1))
					}
				}
			}
		}
		if space.Err() != nil {
			return nil, space.Err()
		}
	}
	return choices, nil
}

func yesOrNo(inputs map[string]float64, yes bool) loglinear.Choice {
	return loglinear.Choice{Options: []loglinear.Option{loglinear.Named(inputs), nil}, Merits: []float64{one(yes), one(!yes)}}
}

func (c lessonCase) choice() (choice loglinear.Choice) {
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
			choice.Options, choice.Merits = append(choice.Options, loglinear.Named(inputs)), append(choice.Merits, one(c.right[i]))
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

var (
	oddsFitting     = loglinear.Fitting{Precision: 0.1, Rate: 2, Passes: 200}
	exchangeFitting = loglinear.Fitting{Precision: 0.3, Rate: 1, Passes: 6}
)

// stepFitting has a strong prior. STAR's wizards follow a script whatever their users say, so with a
// weak one the ranker would learn to listen little.
func stepFitting() loglinear.Fitting {
	return loglinear.Fitting{Prior: loglinear.Weighing(priorWeights()), Precision: 100, Rate: 2, Passes: 200}
}

func priorWeights() map[string]float64 {
	weights := map[string]float64{}
	for _, e := range evidences {
		weights[e.name] = e.prior
	}
	return weights
}

// fitWeights returns the weights of the named inputs, rounded, or nil if no choice teaches anything.
func fitWeights(choices []loglinear.Choice, names iter.Seq[string], f loglinear.Fitting) map[string]float64 {
	if !slices.ContainsFunc(choices, loglinear.Choice.Teaches) {
		return nil
	}
	ranker, weights := f.Fit(choices), map[string]float64{}
	for name := range names {
		weights[name] = math.Round(100*ranker.Weight(name)) / 100
	}
	return weights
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

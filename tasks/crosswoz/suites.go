package crosswoz

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/model/matcher"
	"metatrain/tasks"
)

// Tasks are the suites of eval.
var Tasks = []tasks.Task{
	suite{"nlu", episodes.Both, understanding}.task(actF1),
	suite{"dst", episodes.System, tracking}.task(jointAccuracy, jointAccuracyFromActs),
	suite{"policy", episodes.System, deciding}.task(actF1, delexicalisedF1),
	suite{"nlg", episodes.Both, generating}.task(valuesSaid),
	suite{"user", episodes.User, wanting}.task(actF1),
}

// suite is one of the benchmark's tasks.
type suite struct {
	name    string
	speaker episodes.Speaker // whose turns it asks about
	learn   func(context.Context, parts) (answerer, error)
}

// answerer gives the answer for a turn.
type answerer func(ctx context.Context, d episodes.Dialogue, turn int) (string, error)

func (s suite) task(metrics ...tasks.Metric) tasks.Task {
	return tasks.Task{
		Name: "crosswoz-" + s.name, Corpus: "crosswoz", Metrics: metrics, Prose: s.name == "nlg",
		Support: 10, Flags: []string{"support-split", "episodes"}, Draw: s.draw, Tune: func(s *agent.Settings, _ int) { Tune(s) },
	}
}

// Tune gives a model that names no sentence encoder the one whose built-in matcher reads Chinese.
func Tune(s *agent.Settings) { s.Reply.Encoder = cmp.Or(s.Reply.Encoder, matcher.Multilingual) }

func (s suite) draw(r tasks.Request) (tasks.Exam, error) {
	if r.Support == 0 {
		return tasks.Exam{}, errors.New("crosswoz-" + s.name + " is learned from its support set: give --support-size 1 or more; a size above the file's takes it all")
	}
	drawn, err := newDraw(r)
	if err != nil {
		return tasks.Exam{}, err
	}
	exam := tasks.Exam{Name: "crosswoz-" + s.name + "-" + drawn.name, Pooled: true, Baselines: []tasks.Baseline{tasks.Nearest()}}
	source := func(viewed episodes.Dialogue) episodes.Dialogue { return drawn.byID[viewed.ID] }
	exam.Rank = tasks.Learner(func(ctx context.Context, a *agent.Agent, support []episodes.Dialogue) (tasks.Answerer, error) {
		answer, err := s.learn(ctx, parts{a, drawn.db, list.Map(support, source)})
		return func(ctx context.Context, asked episodes.Dialogue) (string, error) {
			return answer(ctx, source(asked), turnsOf(source(asked), s.speaker)[len(asked.Turns)/2])
		}, err
	}).Ready
	exam.Dialogues = list.Map(slices.Concat(drawn.supports...), s.view)
	ids := list.Map(drawn.supports, func(support []episodes.Dialogue) []string {
		return list.Map(support, func(d episodes.Dialogue) string { return d.ID })
	})
	for i, d := range drawn.tests {
		if r.Limit > 0 && len(exam.Targets) >= r.Limit {
			break
		}
		viewed := []episodes.Dialogue{s.view(d)}
		exam.Dialogues, exam.Unseen = append(exam.Dialogues, viewed...), append(exam.Unseen, d)
		exam.Targets = append(exam.Targets, tasks.TargetsOf(viewed, ids[i%len(ids)])...)
	}
	return exam, nil
}

func turnsOf(d episodes.Dialogue, speaker episodes.Speaker) (turns []int) {
	for i, turn := range d.Turns {
		if speaker.Includes(turn.Speaker) {
			turns = append(turns, i)
		}
	}
	return turns
}

// view returns a dialogue as a result shows it: for each target, the newest input and the truth.
func (s suite) view(d episodes.Dialogue) episodes.Dialogue {
	viewed := episodes.Dialogue{ID: d.ID, Corpus: d.Corpus, Part: d.Part, Domain: goalType(d), Task: d.Kind}
	for _, i := range turnsOf(d, s.speaker) {
		input, truth := string(d.Goal), encode(quadsOf(asSet(d.Turns[i].Notes.Acts)))
		switch {
		case s.name == "nlu":
			input = d.Turns[i].Text
		case s.name == "nlg":
			input, truth = truth, d.Turns[i].Text
		case i > 0:
			input = d.Turns[i-1].Text
		}
		if s.name == "dst" {
			first := quadsOf(informsOf(stateIn(d.Turns[i].Notes.InitialState)))
			truth = encode(states{first, first})
		}
		viewed.Turns = append(viewed.Turns, episodes.Turn{Speaker: tasks.Input, Text: input}, episodes.Turn{Speaker: tasks.Target, Text: truth})
	}
	return viewed
}

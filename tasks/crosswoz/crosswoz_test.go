package crosswoz

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"metatrain/agent"
	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/list"
	"metatrain/tasks"
)

func requestFor(t *testing.T, dir string) tasks.Request {
	t.Helper()
	path, err := corpus.Find(dir, "crosswoz")
	if err != nil {
		t.Fatal(err)
	}
	all, err := corpus.LoadFrom(path, "crosswoz")
	if err != nil {
		t.Fatal(err)
	}
	return tasks.Request{Path: path, Dialogues: all, Split: episodes.Test, Support: 500}
}

func worldOf(t *testing.T, r tasks.Request, spoken bool) *World {
	t.Helper()
	w, err := NewWorld(r, spoken, 1)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func judge(t *testing.T, w *World, d episodes.Dialogue) Verdict {
	t.Helper()
	v, err := w.Judge(d)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// Untrained returns an agent whose matcher is random. It is set from outside, since package configs imports this one.
var Untrained func(*testing.T) *agent.Agent

// answers returns those of a task's exam, from the last target to the first, since a resumed evaluation may begin anywhere.
func answers(t *testing.T, a *agent.Agent, task tasks.Task, r tasks.Request) (all []tasks.Answered) {
	t.Helper()
	exam, err := task.Draw(r)
	if err != nil {
		t.Fatal(err)
	}
	support := list.Where(exam.Dialogues, func(d episodes.Dialogue) bool { return slices.Contains(exam.Targets[0].Support, d.ID) })
	if slices.ContainsFunc(support, func(d episodes.Dialogue) bool { return d.Part != "val" }) {
		t.Errorf("%s: the support is not from val", task.Name)
	}
	answer := exam.Rank(a, support)
	for _, target := range slices.Backward(exam.Targets) {
		d := exam.Dialogues[slices.IndexFunc(exam.Dialogues, func(d episodes.Dialogue) bool { return d.ID == target.Dialogue })]
		truth := d.Turns[target.Turn].Text
		d.Turns = d.Turns[:target.Turn]
		text, err := answer(t.Context(), d)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, tasks.Answered{Context: d.Turns, Truth: truth, Answer: text})
	}
	return all
}

// The test dialogues differ from the support in their values alone.
func TestEachTaskIsLearnedFromTheSupport(t *testing.T) {
	a, r := Untrained(t), requestFor(t, "testdata")
	for _, task := range Tasks {
		given := answers(t, a, task, r)
		truths := list.Map(given, func(x tasks.Answered) tasks.Answered { x.Answer = x.Truth; return x })
		for _, m := range task.Metrics {
			if m.Score(truths) != 100 || m.Score(given) < 75 {
				t.Errorf("%s, %s: the truth scores %v and the model %v", task.Name, m.Name, m.Score(truths), m.Score(given))
			}
		}
	}
}

func TestAnAnswerFromTextDependsOnNoLabelAndNoLaterTurn(t *testing.T) {
	a, r := Untrained(t), requestFor(t, "testdata")
	blind := r
	blind.Dialogues = list.Map(r.Dialogues, func(d episodes.Dialogue) episodes.Dialogue {
		if d.Part == "test" {
			d.Turns = list.Map(d.Turns[:len(d.Turns)-2], func(turn episodes.Turn) episodes.Turn {
				turn.Notes = &episodes.Notes{State: []byte("{}"), InitialState: []byte("{}")}
				return turn
			})
		}
		return d
	})
	for _, task := range Tasks[:2] {
		byContext := map[string]string{}
		for _, x := range slices.Concat(answers(t, a, task, r), answers(t, a, task, blind)) {
			inputs := fmt.Sprint(list.Map(list.Where(x.Context, func(turn episodes.Turn) bool { return turn.Speaker == tasks.Input }), func(turn episodes.Turn) string { return turn.Text }))
			fromText, _, _ := strings.Cut(x.Answer, "from_acts")
			if other, asked := byContext[inputs]; asked && other != fromText {
				t.Errorf("%s: after %s, %s became %s", task.Name, inputs, other, fromText)
			}
			byContext[inputs] = fromText
		}
	}
}

func TestGenerationSaysEachValueOnceAndNoneOfTheSupportSets(t *testing.T) {
	w := worldOf(t, requestFor(t, "testdata"), true)
	p := parts{db: w.db, support: w.supports[0]}
	unheard := []act{informing(hotel, name, "海棠客栈"), informing(hotel, nearby+attraction, "青石塔"), informing(attraction, phone, "无忧线")}
	text := newGenerator(p.ontology(), p.support).say(episodes.System, unheard)
	for _, a := range unheard {
		if strings.Count(text, a.Value) != 1 || strings.ContainsAny(text, "0123456789") {
			t.Errorf("%q should say %s once, and no value of the support set's", text, a.Value)
		}
	}
}

func TestMetricsOnAWorkedExample(t *testing.T) {
	offer := func(venues ...string) (acts []act) {
		for _, v := range venues {
			acts = append(acts, act{Intent: recommend, Domain: hotel, Slot: name, Value: v})
		}
		return acts
	}
	three, two := quadsOf(offer("甲", "乙", "丙")), quadsOf(offer("丁", "甲"))
	acts := []tasks.Answered{{Truth: encode(three), Answer: encode(two)}}
	tracked := []tasks.Answered{{Truth: encode(states{two, two}), Answer: encode(states{three, quadsOf(offer("甲", "丁"))})}}
	said := []tasks.Answered{{Context: []episodes.Turn{{Text: encode(three)}}, Truth: "甲或乙", Answer: "乙或丙"}}
	got := []float64{actF1.Score(acts), delexicalisedF1.Score(acts), jointAccuracy.Score(tracked), jointAccuracyFromActs.Score(tracked), valuesSaid.Score(said)}
	if want := []float64{40, 80, 0, 100, 50}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestJudge(t *testing.T) {
	w := worldOf(t, requestFor(t, "testdata"), false)
	d := w.byID["3"]
	if got := judge(t, w, d); got != (Verdict{"CM+T", true, true}) {
		t.Errorf("the whole dialogue: %+v", got)
	}
	for turn := range 10 { // each states or answers something
		cut := d
		if cut.Turns = slices.Delete(slices.Clone(d.Turns), turn, turn+1); judge(t, w, cut).Finished && turn != 2 && turn != 6 {
			t.Errorf("it is finished without turn %d", turn) // 2 and 6 only ask, and an answer counts unasked
		}
	}
	d.Goal = w.byID["1"].Goal
	if judge(t, w, d).Finished {
		t.Error("it finishes a goal with another dish and fee")
	}
	d = w.byID["3"]
	w.db.byName[restaurant]["松果面馆"]["推荐菜"], w.db.byName[restaurant]["稻香小厨(北店)"]["推荐菜"] = []string{"清蒸鱼"}, nil
	if got := judge(t, w, d); !got.Finished || got.Fulfilled {
		t.Errorf("when only another restaurant has the dish: %+v", got)
	}
}

func TestThePipelineFinishesGoalsLikeThoseOfItsSupport(t *testing.T) {
	for _, spoken := range []bool{false, true} {
		w := worldOf(t, requestFor(t, "testdata"), spoken)
		if err := w.Teach(t.Context(), Untrained(t), func(string) {}); err != nil {
			t.Fatal(err)
		}
		for number := 1; number <= 2; number++ {
			d, user, system := w.Conversation(number)
			sides := map[episodes.Speaker]Side{episodes.User: user, episodes.System: system}
			var ended error
			for speaker := episodes.User; ended == nil && len(d.Turns) <= 28; speaker = speaker.Other() {
				var turn episodes.Turn
				if turn, ended = sides[speaker](t.Context(), d.Turns); ended == nil {
					turn.Speaker = speaker
					d.Turns = append(d.Turns, turn)
				}
			}
			if v := judge(t, w, d); !v.Fulfilled || !errors.Is(ended, ErrDone) || strings.HasPrefix(d.Turns[0].Text, "[") == spoken {
				t.Errorf("spoken %v: %+v, %v, after %v", spoken, v, ended, d.Turns)
			}
		}
	}
}

// Task is the metatrain command line with one more task and its metric: to name what a dialogue is
// about from the user's first words, given a few labelled dialogues of its domain.
//
// In a copy of this folder:
//
//	go work init . PATH/TO/metatrain
//	go run . train --config tiny --set data.view=intent --speaker system
//	go run . eval --model checkpoints/tiny --suite intent
package main

import (
	"cmp"
	"context"
	"log"
	"os"
	"slices"
	"strings"

	"metatrain/agent"
	"metatrain/cli"
	"metatrain/episodes"
	"metatrain/eval"
	"metatrain/tasks"
)

// view makes each dialogue an input, the user's first turn, and a target, its task's name.
func view(r tasks.Request) (viewed []episodes.Dialogue, _ error) {
	for _, d := range r.Dialogues {
		if i := slices.IndexFunc(d.Turns, func(t episodes.Turn) bool { return t.Speaker == episodes.User }); i >= 0 {
			d.Turns = []episodes.Turn{{Speaker: tasks.Input, Text: d.Turns[i].Text}, {Speaker: tasks.Target, Text: d.Task}}
			d.Task = "" // so that a support set has all of a domain's labels
			viewed = append(viewed, d)
		}
	}
	return viewed, nil
}

func draw(r tasks.Request) (exam tasks.Exam, err error) {
	exam.Unseen = slices.DeleteFunc(r.Dialogues, func(d episodes.Dialogue) bool { return episodes.SplitOf(d) != r.Split })
	exam.Dialogues, _ = view(tasks.Request{Dialogues: exam.Unseen})
	exam.Targets, err = episodes.DrawSpec(exam.Dialogues, episodes.SpecConfig{Support: r.Support, Episodes: 4, Targets: 10, Speaker: tasks.Target})
	exam.Answer, exam.Baselines = answer, []tasks.Baseline{tasks.Nearest()}
	return exam, err
}

// answer gives the support set's label that the adapted model finds likeliest.
func answer(a *agent.Agent) tasks.Answerer {
	var labels []string
	for _, d := range a.Support() {
		labels = append(labels, d.Turns[1].Text)
	}
	return func(ctx context.Context, asked episodes.Dialogue) (string, error) {
		scores, err := a.Likelihoods(ctx, tasks.Target, asked.Turns, labels)
		if err != nil || len(scores) == 0 {
			return "", err
		}
		best := slices.MinFunc(scores, func(a, b agent.Likelihood) int { return cmp.Compare(a.Bits, b.Bits) })
		return labels[slices.Index(scores, best)], nil
	}
}

// labelF1 gives part of the credit for a label that shares some of its words with the true one.
var labelF1 = tasks.MicroF1("label_f1", "label F1", func(a tasks.Answered) (truth, answer []string) {
	return strings.Split(a.Truth, "_"), strings.Split(a.Answer, "_")
})

func init() {
	intent := tasks.Task{Name: "intent", Corpus: "demo", Support: 10, Draw: draw, Training: view, Metrics: []tasks.Metric{labelF1, {Name: "accuracy"}}}
	if err := eval.RegisterTask(intent); err != nil {
		log.Fatal(err)
	}
}

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

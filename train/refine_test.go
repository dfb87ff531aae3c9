package train

import (
	"testing"

	"metatrain/episodes"
	"metatrain/episodes/corpus"
	"metatrain/internal/hub/hubtest"
	"metatrain/model"
	"metatrain/model/matcher"
)

func TestRefineLearnsFromAMatchersPromptsAndMarksTheModel(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	orders, err := corpus.Read("../model/matcher/testdata/orders.jsonl", corpus.Options{})
	check(err)
	for _, d := range orders { // An untrained matcher takes every result for a failure.
		for _, l := range d.Lookups {
			d.Turns[l.Before] = episodes.Turn{Speaker: episodes.System, Text: "Sorry, we have none.", Notes: &episodes.Notes{Acts: []episodes.Act{{Intent: "NOTIFY_FAILURE"}}}}
		}
	}
	encoder, err := model.OpenEncoder(t.Context(), hubtest.DeepEncoder(t, "kite red code yes", 2, 32), model.Device{Threads: 1})
	check(err)
	retriever, err := matcher.New(encoder, 2, 1)
	check(err)
	m, err := model.New(model.Config{Layers: 1, Width: 16, Heads: 2, Context: 256, Vocabulary: 300}, orders, model.Device{Threads: 1}, 1)
	check(err)
	s := quickSchedule
	s.Learner, s.EpisodeSize = Refine, 3
	trainer, err := New(m, orders, nil, quickRecipe, s)
	check(err)
	if _, err := trainer.Step(); err == nil || Refines(m) {
		t.Error("it has trained with no matcher")
	}
	trainer.SetMatcher(retriever)
	var losses []float64
	for !trainer.Finished() {
		report, err := trainer.Step()
		if check(err); report.Tokens > 0 {
			losses = append(losses, report.LMLoss)
		}
	}
	if len(losses) < 2 || losses[len(losses)-1] >= losses[0] || !Refines(m) {
		t.Errorf("its losses are %v, and its record %s", losses, m.Learner())
	}
}

package eval

import (
	"slices"
	"strings"
	"testing"

	"metatrain/episodes"
	"metatrain/tasks"
)

func TestAMetricWithNothingToJudgeIsRefused(t *testing.T) {
	ds := madeUp(12, "a")
	for _, name := range []string{"joint_accuracy", "joint_accuracy_from_acts", "act_f1", "delexicalised_f1", "entity_f1", "values_said"} {
		w := newWitness()
		_, err := run(t.Context(), w, ds, drawn(t, ds), Options{Metrics: []string{name}})
		if wantError(t, err, name+` has nothing to judge in "a"`); *w.adaptations > 0 {
			t.Errorf("%s was refused only after the work", name)
		}
	}
	m := mustRun(t, newWitness(), ds, drawn(t, ds), Options{Metrics: []string{"exact_match", "bits_per_byte"}}).Metrics
	if _, scored := m.Overall["exact_match"]; !scored {
		t.Errorf("a metric that every answer fails is not scored: %v", m.Overall)
	}
}

func TestAnswersThatCannotHaveAMetric(t *testing.T) {
	ds, targets := madeUp(2, "a"), []episodes.Target{target("a0", 1, "a1")}
	answers := []Prediction{{Dialogue: "a0", Turn: 1, Response: "I am a0"}}
	_, err := Replies(ds, targets).ScorePredictions(t.Context(), answers, Options{Metrics: []string{"bits_per_byte"}})
	wantError(t, err, "bits_per_byte has nothing to judge")

	task := Test{&tasks.Task{Name: "made-up", Metrics: []tasks.Metric{{Name: "exact_match"}, {Name: "entity_f1"}}}, tasks.Exam{Dialogues: ds, Targets: targets}}
	result, err := task.ScorePredictions(t.Context(), answers, Options{})
	warned := slices.ContainsFunc(result.Metrics.Warnings, func(w string) bool { return strings.HasPrefix(w, "entity_f1 is left out") })
	if scores := result.Metrics.Overall; err != nil || !warned || len(scores) != 1 || scores["exact_match"].Value != 100 {
		t.Errorf("a task's own metrics: %v, %q, %v", scores, result.Metrics.Warnings, err)
	}
}

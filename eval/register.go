package eval

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"metatrain/internal/list"
	"metatrain/internal/registry"
	"metatrain/tasks"
	"metatrain/tasks/crosswoz"
	"metatrain/tasks/star"
)

var (
	knownMetrics = registry.Registry[Metric]{Kind: "metric"} // in the order of a table
	knownTasks   = registry.Registry[tasks.Task]{Kind: "task"}
)

func init() {
	for _, task := range slices.Concat(star.Tasks, crosswoz.Tasks, tasks.General) {
		_ = knownTasks.Add(task.Name, task)
		for _, m := range task.Metrics {
			_ = RegisterMetric(m) // which keeps the first of those that tasks share
		}
	}
	for _, m := range append(replyMetrics, cosine("minilm_cosine", "MiniLM cosine"), cosine("multilingual_cosine", "multilingual cosine")) {
		_ = knownMetrics.Add(m.Name, m)
	}
}

// RegisterMetric adds a choice to Options.Metrics, and so to eval's --metrics and to a sweep's tests.
// It gets intervals, paired gains and a place in every table like any other.
func RegisterMetric(m tasks.Metric) error {
	if m.Measure == nil {
		return fmt.Errorf("the metric %.60q has no Measure", m.Name)
	}
	added := Metric{Name: m.Name, Label: cmp.Or(m.Label, m.Name), ceiling: 100, measure: func(all []segment) (s statistics) {
		answers := make([]tasks.Answered, len(all))
		for i, s := range all {
			answers[i] = tasks.Answered{Context: s.context, Truth: s.truth, Answer: s.Text, Counts: s.Counts}
		}
		if slices.ContainsFunc(answers, func(a tasks.Answered) bool { _, judged := a.Counts[m.Name]; return judged }) {
			s.rows, s.score = tasks.Judged(m.Name, m.Label).Measure(answers)
		} else if !m.NeedsTruth || tellsTruthFromNothing(m, answers) {
			s.rows, s.score = m.Measure(answers)
		}
		return s
	}}
	if m.Unbounded {
		added.floor, added.ceiling = math.Inf(-1), math.Inf(1)
	}
	return knownMetrics.Add(m.Name, added)
}

// tellsTruthFromNothing reports whether the true answers get another score than empty ones.
func tellsTruthFromNothing(m tasks.Metric, answers []tasks.Answered) bool {
	right, empty := slices.Clone(answers), slices.Clone(answers)
	for i, a := range answers {
		right[i].Answer, empty[i].Answer = a.Truth, ""
	}
	return m.Score(right) != m.Score(empty)
}

// RegisterTask adds a choice to eval's --suite and, if it has Training, to data.view. It registers the
// task's metrics too. One that is known already is given by its Name alone.
func RegisterTask(task tasks.Task) error {
	switch _, unknown := knownTasks.Get(task.Name); {
	case unknown == nil || slices.Contains(Suites(), task.Name) || strings.HasPrefix(task.Name, officialPrefix):
		return fmt.Errorf("there is already a task or a suite named %q: choose another name", task.Name)
	case task.Draw == nil || len(task.Metrics) == 0 && !task.Prose:
		return fmt.Errorf("the task %.60q needs a Draw and a metric", task.Name)
	}
	for _, m := range task.Metrics {
		err := CheckMetrics([]string{m.Name})
		if m.Measure != nil {
			err = RegisterMetric(m)
		}
		if err != nil {
			return fmt.Errorf("the task %s: %w", task.Name, err)
		}
	}
	return knownTasks.Add(task.Name, task)
}

// Tasks lists the benchmark tasks, the registered ones last.
func Tasks() []tasks.Task { return knownTasks.All() }

// CheckMetrics returns an error that names a metric which there is not.
func CheckMetrics(names []string) error {
	for _, name := range names {
		if _, err := knownMetrics.Get(name); err != nil {
			return err
		}
	}
	return nil
}

// AllMetrics lists the metrics in the order in which tables show them.
func AllMetrics() []Metric { return knownMetrics.All() }

func metricsNamed(names ...string) []Metric {
	return list.Where(AllMetrics(), func(m Metric) bool { return slices.Contains(names, m.Name) })
}

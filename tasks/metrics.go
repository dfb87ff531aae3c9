package tasks

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"metatrain/episodes"
	"metatrain/internal/list"
	"metatrain/internal/text"
)

// Answered is a target with one system's answer. It holds only what targets.jsonl keeps, so that a
// saved result can be scored again.
type Answered struct {
	Context       []episodes.Turn // without notes
	Truth, Answer string
	Counts        Counts // from the exam's Judge, if it has one
}

// Counts are an answer's part and whole in each metric that applies to it, by the metric's name. A name
// such as span_f1/city counts towards that metric for one slot.
type Counts map[string][2]float64

func (c Counts) share(name string, holds bool) Counts {
	c[name] = [2]float64{one(holds), 1}
	return c
}

// Judged is the metric that sums the answers' Counts. It gives no score where none has any.
func Judged(name, label string) Metric {
	return Metric{Name: name, Label: label, Measure: func(answers []Answered) (rows [][]float64, _ func([]float64) float64) {
		if slices.ContainsFunc(answers, func(a Answered) bool { return a.Counts[name][1] > 0 }) {
			rows = list.Map(answers, func(a Answered) []float64 { return []float64{a.Counts[name][0], a.Counts[name][1]} })
		}
		return rows, percent
	}}
}

// Metric is a score from 0 to 100, taken apart so that it can be resampled.
type Metric struct {
	Name, Label string // its key in metrics.json, and its heading in a table; a name means the same in every task
	// Measure returns a row of numbers for each answer, and the function that turns a sum of rows
	// into the score.
	Measure   func([]Answered) (rows [][]float64, score func(sum []float64) float64)
	Unbounded bool // the score may lie outside 0 to 100
	// NeedsTruth says that the score compares answers with the truth. Where the truth itself scores
	// as empty answers do, there is then nothing to judge, and no score is given.
	NeedsTruth bool
}

// Agreement is the metric that sums, over the answers, a part that agrees with the truth and a whole.
func Agreement(name, label string, count func(Answered) (part, whole int)) Metric {
	return Metric{Name: name, Label: label, NeedsTruth: true, Measure: func(answers []Answered) ([][]float64, func([]float64) float64) {
		return list.Map(answers, func(a Answered) []float64 {
			part, whole := count(a)
			return []float64{float64(part), float64(whole)}
		}), percent
	}}
}

// Mean is the metric that averages any score of an answer.
func Mean(name, label string, score func(Answered) float64) Metric {
	return Metric{Name: name, Label: label, Unbounded: true, Measure: func(answers []Answered) ([][]float64, func([]float64) float64) {
		rows := list.Map(answers, func(a Answered) []float64 { return []float64{score(a), 1} })
		return rows, func(sum []float64) float64 { return sum[0] / sum[1] }
	}}
}

// Exact is the share of answers that equal the truth.
func Exact(name, label string) Metric {
	return Agreement(name, label, func(a Answered) (int, int) { return int(one(a.Answer == a.Truth)), 1 })
}

// MicroF1 is the F1 of the items of all answers together. Within one answer, an item counts once.
func MicroF1(name, label string, items func(Answered) (truth, answer []string)) Metric {
	return Agreement(name, label, func(a Answered) (int, int) {
		counts := f1Counts(items(a))
		return int(counts[0]), int(counts[1])
	})
}

// f1Counts returns twice the items that two sets share, and the sum of their sizes.
func f1Counts(truth, answer []string) [2]float64 {
	all := len(list.Set(truth)) + len(list.Set(answer))
	return [2]float64{float64(2 * (all - len(list.Set(slices.Concat(truth, answer))))), float64(all)}
}

// WeightedF1 takes each answer as a class, and weighs each class's F1 by how often it is the truth.
func WeightedF1() Metric {
	return Metric{Name: "weighted_f1", Label: "weighted F1", NeedsTruth: true, Measure: func(answers []Answered) ([][]float64, func([]float64) float64) {
		classes := list.Set(list.Map(answers, func(a Answered) string { return a.Truth })) // any other has no weight
		return meanOverClasses(answers, classes, func(a Answered, class string) classCounts {
			truth, given := one(a.Truth == class), one(a.Answer == class)
			return classCounts{2 * truth * given, truth + given, truth}
		}, func(sum classCounts) float64 { return sum[2] })
	}}
}

// classCounts are a part and a whole in one class, and what else its weight may need.
type classCounts [3]float64

// meanOverClasses measures the weighted mean of the classes' percentages.
func meanOverClasses(answers []Answered, classes []string, count func(Answered, string) classCounts, weight func(sum classCounts) float64) ([][]float64, func([]float64) float64) {
	rows := make([][]float64, len(answers))
	for i, a := range answers {
		rows[i] = make([]float64, 0, len(classes)*len(classCounts{}))
		for _, class := range classes {
			counts := count(a, class)
			rows[i] = append(rows[i], counts[:]...)
		}
	}
	return rows, func(sum []float64) float64 {
		var weighted, total float64
		for class := range slices.Chunk(sum, len(classCounts{})) {
			weighted, total = weighted+weight(classCounts(class))*percent(class), total+weight(classCounts(class))
		}
		return weighted / max(total, 1)
	}
}

// Score returns the metric's value on some answers, of which there must be one at least.
func (m Metric) Score(answers []Answered) float64 {
	rows, score := m.Measure(answers)
	sum := make([]float64, len(rows[0]))
	for _, row := range rows {
		floats.Add(sum, row)
	}
	return score(sum)
}

// percent takes a part and a whole.
func percent(sum []float64) float64 {
	if sum[1] == 0 {
		return 0
	}
	return 100 * sum[0] / sum[1]
}

func one(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// encode returns JSON of strings, which cannot fail.
func encode(v any) string {
	line, _ := text.JSON(v)
	return string(line)
}

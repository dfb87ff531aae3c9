package eval

import (
	"encoding/json"
	"fmt"
	"slices"

	"metatrain/episodes"
)

// Nest keeps limit of the targets, or all if that is 0: see subsample. It returns them once for each support
// size, with each support set cut to its first dialogues. So every size is asked the same turns, and a
// smaller support set is part of each larger one. With no size, the support sets stay whole.
func (t Test) Nest(limit int, sizes ...int) (nested []Test, _ error) {
	e, err := newTargetList(t.Dialogues, t.Targets, t.KeepTwins)
	if err != nil {
		return nil, err
	}
	all, largest := t.Targets, 0
	t.Targets = nil
	for _, i := range subsample(e.records, limit) {
		t.Targets, largest = append(t.Targets, all[i]), max(largest, len(all[i].Support))
	}
	if len(sizes) == 0 {
		return []Test{t}, nil
	}
	for _, size := range sizes {
		if size < 0 || size > largest {
			return nil, fmt.Errorf("the support sets have up to %s, so none has %d: choose a support size from 0 to %d", plural(largest, "dialogue"), size, largest)
		}
		cut := t
		cut.Targets = slices.Clone(t.Targets)
		for i, target := range cut.Targets {
			cut.Targets[i].Support = target.Support[:min(size, len(target.Support))]
		}
		if slices.ContainsFunc(all, func(t episodes.Target) bool { return len(t.Support) > size }) {
			cut.Name += fmt.Sprintf(", k=%d", size)
		}
		nested = append(nested, cut)
	}
	return nested, nil
}

// Curve is the scores of one model on the same turns, at rising support sizes.
type Curve []Metrics

// MarshalJSON encodes the curve as curve.json holds it.
func (c Curve) MarshalJSON() ([]byte, error) {
	type point struct {
		SupportSize int `json:"support_size"`
		Metrics
	}
	points := make([]point, len(c))
	for i, m := range c {
		points[i] = point{m.TestSet.SupportSize, m}
	}
	return json.Marshal(map[string]any{"format_version": formatVersion, "curve": points})
}

// CurveOf returns the scores of an evaluation at several support sizes.
func CurveOf(results []Result) (curve Curve) {
	for _, r := range results {
		curve = append(curve, r.Metrics)
	}
	return curve
}

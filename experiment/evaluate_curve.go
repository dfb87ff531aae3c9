package experiment

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"metatrain/episodes"
	"metatrain/eval"
	"metatrain/internal/output"
)

// nest returns the test set at each support size. One size of a test set that was drawn for it needs no cutting.
func (t TestSet) nest(set testSet) ([]testSet, error) {
	if set.limit = t.Limit; len(t.SupportSizes) == 0 || len(t.SupportSizes) == 1 && !t.fixed() {
		return []testSet{set}, nil
	}
	nested, err := eval.Nest(set.dialogues, set.targets, t.SupportSizes, t.Limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", set.name, err)
	}
	sets := make([]testSet, len(nested))
	for i, size := range t.SupportSizes {
		sets[i] = testSet{name: set.name, dialogues: set.dialogues, targets: nested[i], files: set.files}
		if slices.ContainsFunc(set.targets, func(t episodes.Target) bool { return len(t.Support) > size }) {
			sets[i].name += fmt.Sprintf(", k=%d", size)
		}
	}
	return sets, nil
}

// runAll evaluates at each support size. The journals stay until the last is done, so that a curve
// which resumes can tell that its finished sizes are of the same model.
func (j *evalJob) runAll(ctx context.Context, sets []testSet) (results []eval.Result, _ error) {
	var earlier []eval.Record
	for i, dir := range j.folders() {
		if len(sets) > 1 {
			j.runner.notef("support size %d (%d of %d)", j.SupportSizes[i], i+1, len(sets))
		}
		result, err := j.runOne(ctx, sets[i], dir, earlier)
		results, earlier = append(results, result), result.Records
		if err != nil && (result.Records == nil || len(results) < len(sets)) {
			return nil, err
		} else if err != nil {
			return results, err
		}
	}
	if len(sets) > 1 && j.saves() {
		var data bytes.Buffer
		if err := Curve(results).WriteJSON(&data); err != nil {
			return results, err
		}
		if err := output.WriteFile(filepath.Join(j.Out, curveFile), data.Bytes()); err != nil {
			return results, err
		}
	}
	return results, j.removeJournals()
}

// Curve returns the scores of an evaluation at several support sizes.
func Curve(results []eval.Result) (curve eval.Curve) {
	for _, r := range results {
		curve = append(curve, r.Metrics)
	}
	return curve
}

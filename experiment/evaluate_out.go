package experiment

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"metatrain/eval"
	"metatrain/experiment/internal/track"
	"metatrain/internal/checkpoint"
	"metatrain/internal/output"
)

const (
	journalFile = "journal.jsonl" // in the folder of an unfinished evaluation: its answers so far
	curveFile   = "curve.json"    // the scores at every support size; each size's result is in a folder beside it
)

// folders returns where the result of each support size goes.
func (e Evaluation) folders() []string {
	if len(e.SupportSizes) < 2 {
		return []string{e.Out}
	}
	folders := make([]string, len(e.SupportSizes))
	for i, size := range e.SupportSizes {
		if e.Out != "" {
			folders[i] = filepath.Join(e.Out, fmt.Sprint("k", size))
		}
	}
	return folders
}

// checkOut comes before the work, which may take an hour.
func (j *evalJob) checkOut() error {
	switch replaces := func(input string) bool { return output.Same(j.Out, input) }; {
	case !j.saves():
		return nil
	case replaces(j.Predictions):
		return invalidf("--out would replace the submission in %s: name another folder", j.Out)
	case slices.ContainsFunc(j.Folds, replaces):
		return invalidf("--out would replace the fold in %s: name another folder", j.Out)
	case j.leavesStaleScores():
		return fmt.Errorf("%s holds an evaluation at other support sizes, part of which would outlast --overwrite: choose another --out, or remove that folder", j.Out)
	}
	for _, dir := range append(j.folders(), j.Out) {
		if r, err := track.Open(dir); err == nil && r.Kind != "eval" || checkpoint.Exists(dir) {
			return fmt.Errorf("%s holds a model or its run: give --out a folder of its own", dir)
		}
		// A result beside a journal is one that the unfinished evaluation wrote, or was told to replace.
		unfinished := isFile(filepath.Join(dir, journalFile))
		finished := eval.Exists(dir) && !unfinished || isFile(filepath.Join(dir, curveFile))
		if finished && !j.Overwrite {
			return fmt.Errorf("%s already holds a result: choose another --out, or pass --overwrite", dir)
		}
		// A call that runs a model checks the journal as it resumes. These never open it.
		if unfinished && !j.Overwrite && (j.Predictions+j.Against.Address != "" || len(j.Folds) > 0) {
			return fmt.Errorf("%s holds an unfinished evaluation: choose another --out, or pass --overwrite", dir)
		}
	}
	return nil
}

// leavesStaleScores reports whether Out holds scores that this call would not replace, and that
// would then pass for its own: a curve's beside one size's, or the reverse, or a size that a curve drops.
func (e Evaluation) leavesStaleScores() bool {
	holdsCurve := isFile(filepath.Join(e.Out, curveFile))
	if len(e.SupportSizes) < 2 {
		return holdsCurve
	}
	if eval.Exists(e.Out) {
		return true
	}
	sizes, _ := fs.Glob(os.DirFS(e.Out), "k[0-9]*") // fails on a malformed pattern only
	return holdsCurve && slices.ContainsFunc(sizes, func(name string) bool {
		dir := filepath.Join(e.Out, name)
		return eval.Exists(dir) && !slices.Contains(e.folders(), dir)
	})
}

func (j *evalJob) removeJournals() error {
	if !j.saves() {
		return nil
	}
	for _, dir := range j.folders() {
		if err := os.Remove(filepath.Join(dir, journalFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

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
func (e Evaluation) checkOut() error {
	switch replaces := func(input string) bool { return output.Same(e.Out, input) }; {
	case e.Out == "":
		return nil
	case replaces(e.Predictions):
		return invalidf("--out would replace the submission in %s: name another folder", e.Out)
	case slices.ContainsFunc(e.Folds, replaces):
		return invalidf("--out would replace the fold in %s: name another folder", e.Out)
	case e.leavesStaleScores():
		return fmt.Errorf("%s holds an evaluation at other support sizes, part of which would outlast --overwrite: choose another --out, or remove that folder", e.Out)
	}
	for _, dir := range append(e.folders(), e.Out) {
		if r, err := track.Open(dir); err == nil && r.Kind != "eval" || checkpoint.Exists(dir) {
			return fmt.Errorf("%s holds a model or its run: give --out a folder of its own", dir)
		}
		// A result beside a journal is one that the unfinished evaluation wrote, or was told to replace.
		unfinished := isFile(filepath.Join(dir, journalFile))
		finished := eval.Exists(dir) && !unfinished || isFile(filepath.Join(dir, curveFile))
		if finished && !e.Overwrite {
			return fmt.Errorf("%s already holds a result: choose another --out, or pass --overwrite", dir)
		}
		// A call that runs a model checks the journal as it resumes. These never open it.
		if unfinished && !e.Overwrite && (e.Predictions+e.Against.Address != "" || len(e.Folds) > 0) {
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

// saveResult saves a result in a run's folder and gives its scores to the trackers. A private one
// may quote a user's own dialogues.
func saveResult(run *track.Run, result eval.Result, private bool) error {
	m, values := result.Metrics, map[string]float64{}
	add := func(prefix string, scores eval.Scores) {
		for name, e := range scores {
			values[prefix+name] = e.Value
		}
	}
	add("eval/", m.Overall)
	for domain, scores := range m.Domains {
		add("eval/domains/"+domain+"/", scores)
	}
	for system, baseline := range m.Baselines {
		add("eval/"+system+"/", baseline.Overall)
	}
	for facet, groups := range m.Breakdown {
		for name, group := range groups {
			add(fmt.Sprintf("eval/breakdown/%s/%s/", facet, name), group.Overall)
		}
	}
	run.Log(0, values)
	if err := result.Write(run.Dir); err != nil {
		return err
	}
	var holds []track.Content
	if private {
		holds = append(holds, track.Dialogues)
	}
	run.Artifact("metrics.json", filepath.Join(run.Dir, "metrics.json"))
	run.Artifact("targets.jsonl", filepath.Join(run.Dir, "targets.jsonl"), holds...)
	return nil
}

// conclude writes a curve, and removes the journals. They stay until the last size is done, so that a
// curve which resumes can tell that its finished sizes are of the same model.
func (e Evaluation) conclude(results []eval.Result) error {
	if len(results) > 1 {
		if err := output.WriteJSON(filepath.Join(e.Out, curveFile), eval.Curve(results)); err != nil {
			return err
		}
	}
	for _, dir := range e.folders() {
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

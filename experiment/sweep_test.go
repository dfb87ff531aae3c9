package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"metatrain/eval"
	"metatrain/internal/output"
	"metatrain/train"
)

const example = `config: tiny
set: {train.steps: 5, adapt.frozen: [wte, wpe]}
seeds: [1, 2]
grid: {train.rate: [0.1, 0.2], model.layers: [1]}
variants:
  - {name: long/run, set: {train.steps: 9}, seeds: 7, tune: {}}
tune: {adapt.rate: [0.3, 0.01, 100]}
validation: {suite: demo, split: validation}
tests:
  pure: {suite: demo, set: [reply.samples=2]}
`

// load reads the example, with some of its text replaced, for a sweep in dir.
func load(t *testing.T, dir string, replacements ...string) (Sweep, error) {
	t.Helper()
	path := filepath.Join(dir, "sweep.yaml")
	if err := os.WriteFile(path, []byte(strings.NewReplacer(replacements...).Replace(example)), 0o666); err != nil {
		t.Fatal(err)
	}
	return LoadSweep(path, dir)
}

func firstCell(t *testing.T, dir string, replacements ...string) Cell {
	t.Helper()
	s, err := load(t, dir, replacements...)
	if err != nil {
		t.Fatal(err)
	}
	return s.Cells[0]
}

func TestCells(t *testing.T) {
	dir := t.TempDir()
	s, err := load(t, dir)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range s.Cells {
		folder, _ := filepath.Rel(dir, c.Dir)
		got = append(got, fmt.Sprintln(c.index, filepath.ToSlash(folder), c.config.Seed, c.config.Train.Steps, c.config.Adapt.Frozen, len(c.stages())))
	}
	want := `0 model.layers=1_train.rate=0.1/seed-1 1 5 [wte wpe] 5
1 model.layers=1_train.rate=0.1/seed-2 2 5 [wte wpe] 5
2 model.layers=1_train.rate=0.2/seed-1 1 5 [wte wpe] 5
3 model.layers=1_train.rate=0.2/seed-2 2 5 [wte wpe] 5
4 long_run/seed-7 7 9 [wte wpe] 3
`
	if got := strings.Join(got, ""); got != want {
		t.Errorf("the cells are\n%s", got)
	}
}

func TestFaultyFilesAreRefused(t *testing.T) {
	for said, change := range map[string][]string{
		"sweep.yaml:3: unknown key \"seed\"": {"seeds: [1, 2]", "seed: 1"},
		"nearest known key is train.steps":   {"train.steps: 9", "train.stepz: 9"},
		"for an evaluation: unknown key":     {"tune: {adapt.rate", "tune: {train.rate"},
		"reply.samples is":                   {"reply.samples=2", "reply.samples=-2"},
		"which reply.samples does not move":  {"tune: {adapt.rate", "tune: {reply.samples"},
		"share the folder":                   {"[1, 2]", "[1, 1]"},
		"train.rate has no values":           {"[0.1, 0.2]", "[]"},
		"list it under seeds":                {"train.steps: 5", "seed: 5"},
		"config is missing":                  {"config: tiny", ""},
		"variants.0 has no name":             {"name: long/run, ", ""},
		"tune needs a test set":              {"validation: {", "# {"},
		"not be chosen on test domains":      {"split: validation", "limit: 9"},
		"sweep.go is also in the test pure":  {"suite: demo, split: validation", "spec: sweep.go", "suite: demo", "spec: sweep.go"},
		"tests.pure: out is for the sweep":   {"pure: {", "pure: {out: x, "},
		"give each size a test of its own":   {"pure: {", "pure: {support-size: [1, 2], "},
		"there is nothing to evaluate on":    {"  pure:", "#"},
	} {
		if _, err := load(t, t.TempDir(), change...); err == nil || !strings.Contains(err.Error(), said) || strings.Contains(err.Error(), "\n") {
			t.Errorf("with %q the error is %v, want one line with %q", change, err, said)
		}
	}
}

func TestATestFileIsKnownUnderAnotherName(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, cmp.Or(os.WriteFile("a", nil, 0o666), os.WriteFile("b", nil, 0o666)))
	const file, again = "sweep.yaml", "./sweep.yaml" // any file that exists will do
	for flags, refused := range map[[2]string]bool{
		{"spec: " + file, "spec: " + again}:                                        true,
		{"dialogues: " + file, "dialogues: " + again}:                              true,
		{"dialogues: " + file, "spec: a, dialogues: " + again}:                     true,
		{"domains: a, dialogues: " + file, "domains: [b, a], dialogues: " + again}: true,
		{"domains: a, dialogues: " + file, "domains: b, dialogues: " + again}:      false,
		{"spec: a, dialogues: " + file, "spec: b, dialogues: " + again}:            false,
	} {
		if _, err := load(t, ".", "suite: demo, split: validation", flags[0], "suite: demo", flags[1]); (err != nil) != refused {
			t.Errorf("tuning with %q and testing with %q: %v", flags[0], flags[1], err)
		}
	}
}

// standIn plays train and eval. Bits a byte are the adaptation's rate, which diverges at 100.
type standIn struct {
	calls  []string
	failAt string
}

func (s *standIn) call(job stage) error {
	s.calls = append(s.calls, job.title)
	var rate float64
	for _, assignment := range job.flags["set"] {
		_, _ = fmt.Sscanf(assignment, "adapt.rate=%g", &rate) // most are of other keys
	}
	switch {
	case job.title == s.failAt:
		return errors.New("the disk is full")
	case rate == 100:
		return train.ErrDiverged
	}
	return eval.Result{Metrics: eval.Metrics{FormatVersion: 1, Overall: eval.Scores{"bits_per_byte": {Value: rate}}}}.Write(job.dir)
}

func (s *standIn) expect(t *testing.T, c Cell, state string, calls ...string) {
	t.Helper()
	s.calls = nil
	err := c.run(s.call)
	if got, _ := c.State(); got != state || !slices.Equal(s.calls, calls) {
		t.Errorf("after %q the cell is %q (error %v), want %q after %q", s.calls, got, err, state, calls)
	}
}

func TestCellTunesResumesAndSkips(t *testing.T) {
	dir, verbs := t.TempDir(), &standIn{failAt: "trying adapt.rate=0.01"}
	c := firstCell(t, dir)
	verbs.expect(t, c, "started", "training", "trying adapt.rate=0.3", "trying adapt.rate=0.01")
	verbs.failAt = ""
	verbs.expect(t, c, "finished", "trying adapt.rate=0.01", "trying adapt.rate=100", "test pure")
	verbs.expect(t, c, "finished")
	if m, err := eval.ReadMetrics(filepath.Join(c.Dir, "tests", "pure")); err != nil || m.Overall["bits_per_byte"].Value != 0.01 {
		t.Errorf("the test ran with the rate %v (error %v), and not the best", m.Overall, err)
	}
	verbs.expect(t, firstCell(t, dir, "100]", "100, 0.5]", "tests:", "tests:\n  more: {cross: true}"), "finished", "trying adapt.rate=0.5", "test more")
}

func TestChangedCellIsRefused(t *testing.T) {
	dir, verbs := t.TempDir(), new(standIn)
	if err := firstCell(t, dir).run(verbs.call); err != nil {
		t.Fatal(err)
	}
	for said, change := range map[string][]string{
		"seed-1 was run with other settings (train.steps: 5 -> 6)": {"train.steps: 5", "train.steps: 6"},
		"data.corpora.star: (unset) -> 1":                          {"train.steps: 5", "train.steps: 5, data.corpora.star: 1"},
		"--limit=3":                                                {"split: validation", "split: validation, limit: 3"},
		"pure was run with other settings":                         {"0.01, ", ""},
	} {
		verbs.calls = nil
		if err := firstCell(t, dir, change...).run(verbs.call); !errors.Is(err, errChanged) || !strings.Contains(err.Error(), said) || len(verbs.calls) > 0 {
			t.Errorf("with %q: the calls %q and the error %v, want %q", change, verbs.calls, err, said)
		}
	}
}

func TestAStampMayHoldASettingThatIsGone(t *testing.T) {
	c := firstCell(t, t.TempDir())
	was := stamp{Format: 1, Settings: c.identity(c.training())}
	was.Settings["reply.improvise"] = "false"
	if changes := c.changes(was, c.identity(c.training())); changes != "" {
		t.Errorf("got %s", changes)
	}
}

func TestOneProcessRunsACell(t *testing.T) {
	c := firstCell(t, t.TempDir())
	if err := c.run(func(stage) error { return c.run(new(standIn).call) }); !errors.Is(err, output.ErrBusy) {
		t.Errorf("a second run of a running cell returned %v", err)
	}
}

func TestCompareGroupsSeedsAsTheirSweepDoes(t *testing.T) {
	run, out := micro(t), t.TempDir()
	config, err := yaml.Marshal(run.Config)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(out, "micro.yaml"), config, 0o666))
	// Each seed is given one setting to choose, so that they choose differently.
	var sweep Sweep
	for seed, rate := range []string{"0.1", "0.2"} {
		file := filepath.Join(out, "sweep.yaml")
		must(t, os.WriteFile(file, fmt.Appendf(nil, `config: %q
seeds: [%d]
tune: {adapt.rate: %s}
validation: {suite: demo, split: validation, episodes: 1, targets: 1, support-size: 1}
tests: {own: {dialogues: %q, limit: 1, support-size: 1, bits-only: true}}
`, filepath.Join(out, "micro.yaml"), seed, rate, run.Config.Data.Dialogues[0]), 0o666))
		sweep, err = LoadSweep(file, out)
		must(t, err)
		must(t, quiet.Sweep(t.Context(), sweep))
	}
	dirs, _ := filepath.Glob(filepath.Join(out, "model", "seed-*", "tests", "own"))
	compared, err := Compare(dirs)
	must(t, err)
	if systems := compared[0].Systems; len(dirs) != 2 || len(systems) != 1 || !reflect.DeepEqual(systems[0].Runs, dirs) {
		t.Errorf("two seeds of one system compare as %+v", systems)
	}
}

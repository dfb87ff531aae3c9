package experiment

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"go.yaml.in/yaml/v4"
)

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

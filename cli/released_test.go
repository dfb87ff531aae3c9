package cli

import (
	"archive/zip"
	"os"
	"strings"
	"testing"
)

// testdata/sweep-2be4eb0.zip is a sweep as that release left it, less its reports: one cell is finished, and
// Ctrl-C stopped the other's training at step 104 of 120. Never write it again.
func TestASweepOfTheLastReleaseGoesOn(t *testing.T) {
	archive, err := zip.OpenReader("testdata/sweep-2be4eb0.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", archive); err != nil {
		t.Fatal(err)
	}
	const model, result = "cells/model/seed-1/model", "cells/model/seed-1/tests/quick"
	stored := fileText(t, result, "metrics.json")

	_, log, status := callVerb(t, "", "sweep", "study.yaml", "--out", "cells")
	if status != 0 || strings.Contains(log, "seed 1") || !strings.Contains(log, "from step 104 to 120") || fileText(t, result, "metrics.json") != stored {
		t.Fatalf("want the first cell kept and the second resumed, and got exit %d with %s", status, log)
	}
	if systems := compared(t, "compare", result, "cells/model/seed-2/tests/quick"); len(systems) != 1 || len(systems[0].Runs) != 2 {
		t.Errorf("the old result and the new one compare as %+v", systems)
	}
	again := evalMetrics(t, "--model "+model+" --suite demo --episodes 2 --targets 2 --support-size 2 --bits-only --out again")
	old := compared(t, "compare", result)[0].Overall["bits_per_byte"].Value
	if difference := again.Overall["bits_per_byte"].Value - old; !(difference*difference < 1e-6) {
		t.Errorf("the stored model now needs %v bits a byte, and needed %v", again.Overall["bits_per_byte"].Value, old)
	}
	succeed(t, "", "report", "cells")
	if page := fileText(t, "report.html"); !strings.Contains(page, "Training loss") || !strings.Contains(page, "from step 104") {
		t.Error("the report lacks the stored curves, or the resumption")
	}
}

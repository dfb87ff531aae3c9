package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheStudyComparesTwoSystemsOfTwoRuns(t *testing.T) {
	dir := t.TempDir()
	var table strings.Builder
	if err := study(t.Context(), &table, dir, "train.steps=2", "adapt.steps=0", "model.layers=1", "model.width=8", "model.vocabulary=300"); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`demo-ferry-pure-k10-3x10, 30 targets`, `memory +\| +2 `, `Paired differences from joint`} {
		if !regexp.MustCompile(want).MatchString(table.String()) {
			t.Errorf("no %q in\n%s", want, &table)
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "report.html")); err != nil {
		t.Error(err)
	}
}

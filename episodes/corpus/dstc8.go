package corpus

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"metatrain/episodes"
)

// LoadDSTC8 returns the dialogues and targets of an official test spec: "pure", "cross" or "multiwoz".
// The bundle is the corpus "metalwoz-test", at the path that Find returns. The tasks' prompts, which
// the track's rules forbid, are not read.
func LoadDSTC8(bundle, spec string) ([]episodes.Dialogue, []episodes.Target, error) {
	name, part := "test_spec_metalwoz_heldout_"+spec+"_task.jsonl", "heldout"
	if spec == multiwoz {
		name, part = "test_spec_multiwoz2.0.jsonl", multiwoz
	} else if spec != "pure" && spec != "cross" {
		return nil, nil, fmt.Errorf("DSTC8 has no test spec %q: choose pure, cross or multiwoz", spec)
	}
	ds, err := LoadFrom(bundle, metalwozTest)
	if err != nil {
		return nil, nil, err
	}
	files := os.DirFS(bundle)
	if archive, err := zip.OpenReader(bundle); err == nil {
		defer archive.Close()
		files = archive
	}
	match := firstMatch(files, name, "*/"+name)
	if match == "" {
		return nil, nil, errorAt(bundle, 0, "it has no %s; move it away and run 'metatrain data fetch %s' for the official bundle", name, metalwozTest)
	}
	f, err := files.Open(match)
	if err != nil {
		return nil, nil, readError(bundle, err)
	}
	defer f.Close()
	targets, err := episodes.ParseSpec(f, filepath.Join(bundle, match))
	return slices.DeleteFunc(ds, func(d episodes.Dialogue) bool { return d.Part != part }), targets, err
}

package corpus

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"metatrain/episodes"
)

// dstc8Specs gives the file of each official test spec, and the part of the bundle that it asks about.
var dstc8Specs = map[string]struct{ file, part string }{
	"pure":     {"test_spec_metalwoz_heldout_pure_task.jsonl", "heldout"},
	"cross":    {"test_spec_metalwoz_heldout_cross_task.jsonl", "heldout"},
	"multiwoz": {"test_spec_multiwoz2.0.jsonl", "multiwoz"},
}

// LoadDSTC8 returns the dialogues and targets of an official test spec: "pure", "cross" or "multiwoz".
// The bundle is the corpus "metalwoz-test", at the path that Find returns. The tasks' prompts, which
// the track's rules forbid, are not read.
func LoadDSTC8(bundle, spec string) ([]episodes.Dialogue, []episodes.Target, error) {
	s, known := dstc8Specs[spec]
	if !known {
		return nil, nil, fmt.Errorf("DSTC8 has no test spec %q: choose pure, cross or multiwoz", spec)
	}
	ds, err := LoadFrom(bundle, metalwozTest)
	if err != nil {
		return nil, nil, err
	}
	targets, err := readBundledSpec(bundle, s.file)
	return slices.DeleteFunc(ds, func(d episodes.Dialogue) bool { return d.Part != s.part }), targets, err
}

// readBundledSpec looks in a zip file or an unpacked folder, and one folder further down.
func readBundledSpec(bundle, name string) ([]episodes.Target, error) {
	files := os.DirFS(bundle)
	if archive, err := zip.OpenReader(bundle); err == nil {
		defer archive.Close()
		files = archive
	}
	for _, pattern := range []string{name, "*/" + name} {
		if matches, _ := fs.Glob(files, pattern); len(matches) > 0 { // The patterns are well formed.
			f, err := files.Open(matches[0])
			if err != nil {
				return nil, readError(bundle, err)
			}
			defer f.Close()
			return episodes.ParseSpec(f, filepath.Join(bundle, matches[0]))
		}
	}
	return nil, errorAt(bundle, 0, "it has no %s; move it away and run 'metatrain data fetch %s' for the official bundle", name, metalwozTest)
}

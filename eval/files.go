package eval

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"metatrain/internal/output"
	"metatrain/internal/text"
)

// The files of a result's folder. Each domain's subfolder holds a submissionFile.
const (
	metricsFile    = "metrics.json"
	recordsFile    = "targets.jsonl"
	submissionFile = "results.jsonl"
)

// metrics.json is the first of a result's files to go and the last to come, so a folder that has it is complete.
var (
	submissionFiles = []string{submissionFile, "*/" + submissionFile}
	resultFiles     = append([]string{metricsFile, recordsFile}, submissionFiles...)
)

// ReadMetrics reads the metrics.json of a result's folder. Where there is none, the error matches
// [os.ErrNotExist].
func ReadMetrics(dir string) (Metrics, error) {
	path := filepath.Join(dir, metricsFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return Metrics{}, err
	}
	var m Metrics
	err = json.Unmarshal(data, &m)
	switch {
	case m.FormatVersion > formatVersion: // comes first, since a later format need not parse
		return Metrics{}, fmt.Errorf("%s has format %d and this version reads format %d: upgrade metatrain",
			path, m.FormatVersion, formatVersion)
	case err != nil:
		return Metrics{}, fmt.Errorf("%s is damaged (%w): run eval again", path, err)
	case m.FormatVersion < 1:
		return Metrics{}, fmt.Errorf("%s has no format_version, so metatrain eval did not write it", path)
	}
	return m, nil
}

// Read reads a whole result from its folder.
func Read(dir string) (Result, error) {
	m, err := ReadMetrics(dir)
	if err != nil {
		return Result{}, err
	}
	path := filepath.Join(dir, recordsFile)
	records, err := readLines(path, func(line []byte) (r Record, err error) {
		err = json.Unmarshal(line, &r)
		return r, err
	})
	if err == nil && len(records) != m.TestSet.Targets {
		err = fmt.Errorf("%s holds %d of the %d targets: run eval again", path, len(records), m.TestSet.Targets)
	}
	return Result{m, records}, err
}

// readLines parses every line that is not blank, and adds the place to an error.
func readLines[T any](path string, parse func(line []byte) (T, error)) (values []T, _ error) {
	content, err := text.ReadFile(path)
	for number, line := range text.Lines(content) {
		if line = strings.TrimSpace(line); line != "" {
			value, err := parse([]byte(line))
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, number, err)
			}
			values = append(values, value)
		}
	}
	return values, err
}

// writeLines writes a file with one value a line, whole or not at all.
func writeLines[T any](path string, values []T) error {
	var lines bytes.Buffer
	for _, v := range values {
		if err := text.WriteJSON(&lines, v); err != nil {
			return err
		}
	}
	return output.WriteFile(path, lines.Bytes())
}

// Exists reports whether dir holds a result or a submission, which [Result.Write] would replace.
func Exists(dir string) bool { return len(filesIn(dir, resultFiles)) > 0 }

// filesIn names the files in dir that match some patterns, in the order of those.
func filesIn(dir string, patterns []string) (all []string) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(cmp.Or(dir, ".")), pattern) // fails on a malformed pattern only
		all = append(all, names...)
	}
	return all
}

// Write saves metrics.json, targets.jsonl and a DSTC8 submission in dir. It replaces an earlier result,
// but only once the new one is on the disk, and leaves all other files alone.
func (r Result) Write(dir string) error {
	staging := filepath.Join(dir, fmt.Sprintf(".partial-%x", rand.Uint64()))
	defer os.RemoveAll(staging)
	if err := r.stage(staging); err != nil {
		return err
	}
	for _, name := range filesIn(dir, resultFiles) {
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
		if domain := filepath.Dir(name); domain != "." {
			_ = os.Remove(filepath.Join(dir, domain)) // a folder that holds something else stays
		}
	}
	for _, name := range slices.Backward(filesIn(staging, resultFiles)) {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.Rename(filepath.Join(staging, name), path)); err != nil {
			return err
		}
	}
	return nil
}

// stage writes the result's files into a new folder.
func (r Result) stage(dir string) error {
	err := cmp.Or(writeLines(filepath.Join(dir, recordsFile), r.Records), output.WriteJSON(filepath.Join(dir, metricsFile), r.Metrics))
	if r.Metrics.BitsOnly { // there are no replies to submit
		return err
	}
	domains, members := byDomain(r.Records)
	for i, folder := range folderNames(domains) {
		var predictions []Prediction
		for _, record := range members[domains[i]] {
			predictions = append(predictions, Prediction{record.Dialogue, record.Turn, record.Replies[r.Metrics.System].Text})
		}
		err = cmp.Or(err, writeLines(filepath.Join(dir, folder, submissionFile), predictions))
	}
	return err
}

// reservedName matches what Windows keeps for devices, and the folders of a run.
var reservedName = regexp.MustCompile(`(?i)^(|con|prn|aux|nul|com\pN|lpt\pN|record|best|last)$`)

var unsafeInName = regexp.MustCompile(`[^\pL\p{Nd}+-]`)

// folderNames makes each domain's name a single folder on any system, and different from the others
// even where case does not count. The names of the public corpora's domains stay as they are.
func folderNames(domains []string) []string {
	names, taken := make([]string, len(domains)), map[string]bool{}
	for i, domain := range domains {
		base := fmt.Sprintf("%.60s", unsafeInName.ReplaceAllString(domain, "_"))
		name := base
		for n := 2; taken[strings.ToLower(name)] || reservedName.MatchString(name); n++ {
			name = fmt.Sprintf("%s_%d", base, n)
		}
		names[i], taken[strings.ToLower(name)] = name, true
	}
	return names
}

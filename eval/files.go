package eval

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"metatrain/internal/output"
	"metatrain/internal/text"
)

// The files of a result's folder. Each domain's subfolder holds a submissionFile.
const (
	metricsFile    = "metrics.json"
	recordsFile    = "targets.jsonl"
	submissionFile = "results.jsonl"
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
	var records []Record
	err = eachLine(path, func(line []byte) error {
		records = append(records, Record{})
		return json.Unmarshal(line, &records[len(records)-1])
	})
	if err != nil {
		return Result{}, err
	}
	if len(records) != m.TestSet.Targets {
		return Result{}, fmt.Errorf("%s holds %d of the %d targets: run eval again", path, len(records), m.TestSet.Targets)
	}
	return Result{m, records}, nil
}

// eachLine calls parse on every line that is not blank, and adds the place to its error.
func eachLine(path string, parse func(line []byte) error) error {
	content, err := text.ReadFile(path)
	for number, line := range text.Lines(content) {
		if line = strings.TrimSpace(line); line != "" {
			if err := parse([]byte(line)); err != nil {
				return fmt.Errorf("%s:%d: %w", path, number, err)
			}
		}
	}
	return err
}

// Exists reports whether dir holds a result or a submission, which [Result.Write] would replace.
func Exists(dir string) bool { return len(resultFiles(dir)) > 0 }

// resultFiles lists the files of the result in dir, metrics.json first.
func resultFiles(dir string) []string {
	var files []string
	for _, name := range []string{metricsFile, recordsFile} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return append(files, submissionFiles(dir)...)
}

// Write saves metrics.json, targets.jsonl and a DSTC8 submission in dir. It replaces an earlier result,
// but only once the new one is on the disk, and leaves all other files alone.
func (r Result) Write(dir string) error {
	files, err := r.encode()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(dir, ".partial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	staged := func(i int) string { return filepath.Join(staging, fmt.Sprint(i)) }
	for i, f := range files {
		if err := output.WriteFile(staged(i), f.data); err != nil {
			return err
		}
	}
	if err := removeResult(dir); err != nil {
		return err
	}
	for i, f := range files {
		path := filepath.Join(dir, f.name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.Rename(staged(i), path); err != nil {
			return err
		}
	}
	return nil
}

// removeResult takes the folders of old domains too, or they would pass for part of the new submission.
func removeResult(dir string) error {
	for _, file := range resultFiles(dir) {
		if err := os.Remove(file); err != nil {
			return err
		}
		if parent := filepath.Dir(file); parent != filepath.Clean(dir) {
			_ = os.Remove(parent) // a folder that holds something else stays
		}
	}
	return nil
}

type file struct {
	name string
	data []byte
}

// encode returns the result's files. metrics.json is last, so a folder that has it is complete.
func (r Result) encode() ([]file, error) {
	var files []file
	var errs []error
	domains, members := byDomain(r.Records)
	if r.Metrics.BitsOnly { // there are no replies to submit
		domains = nil
	}
	for i, folder := range folderNames(domains) {
		var predictions []Prediction
		for _, record := range members[domains[i]] {
			predictions = append(predictions, Prediction{record.Dialogue, record.Turn, record.Replies[r.Metrics.System].Text})
		}
		data, err := jsonLines(predictions)
		files, errs = append(files, file{filepath.Join(folder, submissionFile), data}), append(errs, err)
	}
	records, err := jsonLines(r.Records)
	var summary bytes.Buffer
	errs = append(errs, err, text.WriteIndented(&summary, r.Metrics))
	return append(files, file{recordsFile, records}, file{metricsFile, summary.Bytes()}), errors.Join(errs...)
}

func jsonLines[T any](values []T) (_ []byte, err error) {
	var lines bytes.Buffer
	for _, v := range values {
		err = cmp.Or(err, text.WriteJSON(&lines, v))
	}
	return lines.Bytes(), err
}

// reservedName matches what Windows keeps for devices, and the folders of a run.
var reservedName = regexp.MustCompile(`(?i)^(|con|prn|aux|nul|com\pN|lpt\pN|record|best|last)$`)

// folderNames makes each domain's name a single folder on any system, and different from the others
// even where case does not count. The names of the public corpora's domains stay as they are.
func folderNames(domains []string) []string {
	safe := func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '+' {
			return r
		}
		return '_'
	}
	names, taken := make([]string, len(domains)), map[string]bool{}
	for i, domain := range domains {
		base := fmt.Sprintf("%.60s", strings.Map(safe, domain))
		name := base
		for n := 2; taken[strings.ToLower(name)] || reservedName.MatchString(name); n++ {
			name = fmt.Sprintf("%s_%d", base, n)
		}
		names[i], taken[strings.ToLower(name)] = name, true
	}
	return names
}

package eval

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The files of a result's folder. Each domain's subfolder holds a submissionFile.
const (
	metricsFile    = "metrics.json"
	recordsFile    = "targets.jsonl"
	submissionFile = "results.jsonl"
)

// maxLine bounds a line of a result or a submission. Real lines have a few kilobytes.
const maxLine = 64 << 20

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
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	lines := bufio.NewScanner(transform.NewReader(f, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	number := 1
	for ; lines.Scan(); number++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			if err := parse(line); err != nil {
				return fmt.Errorf("%s:%d: %w", path, number, err)
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("%s:%d: the line is longer than %d MB: write one JSON object a line", path, number, maxLine>>20)
	}
	return lines.Err()
}

package track

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Row is one line of metrics.jsonl.
type Row struct {
	Step   int              `json:"step"`
	Time   int64            `json:"time"` // milliseconds since 1970
	Values map[string]Value `json:"values"`

	end int64 // the offset in the file of the line after it
}

// Value is a measurement. JSON has no number for a loss that has diverged, so those are written
// as the strings "NaN", "Infinity" and "-Infinity", which is also how MLflow wants them.
type Value float64

// MarshalJSON implements json.Marshaler.
func (v Value) MarshalJSON() ([]byte, error) {
	if f := float64(v); math.IsNaN(f) || math.IsInf(f, 0) {
		return json.Marshal(strings.NewReplacer("+", "", "Inf", "Infinity").Replace(fmt.Sprint(f)))
	}
	return json.Marshal(float64(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Value) UnmarshalJSON(data []byte) error {
	f, err := strconv.ParseFloat(strings.Trim(string(data), `"`), 64)
	*v = Value(f)
	return err
}

// Point is a metric's value at one step.
type Point struct {
	Step  int
	Value float64
}

// Curves returns the points of every metric, in the order of their steps.
func (r *Record) Curves() (map[string][]Point, error) {
	curves := map[string][]Point{}
	rows, err := r.rows(0)
	for _, row := range rows {
		for key, v := range row.Values {
			curves[key] = append(curves[key], Point{row.Step, float64(v)})
		}
	}
	return curves, err
}

// rows returns the rows from a byte offset on. A last line without its newline is being written, or
// was cut off by a crash, and is not a row.
func (r *Record) rows(offset int64) (rows []Row, _ error) {
	path := filepath.Join(r.Dir, metricsFile)
	data, err := os.ReadFile(path)
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	for line := range bytes.Lines(data[min(offset, int64(len(data))):]) {
		offset += int64(len(line))
		next := Row{end: offset}
		if err := json.Unmarshal(line, &next); err != nil {
			return rows, fmt.Errorf("%s:%d is damaged (%w): delete that line", path, bytes.Count(data[:offset], []byte("\n")), err)
		}
		rows = append(rows, next)
	}
	return rows, err
}

package track

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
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
	switch f := float64(v); {
	case math.IsNaN(f):
		return []byte(`"NaN"`), nil
	case math.IsInf(f, 1):
		return []byte(`"Infinity"`), nil
	case math.IsInf(f, -1):
		return []byte(`"-Infinity"`), nil
	default:
		return json.Marshal(f)
	}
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
	err := r.scan(0, func(row Row) error {
		for key, v := range row.Values {
			curves[key] = append(curves[key], Point{row.Step, float64(v)})
		}
		return nil
	})
	return curves, err
}

// scan visits the rows from a byte offset on. A last line without its newline is being written, or
// was cut off by a crash, and is not a row.
func (r *Record) scan(offset int64, visit func(Row) error) error {
	f, err := os.Open(filepath.Join(r.Dir, metricsFile))
	if err != nil {
		return err
	}
	defer f.Close()
	lines := bufio.NewReader(io.NewSectionReader(f, offset, math.MaxInt64-offset))
	for {
		line, err := lines.ReadBytes('\n')
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		offset += int64(len(line))
		row := Row{end: offset}
		if err := json.Unmarshal(line, &row); err != nil {
			sofar, _ := io.ReadAll(io.LimitReader(f, offset)) // only to number the line
			return fmt.Errorf("%s:%d is damaged (%w): delete that line", f.Name(), bytes.Count(sofar, []byte("\n")), err)
		}
		if err := visit(row); err != nil {
			return err
		}
	}
}

package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
)

// readParquet reads each row as if it were a line of JSON, so that every shape of record works
// here too, and a line number in a message is a row number.
func (p *parser) readParquet(data []byte, r *reader) (err error) {
	defer p.recoverDamage("Parquet file", &err)
	f, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return damaged(p.name, "Parquet file", err)
	}
	var size, values int64
	for _, group := range f.Metadata().RowGroups {
		for _, chunk := range group.Columns {
			size += min(max(chunk.MetaData.TotalUncompressedSize, 0), r.maxBytes+1)
			values += min(max(chunk.MetaData.NumValues, 0), maxCells+1)
		}
	}
	if err := r.charge(p.name, size); err != nil {
		return err
	}
	if err := p.checkTable(int(min(f.NumRows(), maxItems+1)), int(min(values, maxCells+1)), 0); err != nil {
		return err
	}

	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	rows := parquet.NewReader(f)
	defer rows.Close()
	for number := 1; ; number++ {
		record := map[string]any{}
		if err := rows.Read(&record); errors.Is(err, io.EOF) {
			return p.readJSON(lines.String())
		} else if err != nil {
			return damaged(p.name, "Parquet file", err)
		}
		// A dictionary lets a small file repeat one long text without end, so count as we go.
		if size := int64(lines.Len()) + weigh(record); size > r.maxBytes {
			return r.charge(p.name, size)
		}
		if err := encoder.Encode(forJSON(record)); err != nil {
			return p.errorf(number, "this row cannot be read: %v", err)
		}
	}
}

// weigh returns the bytes of text in v.
func weigh(v any) (size int64) {
	switch v := v.(type) {
	case map[string]any:
		for _, item := range v {
			size += weigh(item)
		}
	case []any:
		for _, item := range v {
			size += weigh(item)
		}
	case string:
		return int64(len(v))
	case []byte:
		return int64(len(v))
	}
	return size
}

// forJSON replaces what JSON would refuse or disguise: NaN, and text stored as plain bytes.
func forJSON(v any) any {
	switch v := v.(type) {
	case map[string]any:
		for key, item := range v {
			v[key] = forJSON(item)
		}
	case []any:
		for i, item := range v {
			v[i] = forJSON(item)
		}
	case []byte:
		if !utf8.Valid(v) {
			return nil
		}
		return string(v)
	case float32:
		return forJSON(float64(v))
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
	}
	return v
}

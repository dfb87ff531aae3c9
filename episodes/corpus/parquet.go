package corpus

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"math"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// readParquet reads each row as if it were a line of JSON, so that every shape of record works
// here too, and a line number in a message is a row number.
func (p *parser) readParquet(data []byte) (err error) {
	defer p.recoverDamage("Parquet file", &err)
	f, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return p.damaged("Parquet file", err)
	} else if err := p.checkPages(f, data); err != nil {
		return err
	}
	var lines bytes.Buffer
	rows := parquet.NewReader(f)
	defer rows.Close()
	for number := 1; p.checkTable(number-1, 0, number); number++ {
		record := map[string]any{}
		if err := rows.Read(&record); errors.Is(err, io.EOF) {
			p.readJSON(lines.String())
			break
		} else if err != nil {
			return p.damaged("Parquet file", err)
		}
		// A dictionary lets a small file repeat one long text without end, so count as we go.
		size := int64(lines.Len())
		if forJSON(record, &size); size > p.maxBytes() {
			return p.charge(size)
		} else if err := json.NewEncoder(&lines).Encode(record); err != nil {
			p.fail(number, "this row cannot be read: %v", err)
		}
	}
	return p.err
}

// checkPages holds what the pages' headers claim against the limits, because the library allocates
// by those claims.
func (p *parser) checkPages(f *parquet.File, data []byte) error {
	var size, values int64
	for _, group := range f.Metadata().RowGroups {
		for _, chunk := range group.Columns {
			start := cmp.Or(chunk.MetaData.DictionaryPageOffset, chunk.MetaData.DataPageOffset)
			if start < 0 || start > int64(len(data)) || chunk.MetaData.TotalCompressedSize < 0 {
				return p.damaged("Parquet file", errors.New("a column lies outside the file"))
			}
			pages := data[start:][:min(chunk.MetaData.TotalCompressedSize, int64(len(data))-start)]
			for len(pages) > 0 {
				var h format.PageHeader
				in := new(thrift.CompactProtocol).NewReaderFromBytes(pages)
				if err := thrift.NewDecoder(in).Decode(&h); err != nil {
					return p.damaged("Parquet file", err)
				}
				if size += int64(uint32(h.UncompressedPageSize)) + int64(in.BytesRead()); size > p.maxBytes() {
					return p.charge(size)
				}
				values += int64(max(h.DataPageHeader.V.NumValues, h.DataPageHeaderV2.V.NumValues, h.DictionaryPageHeader.V.NumValues, 0))
				if pages = pages[in.BytesRead():]; h.CompressedPageSize < 0 || int(h.CompressedPageSize) > len(pages) {
					return p.damaged("Parquet file", errors.New("a page lies outside its column"))
				}
				pages = pages[h.CompressedPageSize:]
			}
		}
	}
	p.checkTable(0, int(min(values, maxCells+1)), 0)
	return p.charge(size)
}

// forJSON replaces what JSON would refuse or disguise: NaN, and text stored as plain bytes. It adds
// the bytes of text to size.
func forJSON(v any, size *int64) any {
	switch v := v.(type) {
	case map[string]any:
		for key, item := range v {
			v[key] = forJSON(item, size)
		}
	case []any:
		for i, item := range v {
			v[i] = forJSON(item, size)
		}
	case string:
		*size += int64(len(v))
	case []byte:
		if *size += int64(len(v)); !utf8.Valid(v) {
			return nil
		}
		return string(v)
	case float32:
		return forJSON(float64(v), size)
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
	}
	return v
}

package corpus

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"metatrain/internal/list"
	"metatrain/internal/text"
)

// Libraries read xlsx here and Parquet in parquet.go. They trust their input, so it is checked first.

// recoverDamage turns a library's panic on a damaged file into an error.
func (p *parser) recoverDamage(kind string, err *error) {
	if cause := recover(); cause != nil {
		*err = p.damaged(kind, fmt.Errorf("%v", cause))
	}
}

// readWorkbook reads every sheet of an xlsx file that has a table of turns, or the chosen one.
func (p *parser) readWorkbook(data []byte, archive *zip.Reader) (err error) {
	for _, f := range archive.File {
		if err := p.charge(int64(f.UncompressedSize64)); err != nil {
			return err
		} else if err := checkEntry(f); err != nil {
			return p.damaged("workbook", err)
		}
	}
	defer p.recoverDamage("workbook", &err)
	// With the two limits equal, excelize keeps everything in memory and writes no temporary file.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: p.maxBytes(), UnzipXMLSizeLimit: p.maxBytes()})
	if err != nil {
		return p.damaged("workbook", err)
	}
	defer book.Close()
	sheets := book.GetSheetList()
	if chosen := p.options.Sheet; chosen != "" {
		i := slices.IndexFunc(sheets, func(s string) bool { return fold(s) == fold(chosen) })
		if i < 0 {
			return errorAt(p.name, 0, "no sheet %q among %s; choose one with --sheet", chosen, text.Some(sheets, 10))
		}
		sheets = sheets[i : i+1]
	}
	var firstErr error
	for _, name := range sheets {
		sheet := p.inner(p.name + "[" + name + "]")
		rows, err := sheet.sheetRows(book, name)
		if err != nil {
			return err
		} else if sheet.readSheet(rows); sheet.err == nil {
			p.merge(sheet.result)
		} else if _, named := sheet.findHeader(rows); named >= 2 || sheet.findRecords(rows) >= 0 {
			return sheet.err
		} else { // notes or a summary, unless no sheet turns out to have dialogues
			firstErr, p.skipped = cmp.Or(firstErr, sheet.err), append(p.skipped, sheet.name)
		}
	}
	if len(p.found) == 0 {
		return cmp.Or(firstErr, foreignAt(p.name, 0, "the workbook is empty"))
	}
	return nil
}

// checkEntry verifies a part's checksum and, if it is a sheet, its XML: excelize's row iterator
// takes a fault in a sheet for its end.
func checkEntry(f *zip.File) error {
	in, err := f.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	if !strings.HasPrefix(f.Name, "xl/worksheets/") || !strings.HasSuffix(f.Name, ".xml") {
		_, err := io.Copy(io.Discard, in)
		return err
	}
	decoder := xml.NewDecoder(&lineGuard{Reader: in})
	for depth := 0; depth <= maxNesting; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
	}
	return fmt.Errorf("XML nested more than %d deep", maxNesting)
}

// sheetRows returns the cells as the spreadsheet shows them.
func (p *parser) sheetRows(book *excelize.File, sheet string) (rows []row, _ error) {
	iterator, err := book.Rows(sheet)
	if err != nil {
		return nil, p.damaged("sheet", err)
	}
	defer iterator.Close()
	for count, size := 0, int64(0); p.err == nil && iterator.Next(); {
		cells, err := iterator.Columns()
		if err != nil {
			return nil, p.damaged("sheet", err)
		}
		for _, cell := range cells {
			if size += int64(len(cell)); size > p.maxBytes() { // Cells share their texts, so a small file may hold much.
				return nil, p.charge(size)
			}
		}
		count += len(cells)
		p.checkTable(len(rows), count, len(rows)+1)
		rows = append(rows, row{len(rows) + 1, cells})
	}
	if err := iterator.Error(); err != nil {
		return nil, p.damaged("sheet", err)
	}
	return rows, p.err
}

// readSheet reads a table, or a transcript that was pasted into the first column.
func (p *parser) readSheet(rows []row) {
	if slices.ContainsFunc(rows, func(r row) bool { return r.width() > 1 }) || p.findRecords(rows) >= 0 {
		p.readTable(rows, 0)
	} else if slices.ContainsFunc(rows, row.filled) {
		p.readPlain(strings.Join(list.Map(rows, func(r row) string { return r.cell(0) }), "\n"))
	}
}

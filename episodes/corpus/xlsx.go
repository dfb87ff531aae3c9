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

	"metatrain/internal/text"
)

// readWorkbook reads every sheet of an xlsx file that has a table of turns, or the chosen one.
func (p *parser) readWorkbook(data []byte, archive *zip.Reader, r *reader) (err error) {
	for _, f := range archive.File {
		if err := r.charge(p.name, int64(f.UncompressedSize64)); err != nil {
			return err
		}
		if err := checkEntry(f); err != nil {
			return damaged(p.name, "workbook", err)
		}
	}
	defer p.recoverDamage("workbook", &err)
	// With the two limits equal, excelize keeps everything in memory and writes no temporary file.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: r.maxBytes, UnzipXMLSizeLimit: r.maxBytes})
	if err != nil {
		return damaged(p.name, "workbook", err)
	}
	defer book.Close()
	return p.readSheets(book, r)
}

func (p *parser) readSheets(book *excelize.File, r *reader) error {
	sheets := book.GetSheetList()
	if chosen := p.options.Sheet; chosen != "" {
		i := slices.IndexFunc(sheets, func(s string) bool { return fold(s) == fold(chosen) })
		if i < 0 {
			return p.errorf(0, "no sheet %q among %s; choose one with --sheet", chosen, text.Some(sheets, 10))
		}
		sheets = sheets[i : i+1]
	}
	var firstErr error
	for _, sheet := range sheets {
		sp := &parser{name: p.name + "[" + sheet + "]", options: p.options}
		rows, err := sp.sheetRows(book, sheet, r)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(rows, row.filled) {
			continue
		}
		err = sp.readSheet(rows)
		switch _, named := sp.findHeader(rows); {
		case err == nil:
			p.merge(&sp.parsed)
		case named >= 2, sp.findRecords(rows) >= 0:
			return err
		default: // notes or a summary, unless no sheet turns out to have dialogues
			firstErr = cmp.Or(firstErr, err)
			p.skipped = append(p.skipped, sp.name)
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

// readSheet reads a table, or a transcript that was pasted into the first column.
func (p *parser) readSheet(rows []row) error {
	if slices.ContainsFunc(rows, func(r row) bool { return r.width() > 1 }) || p.findRecords(rows) >= 0 {
		return p.readTable(&table{rows: rows})
	}
	lines := make([]string, len(rows))
	for i, r := range rows {
		lines[i] = r.cell(0)
	}
	return p.readPlain(strings.Join(lines, "\n"))
}

// sheetRows returns the cells as the spreadsheet shows them.
func (p *parser) sheetRows(book *excelize.File, sheet string, r *reader) ([]row, error) {
	iterator, err := book.Rows(sheet)
	if err != nil {
		return nil, damaged(p.name, "sheet", err)
	}
	defer iterator.Close()
	var rows []row
	for count, size := 0, int64(0); iterator.Next(); {
		cells, err := iterator.Columns()
		if err != nil {
			return nil, damaged(p.name, "sheet", err)
		}
		count += len(cells)
		if err := p.checkTable(len(rows), count, len(rows)+1); err != nil {
			return nil, err
		}
		for _, cell := range cells {
			size += int64(len(cell)) // Cells share their texts, so a small file may hold much.
		}
		if size > r.maxBytes {
			return nil, r.charge(p.name, size)
		}
		rows = append(rows, row{len(rows) + 1, cells})
	}
	if err := iterator.Error(); err != nil {
		return nil, damaged(p.name, "sheet", err)
	}
	return rows, nil
}

// recoverDamage turns a library's panic on a damaged file into an error.
func (p *parser) recoverDamage(kind string, err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(p.name, kind, fmt.Errorf("%v", cause))
	}
}

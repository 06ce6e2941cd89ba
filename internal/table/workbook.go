package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// workbook is one sheet of an xlsx file. Excelize reads its values as a spreadsheet shows them.
type workbook struct {
	book    *excelize.File
	archive *zip.Reader
	part    string // the sheet's file in the archive
	sheet
	extent
}

// sheet is the top of a worksheet.
type sheet struct {
	name string
	top  [][]string // the titles, then the header
}

func (s sheet) header() []string { return s.top[len(s.top)-1] }

const (
	maxWorkbookBytes = 256 << 20
	maxUnzippedBytes = 4 << 30
)

var errNotWorkbook = errors.New("it is not an xlsx workbook, or it is damaged or has a password; save it again as plain .xlsx, or as .csv")

func (t *Table) openWorkbook(in *input, options Options) error {
	if in.file == nil {
		data, err := io.ReadAll(io.LimitReader(in, maxWorkbookBytes+1))
		if err != nil {
			return err
		}
		in = newInput(bytes.NewReader(data))
	}
	if in.file.Size() > maxWorkbookBytes {
		return errors.New("the workbook is over 256 MB; save the sheet as .csv, which has no limit")
	}
	archive, err := zip.NewReader(in.file, in.file.Size())
	if err != nil {
		return errNotWorkbook
	}
	book, err := excelize.OpenReader(in.again(), excelize.Options{
		UnzipSizeLimit:   maxUnzippedBytes,
		ShortDatePattern: "yyyy-mm-dd", // the default, 03-04-25, reads two ways
	})
	if err != nil {
		return errNotWorkbook
	}
	file := &workbook{book: book, archive: archive}
	if err := file.load(options); err != nil {
		return errors.Join(err, book.Close())
	}
	t.Header, t.Count, t.source = file.header(), file.lastRow-len(file.top), file
	if book.SheetCount > 1 {
		t.Sheet = file.name
	}
	return nil
}

func (b *workbook) load(options Options) (err error) {
	if b.sheet, err = b.pickSheet(options); err != nil {
		return err
	}
	if b.part, err = sheetPart(b.archive, b.name); err != nil {
		return errNotWorkbook
	}
	if b.extent, err = measureSheet(b.archive, b.part); err != nil {
		return errNotWorkbook
	}
	return nil
}

// pickSheet returns the sheet that was asked for, or else the first visible one that has
// the wanted columns. Failing that, a table of several columns comes before a page of notes.
func (b *workbook) pickSheet(options Options) (sheet, error) {
	names := b.book.GetSheetList()
	if len(names) == 0 {
		return sheet{}, errNotWorkbook
	}
	if options.Sheet != "" {
		i := indexOf(names, options.Sheet)
		if number, err := strconv.Atoi(options.Sheet); i < 0 && err == nil && number <= len(names) {
			i = number - 1
		}
		if i < 0 {
			return sheet{}, fmt.Errorf("there is no sheet %q; it has %s", options.Sheet, listNames(names))
		}
		return b.readTop(names[i], options.Columns)
	}
	var best sheet
	for _, name := range names {
		if visible, _ := b.book.GetSheetVisible(name); !visible {
			continue
		}
		switch candidate, err := b.readTop(name, options.Columns); {
		case err != nil: // empty, or a chart
		case hasColumns(candidate.header(), options.Columns):
			return candidate, nil
		case best.top == nil, filled(best.header()) == 1 && filled(candidate.header()) > 1:
			best = candidate
		}
	}
	if best.top == nil {
		return sheet{}, errEmpty
	}
	return best, nil
}

func (b *workbook) readTop(name string, wanted []string) (sheet, error) {
	var rows [][]string
	for cells, err := range b.values(name) {
		if err != nil {
			return sheet{}, err
		}
		if rows = append(rows, cells); len(rows) == sampleRows {
			break
		}
	}
	header := findHeader(rows, wanted)
	if header < 0 {
		return sheet{}, fmt.Errorf("the sheet %q is empty; name another with --sheet", name)
	}
	return sheet{name, rows[:header+1]}, nil
}

// values returns the cells of each row of a sheet, from row 1.
func (b *workbook) values(name string) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		rows, err := b.book.Rows(name)
		if err != nil {
			yield(nil, err)
			return
		}
		defer rows.Close()
		for rows.Next() {
			if cells, err := rows.Columns(); !yield(cells, err) || err != nil {
				return
			}
		}
		if err := rows.Error(); err != nil {
			yield(nil, err)
		}
	}
}

func (b *workbook) rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		line, unsolved := 0, b.unsolved
		for cells, err := range b.values(b.name) {
			if line++; line > b.lastRow {
				return // only formatting is left
			}
			row := Row{Line: line, Names: b.header(), Cells: cells}
			for ; len(unsolved) > 0 && int(unsolved[0].row) <= line; unsolved = unsolved[1:] {
				row.unsolved = append(row.unsolved, int(unsolved[0].column)-1)
			}
			if (line > len(b.top) || err != nil) && !yield(row, err) {
				return
			}
		}
	}
}

func (b *workbook) close() error { return b.book.Close() }

func (b *workbook) writer(w io.Writer, layout Layout) (Writer, error) {
	if b.width+len(layout.Added) > excelize.MaxColumns {
		return nil, errors.New("the sheet has no room for more columns; delete some")
	}
	if !layout.Rearranged {
		return newSplicer(w, b, layout.Added)
	}
	fresh := &freshWorkbook{out: w, book: excelize.NewFile(), width: b.width}
	err := fresh.book.SetSheetName(fresh.book.GetSheetName(0), b.name)
	if err == nil {
		fresh.rows, err = fresh.book.NewStreamWriter(b.name)
	}
	if err != nil {
		return nil, err
	}
	for _, title := range b.top[:len(b.top)-1] {
		if err := fresh.Write(Row{Cells: title}, nil); err != nil {
			return nil, err
		}
	}
	return fresh, fresh.Write(Row{Cells: b.header()}, texts(layout.Added))
}

// freshWorkbook writes a new workbook of one sheet, with no formulas.
type freshWorkbook struct {
	out   io.Writer
	book  *excelize.File
	rows  *excelize.StreamWriter
	width int
	line  int
}

func (f *freshWorkbook) Write(row Row, added []Value) error {
	values := texts(row.Cells)
	for i, cell := range row.Cells {
		// Only a number that is shown in full becomes one again, so "007" keeps its zeros.
		if number, err := strconv.ParseFloat(cell, 64); err == nil && number-number == 0 && len(cell) <= 15 &&
			strconv.FormatFloat(number, 'f', -1, 64) == cell {
			values[i].kind = numberValue
		}
	}
	values = slices.Concat(values, make([]Value, max(f.width-len(values), 0)), added)
	cells := make([]any, len(values))
	for i, value := range values {
		switch {
		case value.kind == numberValue:
			cells[i], _ = strconv.ParseFloat(value.text, 64)
		case value.text != "":
			cells[i] = value.text
		}
	}
	f.line++
	return f.rows.SetRow("A"+strconv.Itoa(f.line), cells)
}

func (f *freshWorkbook) Close() error {
	defer f.book.Close()
	if err := f.rows.Flush(); err != nil {
		return err
	}
	return f.book.Write(f.out)
}

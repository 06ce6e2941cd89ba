package table

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"path"
	"strconv"
	"strings"
)

// workbook is one sheet of an xlsx file. It is read here and not by excelize, whose
// start-up would slow every command, and which holds the file and its output in memory.
type workbook struct {
	archive *zip.Reader
	index   bookIndex
	strings *sharedStrings
	formats []numberFormat // by style
	sheet
	width, lastRow int // of the content; cells with only formatting do not count
}

// sheet is the top of a worksheet.
type sheet struct {
	name string
	part string // its file in the archive
	top  []Row  // the titles, then the header
}

func (s sheet) header() []string { return s.top[len(s.top)-1].Cells }

// maxPipedBytes bounds a workbook that comes as a stream, which has to be held whole.
const maxPipedBytes = 256 << 20

var (
	errNotWorkbook = errors.New("it is not an xlsx workbook, or it is damaged or has a password; save it again as plain .xlsx, or as .csv")
	errEmptySheet  = errors.New("the sheet is empty; name another with --sheet")
)

func (t *Table) openWorkbook(in *input, options Options) error {
	if in.file == nil {
		data, err := io.ReadAll(io.LimitReader(in, maxPipedBytes+1))
		if err != nil {
			return err
		}
		if len(data) > maxPipedBytes {
			return errors.New("a workbook over 256 MB cannot come through a pipe; give its file")
		}
		in = newInput(bytes.NewReader(data))
	}
	book := &workbook{}
	if err := book.readShared(in.file); err != nil {
		return errNotWorkbook
	}
	if err := book.readSheet(options); err != nil {
		return errors.Join(err, book.close())
	}
	t.Header, t.Count, t.source = book.header(), book.lastRow-len(book.top), book
	if len(book.index.Sheets) > 1 {
		t.Sheet = book.name
	}
	return nil
}

// readShared reads what all the sheets have in common.
func (b *workbook) readShared(file *io.SectionReader) (err error) {
	if b.archive, err = zip.NewReader(file, file.Size()); err != nil {
		return err
	}
	if b.index, err = readIndex(b.archive); err != nil {
		return err
	}
	if b.formats, err = readFormats(b.archive, b.index.parts.ofType("styles")); err != nil {
		return err
	}
	b.strings, err = readSharedStrings(b.archive, cmp.Or(b.index.parts.ofType("sharedStrings"), "xl/sharedStrings.xml"))
	return err
}

func (b *workbook) readSheet(options Options) (err error) {
	if b.sheet, err = b.pickSheet(options); err != nil {
		return err
	}
	file, err := b.archive.Open(b.part)
	if err != nil {
		return err
	}
	defer file.Close()
	for cell, err := range newSheetScanner(file).cells() {
		if err != nil {
			return err
		}
		b.width, b.lastRow = max(b.width, cell.column), cell.row
	}
	return nil
}

// pickSheet returns the sheet that was asked for, or else the first visible one that has
// the wanted columns. Failing that, a table of several columns comes before a page of notes.
func (b *workbook) pickSheet(options Options) (sheet, error) {
	if options.Sheet != "" {
		var names []string
		for _, listed := range b.index.Sheets {
			names = append(names, listed.Name)
		}
		i := indexOf(names, options.Sheet)
		if number, err := strconv.Atoi(options.Sheet); i < 0 && err == nil && number <= len(names) {
			i = number - 1
		}
		if i < 0 {
			return sheet{}, fmt.Errorf("there is no sheet %q; it has %s", options.Sheet, listNames(names))
		}
		return b.readTop(i, options.Columns)
	}
	var best sheet
	for i, listed := range b.index.Sheets {
		if strings.Contains(strings.ToLower(listed.State), "hidden") {
			continue
		}
		switch candidate, err := b.readTop(i, options.Columns); {
		case errors.Is(err, errEmptySheet):
		case err != nil, hasColumns(candidate.header(), options.Columns):
			return candidate, err
		case best.top == nil, filled(best.header()) == 1 && filled(candidate.header()) > 1:
			best = candidate
		}
	}
	if best.top == nil {
		return sheet{}, errEmpty
	}
	return best, nil
}

func (b *workbook) readTop(i int, wanted []string) (sheet, error) {
	top := sheet{name: b.index.Sheets[i].Name, part: b.index.parts.withID(b.index.Sheets[i].ID)}
	if path.Base(path.Dir(top.part)) == "chartsheets" {
		return top, errEmptySheet
	}
	var cells [][]string
	for row, err := range b.rowsOf(top.part) {
		if err != nil {
			return top, err
		}
		if top.top, cells = append(top.top, row), append(cells, row.Cells); len(cells) == sampleRows {
			break
		}
	}
	header := findHeader(cells, wanted)
	if header < 0 {
		return top, errEmptySheet
	}
	top.top = top.top[:header+1]
	return top, nil
}

// rowsOf returns every row of a sheet, from row 1 to the last that holds anything.
func (b *workbook) rowsOf(part string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		file, err := b.archive.Open(part)
		if err != nil {
			yield(Row{}, errNotWorkbook)
			return
		}
		defer file.Close()
		row := Row{Line: 1}
		for cell, err := range newSheetScanner(file).cells() {
			if err == nil && cell.kind == "s" {
				cell.value, err = b.strings.at(cell.value)
			}
			if err != nil {
				yield(Row{}, err)
				return
			}
			for ; row.Line < cell.row; row = (Row{Line: row.Line + 1}) {
				if !yield(row, nil) {
					return
				}
			}
			row.Cells = append(row.Cells, make([]string, max(cell.column-len(row.Cells), 0))...)
			row.Cells[cell.column-1], row.stored = b.shown(cell), append(row.stored, cell)
		}
		yield(row, nil)
	}
}

func (b *workbook) rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for row, err := range b.rowsOf(b.part) {
			row.Names = b.header()
			if (row.Line > len(b.top) || err != nil) && !yield(row, err) {
				return
			}
		}
	}
}

func (b *workbook) close() error { return b.strings.close() }

func (b *workbook) writer(w io.Writer, layout Layout) (Writer, error) {
	switch {
	case b.width+len(layout.Added) > maxColumns:
		return nil, errors.New("the sheet has no room for more columns; delete some")
	case layout.Rearranged:
		return newFreshWorkbook(w, b, layout.Added)
	default:
		return newSplicer(w, b, layout.Added)
	}
}

// Package table reads CSV, TSV, JSON Lines and xlsx files row by row, and writes
// them back with columns added and every original cell as it was.
package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strings"
)

// Format is a kind of table.
type Format string

// The formats. CSV and TSV differ only in which separator is tried first.
const (
	CSV   Format = "csv"
	TSV   Format = "tsv"
	JSONL Format = "jsonl"
	XLSX  Format = "xlsx"
)

// FormatOf returns the format that a file's name announces, or "" if it announces none.
func FormatOf(name string) Format {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".csv":
		return CSV
	case ".tsv", ".tab":
		return TSV
	case ".jsonl", ".ndjson", ".json":
		return JSONL
	case ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".numbers": // Open tells those that it cannot read how to be saved
		return XLSX
	default:
		return ""
	}
}

// Options say which part of a file is wanted.
type Options struct {
	Columns []string // case and surrounding spaces are ignored; they also help to find the header
	Sheet   string   // a workbook's sheet, by name or by number from 1
}

// Table is an open table. Its rows can be read once.
type Table struct {
	Name   string
	Format Format
	Sheet  string   // the sheet that is read, in a workbook of several
	Header []string // in JSON Lines, every key
	Count  int      // the rows under the header, or 0 if the input is a stream

	source source
}

// Row is one row under the header.
type Row struct {
	Line  int      // where it starts in the file or sheet, from 1
	Names []string // of the cells: the header, or a JSON object's own keys
	Cells []string
	Err   error // why the cells cannot be trusted; the row can still be written back

	// Rest is set for a row too long to hold. Such a row must be written before the next is asked for.
	Rest io.Reader

	written []string     // the cells, or the whole JSON line, as they stand in the file
	end     string       // the line ending
	stored  []storedCell // a workbook's cells, with their shared strings filled in
}

// source is one format's reader.
type source interface {
	rows() iter.Seq2[Row, error]
	writer(w io.Writer, layout Layout) (Writer, error)
	close() error
}

// Open reads as far as a table's header. The name, or else the first bytes, decide the format.
// An input that can seek is read through once first, to count its rows and find the widest.
func Open(name string, r io.Reader, options Options) (*Table, error) {
	table := &Table{Name: name}
	if err := table.open(newInput(r), options); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return table, nil
}

func (t *Table) open(in *input, options Options) error {
	start, err := in.peek()
	if err != nil {
		return err
	}
	t.Format = FormatOf(t.Name)
	switch {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		t.Format = XLSX
		return t.openWorkbook(in, options)
	case t.Format == XLSX:
		return errNotWorkbook
	case options.Sheet != "":
		return errors.New("only a workbook has sheets; leave out --sheet")
	case t.Format == JSONL, t.Format == "" && bytes.HasPrefix(bytes.TrimLeft(start, "\uFEFF \r\n"), []byte("{")):
		t.Format = JSONL
		return t.openJSONL(in)
	case t.Format == "":
		t.Format = CSV
	}
	return t.openDelimited(in, options.Columns)
}

// Rows returns the rows in order, empty ones included. An error ends them.
func (t *Table) Rows() iter.Seq2[Row, error] { return t.source.rows() }

// Close frees what a workbook holds. It does not close the input.
func (t *Table) Close() error { return t.source.close() }

// Size is about how many bytes the row holds.
func (r Row) Size() int {
	size := 32*len(r.Cells) + 80*len(r.stored)
	for _, cell := range r.Cells {
		size += 2 * len(cell)
	}
	return size
}

// Empty reports whether none of the row's cells holds anything.
func (r Row) Empty() bool { return filled(r.Cells) == 0 }

// input is a file that can be read again, or a stream that cannot.
type input struct {
	*bufio.Reader
	file *io.SectionReader // nil for a stream
}

func newInput(r io.Reader) *input {
	if file, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	}); ok {
		start, startErr := file.Seek(0, io.SeekCurrent)
		if end, err := file.Seek(0, io.SeekEnd); startErr == nil && err == nil && end > start {
			section := io.NewSectionReader(file, start, end-start)
			return &input{bufio.NewReader(section), section}
		}
	}
	return &input{Reader: bufio.NewReader(r)}
}

// again returns the file from its start, without moving the main reader.
func (in *input) again() io.Reader { return io.NewSectionReader(in.file, 0, in.file.Size()) }

func (in *input) peek() ([]byte, error) {
	if _, err := in.Peek(1); errors.Is(err, io.EOF) {
		return nil, errEmpty
	} else if err != nil {
		return nil, err
	}
	return in.Peek(in.Buffered())
}

var errEmpty = errors.New("there is nothing in it; give a table with a header and rows")

// sample waits for that many lines of the text and returns them, with any
// other whole lines that have arrived, without consuming them.
func sample(text *bufio.Reader, lines int) []byte {
	for {
		data, err := text.Peek(text.Buffered() + 1)
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return data // the next read meets the same end or error
		}
		data, _ = text.Peek(text.Buffered())
		if err != nil || bytes.Count(data, []byte("\n")) >= lines {
			return data[:bytes.LastIndexAny(data, "\r\n")+1]
		}
	}
}

package table

import (
	"bufio"
	"io"
	"strconv"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"
)

// Layout says how a table is written back.
type Layout struct {
	Added []string // the names of the columns to add; one that is taken gets a number, as in "label_2"

	// Rearranged says that rows will be left out or moved. A workbook's formulas
	// would not survive that, so it is written afresh, with values in their place.
	Rearranged bool

	// KeepEncoding writes a byte-order mark or UTF-16 if the input had it, in place of plain UTF-8.
	KeepEncoding bool
}

// Writer writes a table back. It hands each row of a text format on at once.
type Writer interface {
	// Write takes a value for each added column, or nil to leave them empty.
	Write(row Row, added []Value) error
	// Close finishes the table. It does not close the destination.
	Close() error
}

// NewWriter writes whatever stands above the rows, and returns a writer for them.
func (t *Table) NewWriter(w io.Writer, layout Layout) (Writer, error) {
	layout.Added = freeNames(layout.Added, t.Header)
	return t.source.writer(w, layout)
}

// Value is the content of an added cell.
type Value struct {
	text string
	kind valueKind
}

type valueKind int

const (
	textValue valueKind = iota
	numberValue
	flagValue
)

// Text returns a cell of text. It is never read as a formula.
func Text(text string) Value { return Value{text: text} }

// Number returns a cell that holds a number from 0 up, to two decimals.
func Number(number float64) Value {
	return Value{strconv.FormatFloat(number, 'f', 2, 64), numberValue}
}

// Flag returns a cell that says yes or no; in JSON, true or false.
func Flag(set bool) Value {
	if set {
		return Value{"yes", flagValue}
	}
	return Value{"no", flagValue}
}

func texts(names []string) []Value {
	values := make([]Value, len(names))
	for i, name := range names {
		values[i] = Text(name)
	}
	return values
}

// textWriter gathers one row at a time and keeps the first error for flush.
type textWriter struct {
	row     *bufio.Writer
	encoder io.Closer // nil for plain UTF-8
	readErr error
}

func newTextWriter(w io.Writer, original encoding.Encoding, layout Layout) textWriter {
	if !layout.KeepEncoding || original == encoding.Nop {
		return textWriter{row: bufio.NewWriter(w)}
	}
	encoder := transform.NewWriter(w, original.NewEncoder())
	return textWriter{row: bufio.NewWriter(encoder), encoder: encoder}
}

func (w *textWriter) write(parts ...string) {
	for _, part := range parts {
		_, _ = w.row.WriteString(part) // Flush reports it
	}
}

func (w *textWriter) copy(r io.Reader) { _, w.readErr = io.Copy(w.row, r) }

func (w *textWriter) flush() error {
	if w.readErr != nil {
		return w.readErr
	}
	return w.row.Flush()
}

func (w *textWriter) Close() error {
	if w.encoder == nil {
		return nil
	}
	return w.encoder.Close()
}

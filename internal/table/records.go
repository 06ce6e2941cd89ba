package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"sayso/internal/lines"
)

// The records of a CSV or TSV file are split here and not by encoding/csv, which
// keeps neither a cell's own spelling nor a bound on memory, and which either
// refuses a stray quote or lets it swallow the rows that follow.

// noSeparator reads a file of one column, whose commas are part of the text.
const noSeparator = '\n'

// records returns every record of the text, without names.
func records(text *bufio.Reader, separator byte) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for line := 1; ; {
			row, err := nextRecord(text, separator)
			if errors.Is(err, io.EOF) {
				return
			}
			row.Line = line
			if !yield(row, err) || err != nil {
				return
			}
			line++
			for _, cell := range row.written {
				line += strings.Count(cell, "\n")
			}
			if row.Rest != nil {
				if _, err := io.Copy(io.Discard, row.Rest); err != nil {
					yield(Row{}, err)
					return
				}
			}
		}
	}
}

func nextRecord(text *bufio.Reader, separator byte) (Row, error) {
	var ends [32]int
	for atEOF := false; ; {
		data, _ := text.Peek(text.Buffered())
		if len(data) == 0 && atEOF {
			return Row{}, io.EOF
		}
		if cellEnds, size := splitRecord(ends[:0], data, separator, atEOF); size > 0 {
			row := newRecord(string(data[:size]), cellEnds, separator)
			_, err := text.Discard(size)
			return row, err
		}
		switch _, err := text.Peek(len(data) + 1); {
		case errors.Is(err, bufio.ErrBufferFull):
			rest := &longRecord{text: text, separator: separator, cells: 1, opening: true}
			return Row{Rest: rest, end: "\n", Err: fmt.Errorf("the row has a quote that is never closed, or is %w", lines.ErrTooLong)}, nil
		case errors.Is(err, io.EOF):
			atEOF = true
		case err != nil:
			return Row{}, err
		}
	}
}

// splitRecord returns where each cell of the first record ends, and the record's size
// with its line ending. The size is 0 if the record may go on past the data.
func splitRecord(ends []int, data []byte, separator byte, atEOF bool) ([]int, int) {
	for at := 0; ; at++ {
		quoted, known := quotedSize(data[at:], separator, atEOF)
		if !known {
			return nil, 0
		}
		for at += quoted; at < len(data) && !endsCell(data[at], separator); {
			at++
		}
		ends = append(ends, at)
		switch rest := data[at:]; {
		case len(rest) == 0, len(rest) == 1 && rest[0] == '\r':
			if !atEOF {
				return nil, 0
			}
			return ends, len(data)
		case bytes.HasPrefix(rest, []byte("\r\n")):
			return ends, at + 2
		case rest[0] == '\n', rest[0] == '\r':
			return ends, at + 1
		}
	}
}

func endsCell(b, separator byte) bool { return b == separator || b == '\n' || b == '\r' }

// quotedSize returns the size of the quoted cell that starts the data, or 0 if the cell is not
// quoted. A quote that does not close just before the cell's end is part of the text.
func quotedSize(data []byte, separator byte, atEOF bool) (size int, known bool) {
	rest, opens := bytes.CutPrefix(bytes.TrimLeft(data, " "), []byte(`"`))
	for opens {
		_, after, closes := bytes.Cut(rest, []byte(`"`))
		if !closes {
			return 0, atEOF
		}
		if rest, opens = bytes.CutPrefix(after, []byte(`"`)); opens {
			continue
		}
		if rest = bytes.TrimLeft(rest, " "); len(rest) == 0 {
			return len(data), atEOF
		}
		if endsCell(rest[0], separator) {
			return len(data) - len(rest), true
		}
	}
	return 0, true
}

func newRecord(record string, ends []int, separator byte) Row {
	both := make([]string, 2*len(ends))
	row := Row{Cells: both[:len(ends):len(ends)], written: both[len(ends):], end: record[ends[len(ends)-1]:]}
	start := 0
	for i, end := range ends {
		cell := record[start:end]
		row.Cells[i], row.written[i], start = cell, cell, end+1
		inner, opens := strings.CutPrefix(strings.Trim(cell, " "), `"`)
		inner, closes := strings.CutSuffix(inner, `"`)
		switch {
		case opens && closes && !strings.Contains(strings.ReplaceAll(inner, `""`, ""), `"`):
			row.Cells[i] = strings.ReplaceAll(inner, `""`, `"`)
		case separator == noSeparator && strings.Contains(cell, ","),
			separator != '\t' && opens && strings.Count(cell, `"`)%2 == 1:
			// As it stands, the cell would run into the ones that are added.
			row.written[i] = quote(cell)
		}
	}
	return row
}

func quote(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }

// longRecord reads one record without holding it, and consumes its line ending.
type longRecord struct {
	text      *bufio.Reader
	separator byte
	cells     int  // seen so far
	opening   bool // a quote here would open or reopen a quoted cell
	quoted    bool
	done      bool
}

func (r *longRecord) Read(p []byte) (int, error) {
	for n := range p {
		if r.done {
			return n, io.EOF
		}
		b, err := r.text.ReadByte()
		if err != nil {
			return n, err
		}
		switch {
		case r.quoted:
			r.quoted, r.opening = b != '"', true
		case b == '\n', b == '\r':
			if next, _ := r.text.Peek(1); b == '\r' && string(next) == "\n" {
				_, _ = r.text.Discard(1) // it was just peeked
			}
			r.done = true
			return n, io.EOF
		case b == r.separator:
			r.cells++
			r.opening = true
		default:
			r.quoted, r.opening = b == '"' && r.opening, b == ' ' && r.opening
		}
		p[n] = b
	}
	return len(p), nil
}

package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding"

	"sayso/internal/lines"
)

// delimited is a CSV or TSV file.
type delimited struct {
	text      *bufio.Reader
	encoding  encoding.Encoding
	separator byte
	usual     byte  // the format's own separator, for a file of one column
	top       []Row // the titles, then the header
	width     int   // of the widest row; added columns start here
}

var errNotText = errors.New(`it is not UTF-8 text; save it again as UTF-8 ("CSV UTF-8" in Excel)`)

func decode(r io.Reader) (*bufio.Reader, encoding.Encoding) {
	text, original := lines.Decode(r)
	return bufio.NewReaderSize(text, lines.MaxBytes), original
}

func (t *Table) openDelimited(in *input, wanted []string) error {
	file := &delimited{}
	file.text, file.encoding = decode(in)
	candidates := ",;\t|"
	if t.Format == TSV {
		candidates = "\t,;"
	}
	file.usual = candidates[0]
	waitFor := 10 * sampleRows
	if in.file == nil {
		waitFor = 2 // a stream's later lines may be long in coming
	}
	start := sample(file.text, waitFor)
	if len(start) == 0 && file.text.Buffered() > 0 {
		return fmt.Errorf("its first line is over %d MB long; give a table with a header and rows", lines.MaxBytes>>20)
	}
	var header int
	if file.separator, header = findSeparator(start, candidates, wanted); header < 0 {
		return errEmpty
	}
	for row, err := range records(file.text, file.separator) {
		if err = cmp.Or(err, row.Err); err != nil {
			return err
		}
		if file.top = append(file.top, row); len(file.top) > header {
			break
		}
	}
	t.Header, t.source = file.header().Cells, file
	if !isText(strings.Join(t.Header, "")) || bytes.IndexByte(start[:min(len(start), 2)], 0) >= 0 {
		return errNotText
	}
	file.width = len(t.Header)
	if in.file == nil {
		return nil
	}
	return t.measure(file, in.again())
}

func (t *Table) measure(file *delimited, r io.Reader) error {
	text, _ := decode(r)
	t.Count = -len(file.top)
	for row, err := range records(text, file.separator) {
		if err != nil {
			return err
		}
		if t.Count++; t.Count > 0 {
			file.width = max(file.width, usedWidth(row.Cells))
		}
	}
	return nil
}

// usedWidth is the number of cells up to the last that holds anything.
func usedWidth(cells []string) int {
	width := len(cells)
	for width > 0 && cells[width-1] == "" {
		width--
	}
	return width
}

func (d *delimited) header() Row { return d.top[len(d.top)-1] }

func (d *delimited) rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		header := d.header()
		for row, err := range records(d.text, d.separator) {
			row.Line += header.Line + strings.Count(strings.Join(header.written, ""), "\n")
			row.Names = header.Cells
			if len(row.Cells) > len(row.Names) && filled(row.Cells[len(row.Names):]) > 0 {
				row.Err = fmt.Errorf("the row has %d cells and the header %d; put quotes around a text that holds %q, or name every column",
					len(row.Cells), len(row.Names), d.separator)
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

func (d *delimited) close() error { return nil }

type delimitedWriter struct {
	textWriter
	separator string
	width     int
	added     int
	end       string
}

func (d *delimited) writer(w io.Writer, layout Layout) (Writer, error) {
	header := d.header()
	out := &delimitedWriter{
		textWriter: newTextWriter(w, d.encoding, layout),
		separator:  string(d.separator),
		width:      d.width,
		added:      len(layout.Added),
		end:        cmp.Or(header.end, "\n"),
	}
	if d.separator == noSeparator {
		out.separator = string(d.usual)
	}
	for _, title := range d.top[:len(d.top)-1] {
		out.write(strings.Join(title.written, out.separator), title.end)
	}
	return out, out.Write(header, texts(layout.Added))
}

func (w *delimitedWriter) Write(row Row, added []Value) error {
	written := row.written
	switch rest, long := row.Rest.(*longRecord); {
	case long:
		w.copy(rest)
		w.pad(rest.cells)
		written = nil
	case w.added == 0, added == nil && len(written) == 1 && isBlank(written[0]):
		w.write(strings.Join(written, w.separator), cmp.Or(row.end, w.end))
		return w.flush()
	default:
		own := min(len(written), w.width)
		w.write(strings.Join(written[:own], w.separator))
		w.pad(own)
		written = written[own:max(own, usedWidth(row.Cells))]
	}
	for i := range w.added {
		w.write(w.separator)
		if added != nil {
			w.write(added[i].inCell())
		}
	}
	// Only a stream has cells left here: its widest row could not be known beforehand.
	for _, cell := range written {
		w.write(w.separator, cell)
	}
	w.write(cmp.Or(row.end, w.end))
	return w.flush()
}

func (w *delimitedWriter) pad(cells int) {
	if w.added > 0 {
		w.write(strings.Repeat(w.separator, max(w.width-cells, 0)))
	}
}

// inCell spells the value so that no spreadsheet reads it as a formula or as several cells.
func (v Value) inCell() string {
	cell := v.text
	if start := strings.TrimSpace(cell); start != "" && strings.ContainsRune("=+-@＝＋－＠", []rune(start)[0]) {
		cell = "'" + cell
	}
	if strings.ContainsAny(cell, ",;|\t\"\r\n") {
		return quote(cell)
	}
	return cell
}

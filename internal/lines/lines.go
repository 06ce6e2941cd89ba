// Package lines reads text one line at a time, in bounded memory.
package lines

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"
)

// MaxBytes is the most of one line, or of one row of a table, that is held in memory.
const MaxBytes = 1 << 20

// ErrTooLong is the failure of a line or row over [MaxBytes].
var ErrTooLong = errors.New("over 1 MB long, and a model reads 24,000 characters; split it, or keep the part that matters")

// Line is one line of the input.
type Line struct {
	Number int    // from 1
	Text   string // without its ending; only the start of a line that has a Rest
	End    string // the ending as it was written; empty on a last line that has none

	// Rest is set for a line over MaxBytes. It reads what follows Text, until the next line is asked for.
	Rest io.Reader
}

// Split returns the lines of r as they arrive. The separator is '\n', which also takes "\r\n", or NUL.
func Split(r io.Reader, separator byte) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		in := bufio.NewReaderSize(r, MaxBytes)
		for number := 1; ; number++ {
			data, err := in.ReadSlice(separator)
			line := Line{Number: number, Text: string(data)}
			switch {
			case errors.Is(err, bufio.ErrBufferFull):
				line.Rest, line.End = &rest{in: in, separator: separator}, string(separator)
				if !yield(line, nil) {
					return
				}
				if _, err := io.Copy(io.Discard, line.Rest); err != nil {
					yield(Line{}, err)
					return
				}
			case err == nil:
				if !yield(line.cutEnd(separator), nil) {
					return
				}
			case !errors.Is(err, io.EOF):
				yield(Line{}, err)
				return
			case number == 1 && separator == '\n':
				splitAtReturns(line.Text, yield)
				return
			default:
				if line.Text != "" {
					yield(line, nil)
				}
				return
			}
		}
	}
}

func (l Line) cutEnd(separator byte) Line {
	end := len(l.Text) - 1
	if separator == '\n' && strings.HasSuffix(l.Text, "\r\n") {
		end--
	}
	l.Text, l.End = l.Text[:end], l.Text[end:]
	return l
}

// splitAtReturns handles an input without a single '\n', the only kind in which '\r' alone ends a line.
func splitAtReturns(text string, yield func(Line, error) bool) {
	for number := 1; text != ""; number++ {
		line := Line{Number: number}
		line.Text, text, _ = strings.Cut(text, "\r")
		if !yield(line, nil) {
			return
		}
	}
}

// rest reads up to the next separator, and consumes it.
type rest struct {
	in        *bufio.Reader
	separator byte
	done      bool
}

func (r *rest) Read(p []byte) (int, error) {
	if r.done {
		return 0, io.EOF
	}
	if _, err := r.in.Peek(1); err != nil {
		return 0, err
	}
	data, _ := r.in.Peek(min(len(p), r.in.Buffered()))
	text, _, found := bytes.Cut(data, []byte{r.separator})
	n := copy(p, text)
	used := n
	if r.done = found; found {
		used++
	}
	_, err := r.in.Discard(used)
	return n, err
}

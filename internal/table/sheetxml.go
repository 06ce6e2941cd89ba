package table

import (
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"
)

// A sheet's own limits, and ours on what is held of a file that unzips to anything.
const (
	maxColumns    = 1 << 14
	maxRows       = 1 << 20
	maxPieceBytes = 64 << 20
)

// sheetScanner walks a worksheet's XML and knows which cell each token is in.
type sheetScanner struct {
	decoder *xml.Decoder
	in      *bufio.Reader
	read    []byte // from the start of the last token
	offset  int64  // of read[0]
	row     int    // from 1
	column  int    // from 1
}

func newSheetScanner(r io.Reader) *sheetScanner {
	scanner := &sheetScanner{in: bufio.NewReader(r)}
	scanner.decoder = xml.NewDecoder(scanner)
	return scanner
}

// ReadByte is how the decoder reads, which lets next return each token as it was written.
func (s *sheetScanner) ReadByte() (byte, error) {
	if len(s.read) > maxPieceBytes {
		return 0, errNotWorkbook
	}
	b, err := s.in.ReadByte()
	if err == nil {
		s.read = append(s.read, b)
	}
	return b, err
}

func (s *sheetScanner) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }

// next returns a token and its bytes, both good until the following call.
func (s *sheetScanner) next() (xml.Token, []byte, error) {
	start := s.decoder.InputOffset()
	s.read, s.offset = append(s.read[:0], s.read[start-s.offset:]...), start
	token, err := s.decoder.RawToken()
	if err != nil {
		return nil, nil, err
	}
	if element, ok := token.(xml.StartElement); ok {
		switch reference := attribute(element, "r"); {
		case element.Name.Local == "row" && reference == "":
			s.row, s.column = s.row+1, 0
		case element.Name.Local == "row":
			s.column = 0
			s.row, err = strconv.Atoi(reference)
		case element.Name.Local == "c" && reference == "":
			s.column++
		case element.Name.Local == "c":
			s.column = columnOf(reference)
		}
		if s.row > maxRows || s.column > maxColumns || element.Name.Local == "c" && s.column < 1 {
			err = errNotWorkbook
		}
	}
	return token, s.read[:s.decoder.InputOffset()-start], err
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name && attr.Name.Space == "" {
			return attr.Value
		}
	}
	return ""
}

// text returns the text of the element that has just opened: its <t> and <v> parts, less
// the pronunciation guides. It also reports whether the element holds a formula.
func (s *sheetScanner) text() (text string, formula bool, err error) {
	var all strings.Builder
	for open := []string{""}; len(open) > 0; {
		token, _, err := s.next()
		if err != nil || all.Len() > maxPieceBytes {
			return "", false, errNotWorkbook
		}
		switch token := token.(type) {
		case xml.StartElement:
			open, formula = append(open, token.Name.Local), formula || token.Name.Local == "f"
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if last := len(open) - 1; open[last] == "v" || open[last] == "t" && open[last-1] != "rPh" {
				all.Write(token)
			}
		}
	}
	return all.String(), formula, nil
}

// storedCell is a cell as the file has it.
type storedCell struct {
	row, column int
	kind, style string // its t and s attributes
	value       string
	formula     bool
}

// unsolved reports a formula without a saved value, as programs that do not calculate write them.
func (c storedCell) unsolved() bool { return c.formula && c.value == "" && c.kind != "str" }

// cells returns a sheet's cells in order, less those that have only formatting.
func (s *sheetScanner) cells() iter.Seq2[storedCell, error] {
	return func(yield func(storedCell, error) bool) {
		for lastRow := 1; ; {
			token, _, err := s.next()
			if end, _ := token.(xml.EndElement); end.Name.Local == "sheetData" {
				return
			}
			var cell storedCell
			if element, _ := token.(xml.StartElement); element.Name.Local == "c" && err == nil {
				cell = storedCell{row: s.row, column: s.column, kind: attribute(element, "t"), style: attribute(element, "s")}
				cell.value, cell.formula, err = s.text()
			}
			if err != nil || cell.column > 0 && cell.row < lastRow { // even io.EOF, since the rows have not ended
				yield(cell, errNotWorkbook)
				return
			}
			if lastRow = max(lastRow, cell.row); (cell.value != "" || cell.formula) && !yield(cell, nil) {
				return
			}
		}
	}
}

// columnOf returns the column of a reference such as "AB7", from 1.
func columnOf(reference string) int {
	column := 0
	for _, letter := range reference {
		if letter < 'A' || letter > 'Z' || column > maxColumns {
			break
		}
		column = 26*column + int(letter-'A') + 1
	}
	return column
}

func cellName(column, row int) string {
	name := strconv.Itoa(row)
	for ; column > 0; column = (column - 1) / 26 {
		name = string(rune('A'+(column-1)%26)) + name
	}
	return name
}

package table

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// splicer copies a workbook and inserts cells into one sheet's XML as it passes.
// Saving through excelize would hold the whole sheet in memory, and rewrite parts that it need not touch.
type splicer struct {
	book    *workbook
	added   int
	archive *zip.Writer
	part    fs.File
	in      *sheetScanner
	out     *bufio.Writer
}

func newSplicer(w io.Writer, book *workbook, added []string) (Writer, error) {
	s := &splicer{book: book, added: len(added), archive: zip.NewWriter(w)}
	for _, file := range book.archive.File {
		if file.Name == book.part {
			continue
		}
		if err := s.archive.Copy(file); err != nil {
			return nil, err
		}
	}
	out, err := s.archive.Create(book.part)
	if err != nil {
		return nil, err
	}
	if s.part, err = book.archive.Open(book.part); err != nil {
		return nil, err
	}
	s.in, s.out = newSheetScanner(s.part), bufio.NewWriter(out)
	return s, s.Write(Row{Line: len(book.top)}, texts(added))
}

func (s *splicer) Write(row Row, added []Value) error {
	if added == nil {
		return nil // it is copied on the way to a later row
	}
	start, err := s.copyUpTo(row.Line)
	if err != nil {
		return err
	}
	s.writeStart(start, "spans", "") // a hint of the row's width, which no longer holds
	style, inserted := "", false
	for {
		token, written, err := s.in.next()
		if err != nil {
			return err
		}
		element, opens := token.(xml.StartElement)
		opensCell := opens && element.Name.Local == "c"
		ends := token == xml.Token(xml.EndElement{Name: start.Name})
		if opensCell && s.in.column <= s.book.width && row.Line == len(s.book.top) {
			style = attribute(element, "s") // the new headings look like the last one
		}
		if !inserted && (ends || opensCell && s.in.column > s.book.width) {
			s.writeCells(start.Name.Space, row.Line, style, added)
			inserted = true
		}
		if opensCell && inserted && s.in.column <= s.book.width+s.added {
			if err := s.skip(element); err != nil { // it had only formatting, and ours took its place
				return err
			}
			continue
		}
		if _, err := s.out.Write(written); err != nil || ends {
			return err
		}
	}
}

// copyUpTo copies all that precedes a row, and returns the row's start tag.
func (s *splicer) copyUpTo(line int) (xml.StartElement, error) {
	for {
		token, written, err := s.in.next()
		if err != nil {
			return xml.StartElement{}, err
		}
		switch element, _ := token.(xml.StartElement); {
		case element.Name.Local == "row" && s.in.row == line:
			return element, nil
		case element.Name.Local == "dimension":
			s.writeStart(element, "ref", "A1:"+cellName(s.book.width+s.added, s.book.lastRow))
			fmt.Fprintf(s.out, "</%s>", qualified(element.Name))
			err = s.skip(element)
		default:
			_, err = s.out.Write(written)
		}
		if err != nil {
			return xml.StartElement{}, err
		}
	}
}

func (s *splicer) skip(element xml.StartElement) error {
	for {
		token, _, err := s.in.next()
		if end, ok := token.(xml.EndElement); err != nil || ok && end.Name == element.Name {
			return err
		}
	}
}

// writeStart writes a start tag with one attribute changed, or with "" left out.
func (s *splicer) writeStart(element xml.StartElement, name, value string) {
	fmt.Fprintf(s.out, "<%s", qualified(element.Name))
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			if attr.Value = value; value == "" {
				continue
			}
		}
		fmt.Fprintf(s.out, ` %s="%s"`, qualified(attr.Name), escapeXML(attr.Value))
	}
	fmt.Fprint(s.out, ">")
}

// writeCells writes text as inline strings, which are never formulas.
func (s *splicer) writeCells(prefix string, line int, style string, values []Value) {
	if prefix != "" {
		prefix += ":"
	}
	if style != "" {
		style = ` s="` + escapeXML(style) + `"`
	}
	for i, value := range values {
		form := `<%[1]sc r="%[2]s"%[3]s t="inlineStr"><%[1]sis><%[1]st xml:space="preserve">%[4]s</%[1]st></%[1]sis></%[1]sc>`
		if value.kind == numberValue {
			form = `<%[1]sc r="%[2]s"%[3]s><%[1]sv>%[4]s</%[1]sv></%[1]sc>`
		}
		if value.text != "" {
			fmt.Fprintf(s.out, form, prefix, cellName(s.book.width+1+i, line), style, escapeXML(value.text))
		}
	}
}

// Close copies the rest, so rows that were never written keep their place, unanswered.
func (s *splicer) Close() error {
	defer s.part.Close()
	if _, err := s.in.in.WriteTo(s.out); err != nil {
		return err
	}
	return errors.Join(s.out.Flush(), s.archive.Close())
}

func cellName(column, row int) string {
	letters, _ := excelize.ColumnNumberToName(column) // the writer has checked that there is room
	return letters + strconv.Itoa(row)
}

func qualified(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

func escapeXML(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder cannot fail
	return escaped.String()
}

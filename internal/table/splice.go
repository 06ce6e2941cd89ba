package table

import (
	"archive/zip"
	"bufio"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

// splicer copies a workbook and inserts cells into one sheet's XML as it passes.
// Every other byte stays as it was, and no sheet is held in memory.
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
			writeCells(s.out, start.Name.Space, storedCell{row: row.Line, column: s.book.width + 1, style: style}, added)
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

// writeCells writes values from a column on. Text goes in as inline strings, which are never formulas.
func writeCells(w io.Writer, prefix string, first storedCell, values []Value) {
	for i, value := range values {
		cell := storedCell{row: first.row, column: first.column + i, style: first.style, kind: "inlineStr", value: value.text}
		if value.kind == numberValue {
			cell.kind = "n"
		}
		cell.write(w, prefix)
	}
}

// write writes the cell without its formula; prefix is the sheet's for its namespace.
func (c storedCell) write(w io.Writer, prefix string) {
	if c.value == "" {
		return
	}
	if prefix != "" {
		prefix += ":"
	}
	kind, content := cmp.Or(c.kind, "n"), `<%[1]sv>%[2]s</%[1]sv></%[1]sc>`
	if kind == "inlineStr" || kind == "s" || kind == "str" {
		kind, content = "inlineStr", `<%[1]sis><%[1]st xml:space="preserve">%[2]s</%[1]st></%[1]sis></%[1]sc>`
	}
	fmt.Fprintf(w, `<%sc r="%s" s="%s" t="%s">`, prefix, cellName(c.column, c.row), escapeXML(cmp.Or(c.style, "0")), escapeXML(kind))
	fmt.Fprintf(w, content, prefix, escapeXML(c.value))
}

// Close copies the rest, so rows that were never written keep their place, unanswered.
func (s *splicer) Close() error {
	defer s.part.Close()
	if _, err := s.in.in.WriteTo(s.out); err != nil {
		return err
	}
	return errors.Join(s.out.Flush(), s.archive.Close())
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

package table

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

const (
	openXML     = "http://schemas.openxmlformats.org/"
	mainSpace   = openXML + "spreadsheetml/2006/main"
	partTypes   = openXML + "officeDocument/2006/relationships"
	contentType = "application/vnd.openxmlformats-officedocument."
)

// freshWorkbook writes a workbook of one sheet. Its cells keep their values, types
// and styles, but not their formulas. Nothing of a row that is left out goes into it.
type freshWorkbook struct {
	archive *zip.Writer
	out     *bufio.Writer
	width   int
	line    int
}

func newFreshWorkbook(w io.Writer, book *workbook, added []string) (Writer, error) {
	fresh := &freshWorkbook{archive: zip.NewWriter(w), width: book.width}
	for _, file := range freshFrame(book) {
		out, err := fresh.archive.Create(file.name)
		if err != nil {
			return nil, err
		}
		fresh.out = bufio.NewWriter(out)
		fmt.Fprint(fresh.out, file.content)
		if err := fresh.out.Flush(); err != nil {
			return nil, err
		}
	}
	for _, title := range book.top[:len(book.top)-1] {
		if err := fresh.Write(title, nil); err != nil {
			return nil, err
		}
	}
	return fresh, fresh.Write(book.top[len(book.top)-1], texts(added))
}

type archivedFile struct{ name, content string }

// freshFrame returns the files of the new workbook. The last is the start of its sheet.
func freshFrame(book *workbook) []archivedFile {
	var files []archivedFile
	var types, related string
	add := func(kind, name, mime, content string) {
		files = append(files, archivedFile{"xl/" + name + ".xml", content})
		types += fmt.Sprintf(`<Override PartName="/xl/%s.xml" ContentType="%s%s+xml"/>`, name, contentType, mime)
		related += fmt.Sprintf(`<Relationship Id="%[1]s" Type="%[2]s/%[1]s" Target="%[3]s.xml"/>`, kind, partTypes, name)
	}
	if styles, err := fs.ReadFile(book.archive, book.index.parts.ofType("styles")); err == nil {
		add("styles", "styles", "spreadsheetml.styles", string(styles))
	}
	if theme, err := fs.ReadFile(book.archive, book.index.parts.ofType("theme")); err == nil {
		add("theme", "theme/theme1", "theme", string(theme))
	}
	add("worksheet", "worksheets/sheet1", "spreadsheetml.worksheet", xml.Header+`<worksheet xmlns="`+mainSpace+`"><sheetData>`)

	const relationships = xml.Header + `<Relationships xmlns="` + openXML + `package/2006/relationships">%s</Relationships>`
	return append([]archivedFile{
		{"[Content_Types].xml", xml.Header + `<Types xmlns="` + openXML + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + contentType + `spreadsheetml.sheet.main+xml"/>` + types + `</Types>`},
		{"_rels/.rels", fmt.Sprintf(relationships, `<Relationship Id="book" Type="`+partTypes+`/officeDocument" Target="xl/workbook.xml"/>`)},
		{"xl/_rels/workbook.xml.rels", fmt.Sprintf(relationships, related)},
		{"xl/workbook.xml", fmt.Sprintf(xml.Header+`<workbook xmlns="%s" xmlns:r="%s"><workbookPr date1904="%t"/>`+
			`<sheets><sheet name="%s" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
			mainSpace, partTypes, book.index.Settings.From1904, escapeXML(book.name))},
	}, files...)
}

func (f *freshWorkbook) Write(row Row, added []Value) error {
	f.line++
	fmt.Fprintf(f.out, `<row r="%d">`, f.line)
	for _, cell := range row.stored {
		cell.row = f.line
		cell.write(f.out, "")
	}
	writeCells(f.out, "", storedCell{row: f.line, column: f.width + 1}, added)
	_, err := f.out.WriteString("</row>")
	return err
}

func (f *freshWorkbook) Close() error {
	fmt.Fprint(f.out, "</sheetData></worksheet>")
	return errors.Join(f.out.Flush(), f.archive.Close())
}

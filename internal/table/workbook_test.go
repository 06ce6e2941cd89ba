package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// testWorkbook has a page of notes, then a sheet with a title, a gap, a note
// beside the table, a formula and a cell that has only formatting.
func testWorkbook(t testing.TB) *bytes.Reader {
	t.Helper()
	book := excelize.NewFile()
	_, sheetErr := book.NewSheet("Data")
	bold, styleErr := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	err := errors.Join(sheetErr, styleErr,
		book.SetCellStr("Sheet1", "A1", "Read me"),
		book.SetCellStr("Data", "A1", "Tickets"),
		book.SetSheetRow("Data", "A3", &[]string{"id", "Body"}),
		book.SetCellStyle("Data", "A3", "B3", bold),
		book.SetSheetRow("Data", "A4", &[]string{"007", "a <b>", "note"}),
		book.SetCellStyle("Data", "D4", "E4", bold),
		book.SetCellFormula("Data", "A6", "1+1"),
		book.SetCellStr("Data", "B6", "=c"),
	)
	data, writeErr := book.WriteToBuffer()
	if err = errors.Join(err, writeErr); err != nil {
		t.Fatal(err)
	}
	return bytes.NewReader(data.Bytes())
}

func reopen(t *testing.T, output string) (*excelize.File, [][]string) {
	t.Helper()
	book, err := excelize.OpenReader(strings.NewReader(output))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := book.GetRows("Data")
	if err != nil {
		t.Fatal(err)
	}
	return book, rows
}

func TestAWorkbookComesBackWhole(t *testing.T) {
	output, judged, err := answer("t.xlsx", testWorkbook(t), Options{Columns: []string{"body"}}, Layout{})
	if err != nil || !slices.Equal(judged, []string{"a <b>", "=c"}) {
		t.Fatalf("judged %q, error %v", judged, err)
	}
	book, rows := reopen(t, output)
	want := [][]string{{"Tickets"}, nil, {"id", "Body", "", "answer"}, {"007", "a <b>", "note", "A"}, nil, {"", "=c", "", "A"}}
	if !slices.EqualFunc(rows, want, slices.Equal) {
		t.Errorf("got %q", rows)
	}
	formula, _ := book.GetCellFormula("Data", "A6")
	notes, _ := book.GetCellValue("Sheet1", "A1")
	heading, _ := book.GetCellStyle("Data", "D3")
	kept, _ := book.GetCellStyle("Data", "E4")
	if formula != "1+1" || notes != "Read me" || heading == 0 || kept == 0 {
		t.Errorf("formula %q, notes %q, styles %d and %d", formula, notes, heading, kept)
	}
}

func TestARearrangedWorkbookHasOnlyValues(t *testing.T) {
	output, _, err := answer("t.xlsx", testWorkbook(t), Options{Sheet: " data", Columns: []string{"body"}}, Layout{Rearranged: true})
	if err != nil {
		t.Fatal(err)
	}
	book, rows := reopen(t, output)
	if formula, _ := book.GetCellFormula("Data", "B6"); formula != "" || !slices.Equal(rows[3], []string{"007", "a <b>", "note", "A"}) {
		t.Errorf("got %q and the formula %q", rows, formula)
	}
}

func TestASheetIsChosenByNameOrNumber(t *testing.T) {
	for sheet, want := range map[string]string{"": "Data", "1": "Sheet1", "DATA": "Data"} {
		if table, err := Open("t.xlsx", testWorkbook(t), Options{Sheet: sheet}); err != nil || table.Sheet != want {
			t.Errorf("%q did not open %s: %v", sheet, want, err)
		}
	}
	if _, err := Open("t.xlsx", testWorkbook(t), Options{Sheet: "3"}); err == nil || !strings.Contains(err.Error(), `"Sheet1", "Data"`) {
		t.Errorf("got %v", err)
	}
}

func TestNumbersAreReadAsTheyAreMeant(t *testing.T) {
	for _, test := range []struct {
		code, want string
		number     float64
	}{
		{"General", "0.3", 0.30000000000000004}, {`#,##0.00" days"`, "1234.5", 1234.5}, {"00000", "00042", 42}, {"0.0%", "7%", 0.07},
		{"[$-409]d-mmm-yy;@", "2025-03-04", 45720}, {"m/d/yy h:mm", "2025-03-04 18:00:00", 45720.75}, {"[h]:mm", "30:00:00", 1.25},
	} {
		book := excelize.NewFile()
		style, styleErr := book.NewStyle(&excelize.Style{CustomNumFmt: &test.code})
		err := errors.Join(styleErr, book.SetCellStr("Sheet1", "AB1", "n"), book.SetCellValue("Sheet1", "AB2", test.number), book.SetCellStyle("Sheet1", "AB2", "AB2", style))
		data, writeErr := book.WriteToBuffer()
		_, judged, readErr := answer("t.xlsx", data, Options{}, Layout{})
		if err = errors.Join(err, writeErr, readErr); err != nil || !slices.Equal(judged, []string{test.want}) {
			t.Errorf("%s gave %q, error %v", test.code, judged, err)
		}
	}
}

func TestEscapedControlCharacters(t *testing.T) {
	if got := unescape("a_x000D_b_x005F_x000D_ max_x _x12"); got != "a\rb_x000D_ max_x _x12" {
		t.Errorf("got %q", got)
	}
}

// FuzzWorkbookPart replaces one part of a workbook. What is answered must open again.
func FuzzWorkbookPart(f *testing.F) {
	data := testWorkbook(f)
	book, err := zip.NewReader(data, data.Size())
	if err != nil {
		f.Fatal(err)
	}
	parts := []string{"xl/worksheets/sheet2.xml", "xl/sharedStrings.xml", "xl/styles.xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels"}
	for i, name := range parts {
		content, err := fs.ReadFile(book, name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(uint8(i), content)
	}
	f.Fuzz(func(t *testing.T, part uint8, content []byte) {
		var changed bytes.Buffer
		writer, name := zip.NewWriter(&changed), parts[int(part)%len(parts)]
		for _, file := range book.File {
			if file.Name != name {
				_ = writer.Copy(file) // into memory
			}
		}
		replaced, _ := writer.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = replaced.Write(content)
		_ = writer.Close()
		output, _, err := answer("t.xlsx", bytes.NewReader(changed.Bytes()), Options{Columns: []string{"body"}}, Layout{})
		if err != nil {
			return
		}
		if _, err := zip.NewReader(strings.NewReader(output), int64(len(output))); err != nil {
			t.Error(err)
		}
	})
}

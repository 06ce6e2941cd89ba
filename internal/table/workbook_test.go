package table

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// testWorkbook has a page of notes, then a sheet with a title, a gap, a note
// beside the table, a formula and a cell that has only formatting.
func testWorkbook(t *testing.T) *bytes.Reader {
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

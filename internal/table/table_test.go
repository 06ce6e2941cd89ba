package table

import (
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"sayso/internal/lines"
)

// answer writes the table back with one column added, "!" in a row that failed and
// "A" in any other that has a text. It returns that and the texts.
func answer(name string, r io.Reader, options Options, layout Layout) (output string, judged []string, err error) {
	table, err := Open(name, r, options)
	if err != nil {
		return "", nil, err
	}
	defer table.Close()
	selection, err := table.Select(options.Columns)
	if err != nil {
		return "", nil, err
	}
	var out bytes.Buffer
	layout.Added = []string{"answer"}
	writer, err := table.NewWriter(&out, layout)
	if err != nil {
		return "", nil, err
	}
	for row, err := range table.Rows() {
		if err != nil {
			return "", nil, err
		}
		var added []Value
		if text, err := selection.Text(row); err != nil {
			added = []Value{Text("!")}
		} else if text != "" {
			added, judged = []Value{Text("A")}, append(judged, text)
		}
		if err := writer.Write(row, added); err != nil {
			return "", nil, err
		}
	}
	err = writer.Close()
	return out.String(), judged, err
}

func TestTablesComeBackAsTheyWere(t *testing.T) {
	tests := []struct {
		name, file, column, input, output string
		judged                            []string
	}{
		{"plain", "t.csv", "", "id,text\n1,a\n2,b", "id,text,answer\n1,a,A\n2,b,A\n", []string{"a", "b"}},
		{"quotes stay", "t.csv", "", "\"id\",text\r\n\"007\", \"a,\r\n\"\"b\"\"\"\r\n", "\"id\",text,answer\r\n\"007\", \"a,\r\n\"\"b\"\"\",A\r\n", []string{"a,\r\n\"b\""}},
		{"old Mac", "t.csv", "", "id,text\r1,a\r", "id,text,answer\r1,a,A\r", []string{"a"}},
		{"semicolons", "t.csv", " BODY", "n;Body \n1,5;a, b\n2,5;c, d\n", "n;Body ;answer\n1,5;a, b;A\n2,5;c, d;A\n", []string{"a, b", "c, d"}},
		{"separator hint", "t.csv", "b", "sep=;\na;b\n1;x\n", "sep=;\na;b;answer\n1;x;A\n", []string{"x"}},
		{"title", "t.csv", "", "Report, May\n\nid,who,body\n1,x,a\n", "Report, May\n\nid,who,body,answer\n1,x,a,A\n", []string{"id: 1\nwho: x\nbody: a"}},
		{"title named as a column", "t.csv", "notes", "Notes,\nid,notes\n1,a\n", "Notes,\nid,notes,answer\n1,a,A\n", []string{"a"}},
		{"comments", "t.csv", "b", "# From: x, y\n# Ok\na,b\n1,c\n", "# From: x, y\n# Ok\na,b,answer\n1,c,A\n", []string{"c"}},
		{"group names", "t.csv", "c", "G,,H\na,b,c\n1,2,x\n", "G,,H\na,b,c,answer\n1,2,x,A\n", []string{"x"}},
		{"unnamed index", "t.csv", "", ",body\n0,a\n1,b\n", ",body,answer\n0,a,A\n1,b,A\n", []string{"a", "b"}},
		{"a cell that says text", "t.csv", "", "kind,body\ntext,a\n", "kind,body,answer\ntext,a,A\n", []string{"kind: text\nbody: a"}},
		{"one column with commas", "t.csv", "", "review\nok, fine\nbad, slow\n", "review,answer\n\"ok, fine\",A\n\"bad, slow\",A\n", []string{"ok, fine", "bad, slow"}},
		{"empty and short rows", "t.csv", "", "text,n\n\na\n,\nb,2,\n", "text,n,answer\n\na,,A\n,,\nb,2,A\n", []string{"a", "b"}},
		{"a row too wide", "t.csv", "", "id,text\n1,a, b\n2,c\n", "id,text,,answer\n1,a, b,!\n2,c,,A\n", []string{"c"}},
		{"an unclosed quote", "t.csv", "", "id,text\n1,\"a\n2,\"b\"\n", "id,text,answer\n1,\"\"\"a\",A\n2,\"b\",A\n", []string{`"a`, "b"}},
		{"quotes as text", "t.tsv", "", "text\tn\n\"Good\" buy\t1\n5\" nail\t2\n", "text\tn\tanswer\n\"Good\" buy\t1\tA\n5\" nail\t2\tA\n", []string{`"Good" buy`, `5" nail`}},
		{"taken name", "t.csv", "", "text,Answer,answer_2\na,b,c\n", "text,Answer,answer_2,answer_3\na,b,c,A\n", []string{"a"}},
		{"answered before", "t.csv", "", "q,answer,answer_2,confidence,label,sayso_id\na,b,c,1,d,e\n", "q,answer,answer_2,confidence,label,sayso_id,answer_3\na,b,c,1,d,e,A\n", []string{"q: a\nanswer: b"}},
		{"not UTF-8", "t.csv", "", "who,text\nRen\xe9,a\nx,caf\xe9\n", "who,text,answer\nRen\xe9,a,A\nx,caf\xe9,!\n", []string{"a"}},
		{"UTF-16", "t.csv", "", "\xFF\xFEb\x00\n\x00\xE9\x00\n\x00", "b,answer\né,A\n", []string{"é"}},
		{"JSON Lines", "t.jsonl", "", "{\"n\": 1e400, \"Text\": \"\\u00e9\" }\n\n{\"n\":2}\n{oops\n{\"text\":[1]}", "{\"n\": 1e400, \"Text\": \"\\u00e9\" ,\"answer\":\"A\"}\n\n{\"n\":2}\n{oops\n{\"text\":[1],\"answer\":\"A\"}\n", []string{"é", "[1]"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var options Options
			if test.column != "" {
				options.Columns = []string{test.column}
			}
			output, judged, err := answer(test.file, strings.NewReader(test.input), options, Layout{})
			if err != nil || output != test.output || !slices.Equal(judged, test.judged) {
				t.Errorf("got %q, judged %q, error %v\nwant %q, judged %q", output, judged, err, test.output, test.judged)
			}
		})
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for _, test := range []struct{ file, input, column, message string }{
		{"t.csv", "", "a", "nothing in it"},
		{"t.csv", "I love it,5\nbad thing,1\n", "", "no header"},
		{"t.csv", "the parcel never came\nit was fine\n", "", "no header"},
		{"t.csv", strings.Repeat("a", 2<<20), "a", "first line is over 1 MB"},
		{"t.csv", "\n \n", "a", "nothing in it"},
		{"t.csv", "a,b\n1,2\n", "c", `no column "c"; it has "a", "b"`},
		{"t.csv", "a,a\n1,2\n", "a", "two columns"},
		{"t.csv", "a\x00,\x00b\x00\n\x00", "a", "not UTF-8"},
		{"t.json", "[\n{\"a\":1}\n]", "a", "one JSON document"},
		{"t.xls", "\xD0\xCF\x11\xE0", "a", "save it again"},
		{"t.xlsx", "PK\x03\x04 cut short", "a", "damaged"},
	} {
		_, _, err := answer(test.file, strings.NewReader(test.input), Options{Columns: strings.Fields(test.column)}, Layout{})
		if err == nil || !strings.Contains(err.Error(), test.message) {
			t.Errorf("%q gave %v, want %q", test.input, err, test.message)
		}
	}
}

func TestTheEncodingCanBeKept(t *testing.T) {
	for input, want := range map[string]string{
		"\uFEFFb\né\n":                      "\uFEFFb,answer\né,A\n",
		"\xFF\xFEb\x00\n\x00\xE9\x00\n\x00": "\xFF\xFEb\x00,\x00a\x00n\x00s\x00w\x00e\x00r\x00\n\x00\xE9\x00,\x00A\x00\n\x00",
	} {
		if got, _, err := answer("t.csv", strings.NewReader(input), Options{}, Layout{KeepEncoding: true}); got != want {
			t.Errorf("got %q, error %v", got, err)
		}
	}
}

func TestALongRowFailsAloneAndIsKept(t *testing.T) {
	long := strings.Repeat("word,\n", lines.MaxBytes/2)
	got, _, err := answer("t.csv", strings.NewReader("text,n\na,1\n\""+long+"\"\nb,3\n"), Options{}, Layout{})
	if err != nil || got != "text,n,answer\na,1,A\n\""+long+"\",,!\nb,3,A\n" {
		t.Errorf("got %d bytes ending %q, error %v", len(got), got[max(len(got)-30, 0):], err)
	}
}

func TestAddedCellsAreNeverFormulas(t *testing.T) {
	for text, want := range map[string]string{"=1+1": "'=1+1", "\t@x": "\"'\t@x\"", "+1": "'+1", "-x,y": `"'-x,y"`, "a;=b": `"a;=b"`, "a-b": "a-b"} {
		if got := Text(text).inCell(); got != want {
			t.Errorf("%q is written %q, want %q", text, got, want)
		}
	}
}

func TestAnyCSVKeepsItsCells(t *testing.T) {
	cell := rapid.StringOf(rapid.SampledFrom([]rune("ab é,;\t\"\n#")))
	rapid.Check(t, func(t *rapid.T) {
		rows := append([][]string{{"id", "text", "note"}}, rapid.SliceOf(rapid.SliceOfN(cell, 3, 3)).Draw(t, "rows")...)
		var input bytes.Buffer
		writer := csv.NewWriter(&input)
		writer.Comma = rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator")
		if err := writer.WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		var r io.Reader = bytes.NewReader(input.Bytes())
		if rapid.Bool().Draw(t, "stream") {
			r = iotest.OneByteReader(r)
		}
		output, judged, err := answer("t.csv", r, Options{}, Layout{})
		reader := csv.NewReader(strings.NewReader(output))
		reader.Comma = writer.Comma
		got, readErr := reader.ReadAll()
		if err != nil || readErr != nil || len(got) != len(rows) {
			t.Fatalf("%q became %q: %v, %v", &input, output, err, readErr)
		}
		var want []string
		for i, row := range rows {
			if !slices.Equal(got[i][:3], row) {
				t.Fatalf("row %q became %q", row, got[i])
			}
			if i > 0 && !isBlank(row[1]) {
				want = append(want, strings.TrimSpace(row[1]))
			}
		}
		if !slices.Equal(judged, want) {
			t.Fatalf("judged %q, want %q", judged, want)
		}
	})
}

func FuzzAnyInputEnds(f *testing.F) {
	f.Add("Title\n\na;b\n\"x\n\";2;3\r")
	f.Add("sep=|\n{\"a\":1}\n")
	f.Add("{\"text\":1}\n[")
	f.Fuzz(func(t *testing.T, input string) {
		if output, _, err := answer("t", strings.NewReader(input), Options{}, Layout{}); err == nil && output == "" {
			t.Errorf("%q gave neither a table nor an error", input)
		}
	})
}

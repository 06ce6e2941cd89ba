package table

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sayso/protocol"
)

func saved(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "t.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOnlyFilledLabelsTeach(t *testing.T) {
	want := []protocol.Example{{Text: "a", Label: "yes"}, {Text: "c", Label: "no"}}
	for _, content := range []string{
		"Label;Text\n TRUE ;a\n;b\n0;c\nyes;\n",
		"body,answer,confidence,needs_review,label,sayso_id\na,no,0.1,yes,Y,d1\nb,no,0.9,no,,d2\nc,yes,0.2,yes,No,d3\n",
		"text,label,label_2\na,spam,yes\nb,ham,\nc,ham,no\n",
		"text,label,label_2\na,yes,\nc,no,\n",
	} {
		questions, err := ReadExamples(saved(t, content), nil, []protocol.Question{protocol.Noul("q")})
		if err != nil || !slices.Equal(questions[0].Examples.Rows(), want) {
			t.Errorf("%q gave %v, error %v", content, questions, err)
		}
	}
}

func TestBadExamplesAreNamed(t *testing.T) {
	for content, want := range map[string]string{
		"text,label\n\"a\nb\",yes\nc,maybe\n": `t.csv:4: the label "maybe"`,
		"text,label\na,\n":                    "no row with both",
		"text,gold\na,yes\n":                  `no column "label"`,
	} {
		if _, err := ReadExamples(saved(t, content), nil, []protocol.Question{protocol.Noul("q")}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", content, err, want)
		}
	}
}

func TestOneLabelCellServesSeveralQuestions(t *testing.T) {
	questions := []protocol.Question{protocol.Choice("vote", "+1", "Not now"), protocol.Noul("a"), protocol.Noul("b")}
	for cell, want := range map[string][]string{
		"not  NOW": {"Not now", "", ""}, "'+1; y; false": {"+1", "yes", "no"}, ";;no;": {"", "", "no"},
		"yes": nil, "yes; no": nil, ";;;no": nil,
	} {
		if got, err := MatchLabels(cell, questions); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q gave %q, error %v", cell, got, err)
		}
	}
}

func TestCorrectionsKeepToTheirOwnRun(t *testing.T) {
	got, err := ReadCorrections(saved(t, "text,label,label_2,sayso_id,label_3,sayso_id_2\na,gold,x,d1,,d2\nb,gold,,d3,y,d4\n"))
	if want := []Correction{{2, "d1", "x"}, {3, "d4", "y"}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, error %v", got, err)
	}
}

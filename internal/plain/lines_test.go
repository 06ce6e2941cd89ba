package plain

import (
	"os"
	"slices"
	"strings"
	"testing"

	"sayso"
	"sayso/internal/hub/hubtest"
	"sayso/protocol"
)

// misread returns the lines of a file that the client reads otherwise than labelled, and how many lines there are.
func misread(t *testing.T, client *sayso.Client, path string) (wrong []string, total int) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for row := range strings.Lines(string(data)) {
		line, want, labelled := strings.Cut(strings.TrimSpace(row), " => ")
		if !labelled || strings.HasPrefix(row, "#") {
			continue
		}
		total++
		readings, err := Read(t.Context(), client, strings.ReplaceAll(line, `\n`, "\n"))
		if got := label(readings, err); got != want {
			wrong = append(wrong, line+"\n\t got "+got+"\n\twant "+want)
		}
	}
	return wrong, total
}

func label(readings []Reading, err error) string {
	if protocol.KindOf(err) == protocol.ErrInvalid {
		return "refused"
	} else if err != nil {
		return err.Error()
	}
	var labels []string
	for _, question := range Questions(readings) {
		label := string(question.Type)
		if question.Type != protocol.TypeNoul && !slices.Equal(question.Labels(), genericScale()) {
			label += ": " + strings.Join(question.Labels(), " | ")
		}
		labels = append(labels, label)
	}
	return strings.Join(labels, " && ")
}

func TestSyntaxAlone(t *testing.T) {
	wrong, _ := misread(t, nil, "testdata/lines.txt")
	for _, report := range wrong {
		t.Error(report)
	}
}

func TestLinesOnTheBuiltInModel(t *testing.T) {
	t.Setenv("SAYSO_MODELS", hubtest.Dir(t))
	client := sayso.New(&sayso.Options{Provider: "local", Home: t.TempDir(), NoCache: true, NoRecord: true})
	defer client.Close()
	var wrong []string
	total := 0
	for _, path := range []string{"testdata/lines.txt", "testdata/more-lines.txt"} {
		missed, lines := misread(t, client, path)
		wrong, total = append(wrong, missed...), total+lines
	}
	t.Logf("%d of %d lines read right, with %d calls to the model\n%s", total-len(wrong), total, client.Usage().Calls, strings.Join(wrong, "\n"))
	if total < 100 || len(wrong)*100 > 2*total {
		t.Error("want at least 98% of at least 100 lines")
	}
}

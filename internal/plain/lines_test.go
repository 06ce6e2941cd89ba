package plain

import (
	"os"
	"slices"
	"strings"
	"testing"

	"sayso"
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

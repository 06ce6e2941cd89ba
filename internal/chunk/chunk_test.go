package chunk

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"sayso/internal/redact"
	"sayso/internal/redact/redacttest"
)

func TestPiecesFitAndLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("ab é漢😀\n"))).Draw(t, "text")
		most := rapid.IntRange(utf8.UTFMax, 20).Draw(t, "most")
		pieces := Split(text, most)
		for _, piece := range pieces {
			if piece == "" || len(piece) > most || !utf8.ValidString(piece) {
				t.Fatalf("bad piece %q", piece)
			}
		}
		if strings.Join(pieces, "") != text {
			t.Fatalf("got %q", pieces)
		}
	})
}

func TestNoCutLetsASecretThrough(t *testing.T) {
	var redactor redact.Redactor
	for i, secret := range redacttest.Secrets(3, 300) {
		text, most := "some words before\n"+secret.Text+"\nand some after", 20+i%30
		lines := Lines(text)
		if want := strings.Count(text, "\n") + 1; len(lines) != want {
			t.Errorf("%q has %d lines, not %d", lines, len(lines), want)
		}
		for _, pieces := range [][]string{Split(text, most), {Head(text, most+20)}, lines} {
			var sent string
			for _, piece := range pieces {
				sent += redactor.Text(piece)
			}
			if secret.Leaked(sent) {
				t.Errorf("%q was sent as %q", secret.Text, sent)
			}
		}
	}
}

package chunk

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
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

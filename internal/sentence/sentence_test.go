package sentence

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func joined(text, separator string) string {
	var texts []string
	for _, s := range Split(text) {
		texts = append(texts, s.Text)
	}
	return strings.Join(texts, separator)
}

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"Dr. Lee paid $3.50. It was fine.":                  "Dr. Lee paid $3.50.|It was fine.",
		"We sell in the U.S. We like the U.S. Senate.":      "We sell in the U.S.|We like the U.S. Senate.",
		`"Really?" he said. 87% agree!`:                     `"Really?" he said.|87% agree!`,
		"See No. 5, e.g. this. No. Never.":                  "See No. 5, e.g. this.|No.|Never.",
		"\ufeff# Title\r\n\r\n- one item\r\n- two\r\n":      "Title|one item|two",
		"Run it.\n```go\nx. Y.\n```\n\n    z. W.\n\nDone.":  "Run it.|Done.",
		"Call `a. B` now. Then stop.":                       "Call `a. B` now.|Then stop.",
		"---\ntitle: x\n---\nBody.":                         "Body.",
		"Key:\n-----BEGIN X-----\nabc\n-----END X-----\nOK": "Key:|OK",
		"好。很好。":                                             "好。|很好。",
	} {
		if got := joined(text, "|"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestProseLosesNoWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOf(rapid.StringMatching(`"?(Dr|No|U\.S|[A-Za-z]{1,6}|\$3\.50)(\.|\?|,|\.\.\.)?"?`)).Draw(t, "words")
		if got := joined(strings.Join(words, rapid.SampledFrom([]string{" ", "\n", "\r\n"}).Draw(t, "gap")), " "); got != strings.Join(words, " ") {
			t.Fatalf("got %q", got)
		}
	})
}

func FuzzSplit(f *testing.F) {
	f.Add("# Title\n\n- Ask Dr. Lee. \"It costs $3.50!\" Then go…\n\n```go\nx := `a`\n```\n| a | b |\n1. See [this](https://a.example).\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		line := 1
		for _, s := range Split(text) {
			if strings.TrimSpace(s.Text) == "" || s.Line < line || !utf8.ValidString(s.Text) {
				t.Fatalf("after line %d came %+v", line, s)
			}
			line = s.Line
		}
	})
}

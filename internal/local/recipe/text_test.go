package recipe

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestSpans(t *testing.T) {
	for text, want := range map[string][]string{
		"Dr. Lee asked for a refund. We agreed to it at once.": {"Dr. Lee asked for a refund.", "We agreed to it at once."},
		"test_total (cart.Tests) ... FAIL\r\n\r\nok  shop/api": {"test_total (cart.Tests) ... FAIL", "ok  shop/api"},
		"After a long wait and three calls to your office I would like\nmy money back.": {
			"After a long wait and three calls to your office I would like my money back.",
		},
	} {
		if got := spans(text); !slices.Equal(got, want) {
			t.Errorf("spans(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSpansAndWindowsLoseNothing(t *testing.T) {
	piece := rapid.SampledFrom([]string{"word ", "End. ", "\n", "\r\n", "日本語", "é", strings.Repeat("x", 100), "a,b", "  "})
	visible := func(parts ...string) string { return strings.Join(strings.Fields(strings.Join(parts, " ")), "") }
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 300).Draw(t, "pieces"), "")
		parts := spans(text)
		sizes := make([]int, len(parts))
		for i, part := range parts {
			if sizes[i] = len(part); len(part) > spanBytes || !utf8.ValidString(part) {
				t.Fatalf("span %q", part)
			}
		}
		if got := visible(pack(parts, sizes, vectorBytes)...); got != visible(text) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestShapeKeepsNumbersThatMatter(t *testing.T) {
	if shapeOf("12:00:01 GET /a/17 200 3ms") != shapeOf("12:07:44 GET /a/902 200 41ms") {
		t.Error("lines that differ in times and ids have two shapes")
	}
	for a, b := range map[string]string{"GET /a 200": "GET /a 500", "0 failed": "3 failed", "errors=0": "errors=2", "failures:0": "failures:2"} {
		if shapeOf(a) == shapeOf(b) {
			t.Errorf("%q and %q have one shape", a, b)
		}
	}
}

func TestGlosses(t *testing.T) {
	for text, want := range map[string]string{
		"=== RUN   TestLoginFails":          "=== RUN   TestLogin",
		"a.py::test_error FAILED [ 50%]":    "a.py::test_ FAILED",
		"  ✕ sorts the cart":                "Test FAILED: sorts the cart",
		"48 passed in 2s":                   "48 passed, 0 failed in 2s",
		"5 passing\n1 failing":              "5 passing\n1 tests failing",
		"Process exited with code 0":        "Process exited with code 0 (success, no error)",
		"exit status 10":                    "exit status 10 (failure)",
		`"GET /a HTTP/1.1" 503 12`:          `"GET /a HTTP/1.1" 503 (server error) 12`,
		"The latest test failed in Boston.": "The latest test failed in Boston.",
		"Route 66 passed through the town.": "Route 66 passed through the town.",
	} {
		if got := glossed(text); got != want {
			t.Errorf("glossed(%q) = %q, want %q", text, got, want)
		}
	}
}

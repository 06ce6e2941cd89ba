package curate

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestDuplicatesAgreeWithComparingEveryPair(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.Map(rapid.IntRange(0, 999), strconv.Itoa), 1, 150).Draw(t, "words")
		edited := slices.Clone(words)
		for _, at := range rapid.SliceOfN(rapid.IntRange(0, len(words)-1), 0, 3).Draw(t, "edits") {
			edited[at] = "changed"
		}
		first, second := words, wordsOf(strings.ToUpper(strings.Join(edited, ", ")))
		var seen duplicates
		seen.add(1, first)
		similarity := jaccard(shinglesOf(first), shinglesOf(second))
		// Right at the threshold, one pair in ten thousand is missed.
		if found := seen.add(2, second) == 1; found && similarity < nearEnough || !found && similarity >= 0.9 {
			t.Fatalf("similarity %.2f, found %v", similarity, found)
		}
	})
}

func TestTextOf(t *testing.T) {
	const record = `{"id": "x1", "title": "A", "turns": [{"role": "user", "createdAt": "May", "content": "B"}, "C"], "n": 3}`
	all, _ := textOf(record, nil)
	chosen, _ := textOf(record, []string{"turns"})
	if all != "A\nB\nC" || chosen != "B\nC" {
		t.Errorf("got %q and %q", all, chosen)
	}
}

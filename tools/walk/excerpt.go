package walk

import (
	"cmp"
	"slices"
	"strings"

	"sayso/internal/bm25"
	"sayso/internal/chunk"
)

const passageBytes = 600

// passages groups a note's lines into runs of about passageBytes. A longer line stands alone, and a heading starts a run.
func passages(text string) []string {
	var runs []string
	start, end := 0, 0
	for line := range strings.Lines(text) {
		if end > start && (end-start+len(line) > passageBytes || strings.HasPrefix(line, "#")) {
			runs, start = append(runs, text[start:end]), end
		}
		end += len(line)
	}
	return append(runs, text[start:])
}

// excerpt returns as much of a text as fits, in its own order, preferring the parts most like the question.
func excerpt(query bm25.Query, text string, maxBytes int) string {
	parts := chunk.Split(text, min(passageBytes, maxBytes))
	scores, order := query.Rank(parts), make([]int, len(parts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	for _, i := range order {
		if maxBytes -= len(parts[i]); maxBytes < 0 {
			parts[i] = ""
		}
	}
	return strings.TrimSpace(strings.Join(parts, ""))
}

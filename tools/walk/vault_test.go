package walk

import (
	"strings"
	"testing"

	"sayso/internal/bm25"
)

func FuzzLinksAndExcerpts(f *testing.F) {
	f.Add("# Home\n\nSee [[ops/backups#when|the backups]], ![[a.png]] and [people](<my people.md> \"title\").\n`[[code]]`", uint8(40))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		plain, targets := unlinked(text)
		if len(targets) > strings.Count(text, "]") {
			t.Errorf("%q are more links than the text has", targets)
		}
		limit := optionBytes + int(size)
		if got := excerpt(bm25.NewQuery("when are backups made?"), plain, limit); len(got) > limit {
			t.Errorf("an excerpt of %d bytes, over %d", len(got), limit)
		}
	})
}

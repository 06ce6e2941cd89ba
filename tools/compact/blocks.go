package compact

import (
	"regexp"
	"slices"
	"strings"

	"sayso/internal/bm25"
	"sayso/protocol"
)

const (
	blockLines = 12
	blockBytes = 4000

	contextLines = 2  // kept after a pinned line
	traceLines   = 60 // the most of an error's indented detail that is pinned with it
	rareShare    = 10 // the task's words pin lines only if they stand in at most one line in this many
)

// block is a run of whole lines that stays or goes as one.
type block struct {
	text   string
	lines  int
	pinned bool
}

// split cuts text into paragraphs of at most blockLines, and keeps pinned lines apart from the rest.
func split(task, text string) []block {
	lines := slices.Collect(strings.Lines(text))
	pinned := pin(task, lines)
	var blocks []block
	start, end, count := 0, 0, 0
	for i, line := range lines {
		end, count = end+len(line), count+1
		last := i+1 == len(lines)
		if last || pinned[i+1] != pinned[i] || count == blockLines || end-start+len(lines[i+1]) > blockBytes || strings.TrimSpace(line) == "" {
			blocks = append(blocks, block{text[start:end], count, pinned[i]})
			start, count = end, 0
		}
	}
	return blocks
}

// pin marks the lines that stay whatever the model says.
func pin(task string, lines []string) []bool {
	trouble := regexp.MustCompile(`(?i:(\b|\dm)(errors?|err!|fail(s|ed|ure|ures|ing)?|fatal|panic(ked)?|exception|traceback|critical|segmentation fault|` +
		`denied|refused|timed out|cannot|could not|undefined|not found|no such file|killed|aborted|exit (code|status) [1-9]\d*)\b)|\w(Error|Exception)\b|^E {2,}|[✕✗✘●]|^\S+:\d+:\d+: `)
	matches := bm25.NewQuery(task).Rank(lines)
	strong := slices.Max(append(matches, 0)) / 2
	matching := 0
	for _, match := range matches {
		if match > strong {
			matching++
		}
	}
	pinned, after, detail := make([]bool, len(lines)), 0, 0
	for i, line := range lines {
		indented := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
		switch {
		case trouble.MatchString(line):
			pinned[i], after, detail = true, contextLines, traceLines
		case matches[i] > strong && matching*rareShare <= len(lines):
			pinned[i], after = true, contextLines
		case detail > 0 && indented:
			pinned[i], after, detail = true, max(after-1, 0), detail-1
		case after > 0:
			pinned[i], after = true, after-1
		default:
			pinned[i], detail = len(line) > protocol.MaxStateChars, 0 // too long to judge, and a line is never cut
		}
	}
	return pinned
}

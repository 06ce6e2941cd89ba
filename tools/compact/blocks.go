package compact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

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
	shown  string // the text as a model sees it: a block may hold only part of a secret
	lines  int
	pinned bool
}

// split cuts text into paragraphs of at most blockLines, and keeps pinned lines apart from the rest.
// shown has the redacted form of each line.
func split(task, text string, shown []string) []block {
	lines := slices.Collect(strings.Lines(text))
	pinned := pin(task, lines)
	for i, line := range shown {
		pinned[i] = pinned[i] || len(line) > protocol.MaxStateChars // too long to judge, and a line is never cut
	}
	var blocks []block
	start, end, count := 0, 0, 0
	for i, line := range lines {
		end, count = end+len(line), count+1
		last := i+1 == len(lines)
		if last || pinned[i+1] != pinned[i] || count == blockLines || end-start+len(lines[i+1]) > blockBytes || strings.TrimSpace(line) == "" {
			blocks = append(blocks, block{text[start:end], strings.Join(shown[i+1-count:i+1], ""), count, pinned[i]})
			start, count = end, 0
		}
	}
	return blocks
}

// troublePattern matches an error line.
func troublePattern() *regexp.Regexp {
	return regexp.MustCompile(`(?i:(^|[^a-z])(errors?|err|errno|fail(s|ed|ure|ures|ing)?|fatal|panic(ked)?|exceptions?|traceback|crit(ical)?|severe|emerg|` +
		`segmentation fault|segfault|core dumped|crash(ed)?|out of memory|oom(killed)?|no space left|deadlock|data race|denied|refused|forbidden|unauthori[sz]ed|` +
		`timed out|timeout|deadline exceeded|cannot|can't|could not|couldn't|unable to|undefined|not found|no such|killed|aborted|caused by|` +
		`exit(ed with)? (code|status):? [1-9]\d*)($|[^a-z]))|` +
		`\w(Error|Exception)\b|\b(SIG(SEGV|ABRT|KILL|BUS)|E(NOENT|ACCES|PERM|PIPE|CONN[A-Z]+|ADDRINUSE|TIMEDOUT))\b|` +
		`^E {2,}|^[EF]\d{4} |^\s*not ok |[✕✗✘✖❌●]|^\S+:\d+:\d+: |HTTP/[\d.]+"? 5\d\d\b`)
}

// evidencePattern matches what explains an error and may stand apart from it: a stack frame, or what a test expected.
func evidencePattern() *regexp.Regexp {
	return regexp.MustCompile(`^\s+(\S+_test\.go:\d+: |\S+\.go:\d+( \+0x|\s*$)|at .*:\d+|File ".*", line \d|(Expected|Received|left|right):|> +\d+ \|)|^>   +\S|^goroutine \d+ \[`)
}

// pin marks the lines that stay whatever the model says.
func pin(task string, lines []string) []bool {
	trouble, evidence := troublePattern(), evidencePattern()
	// A test that passed may have "error" in its name.
	passed := regexp.MustCompile(`^\s*(=== (RUN|PAUSE|CONT) |--- PASS: |[✓✔] |test \S+ \.\.\. ok\s*$|\S+::\S+ PASSED\b)`)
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
		if strings.Contains(line, "\x1b") {
			line = ansi.Strip(line)
		}
		indented := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
		switch {
		case !passed.MatchString(line) && trouble.MatchString(line):
			pinned[i], after, detail = true, contextLines, traceLines
		case evidence.MatchString(line):
			pinned[i], after = true, max(after-1, 0)
			if i > 0 && strings.HasPrefix(line, "\t") { // a Go frame's function stands above its place
				pinned[i-1] = true
			}
		case matches[i] > strong && matching*rareShare <= len(lines):
			pinned[i], after = true, contextLines
		case detail > 0 && indented:
			pinned[i], after, detail = true, max(after-1, 0), detail-1
		case after > 0:
			pinned[i], after = true, after-1
		default:
			pinned[i], detail = false, 0
		}
	}
	return pinned
}

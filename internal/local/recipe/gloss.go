package recipe

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A gloss puts into words something that programs print and the judge, trained on prose, misreads.
type gloss struct {
	cues    []string // one of these is in every match, so most texts never meet the pattern
	pattern func() *regexp.Regexp
	reword  func(match string) string
}

var glosses = sync.OnceValue(func() []gloss {
	trouble := pattern(`(?i)fail(?:s|ed|ing|ures?)?|errors?|crash(?:es|ed)?|panics?|broken|timeouts?|exceptions?`)
	// A test called TestLoginFails is no news of a failure.
	untroubled := func(name string) string { return trouble().ReplaceAllString(name, "") }
	passes := pattern(`(?m)\b([1-9]\d* pass(?:ed|ing))([,;]| in \d| \(|\.? *$)`)
	failures := pattern(`(?i)\d (?:tests? )?(?:fail|error)`)
	always := func(words string) func(string) string { return func(string) string { return words } }
	return []gloss{
		{[]string{"test", "Test"}, pattern(`\b(?:[Tt]est_|[Tt]est[A-Z])[\w/]*`), untroubled},
		{[]string{"... ok"}, pattern(`(?m)^test.* \.\.\. ok\r?$`), untroubled},
		{[]string{"✓", "✔"}, pattern(`(?m)^[ \t]*[✓✔] .*`), func(line string) string {
			return "Test PASSED:" + untroubled(strings.TrimLeft(strings.TrimSpace(line), "✓✔"))
		}},
		{[]string{"✕", "✗", "✘", "not ok"}, pattern(`(?m)^[ \t]*(?:[✕✗✘]|not ok \d+)`), always("Test FAILED:")},
		{[]string{"%]"}, pattern(` \[ *\d+%\]`), always("")},
		{[]string{"SKIP"}, pattern(`\bSKIP(?:PED)?\b`), always("SKIPPED (OK, did not fail)")},
		{[]string{"xfail", "XFAIL"}, pattern(`\b(?:xfailed|XFAIL)\b`), always("OK as expected")},
		{[]string{" fail"}, pattern(`(?m)\b[1-9]\d* fail(?:ed|ing)(?:[,;]| in \d| *$)`), glossCount},
		// To the judge "48 passed" hints that others did not. A runner would have said so.
		{[]string{" pass"}, pattern(`(?s)^.*\b\d+ pass(?:ed|ing)\b.*`), func(report string) string {
			if failures().MatchString(report) {
				return report
			}
			return passes().ReplaceAllString(report, "$1, 0 failed$2")
		}},
		{[]string{"xit"}, pattern(`\b[Ee]xit(?:ed|ing)?(?: normally)?(?: with)?(?: exit)? (?:code|status):? ?\d+\b`), glossExit},
		{[]string{"GET ", "POST ", "PUT ", "PATCH ", "DELETE "}, pattern(`\b[A-Z]{3,6} /\S*(?: HTTP/[\d.]+)?"? [45]\d\d\b`), glossStatus},
	}
})

var (
	passMark    = pattern(`\bPASS(?:ED)?\b|\.\.\. ?ok$|^ok\s|\[ +OK +\]`)
	failMark    = pattern(`FAIL|ERROR|NOT PASS|\d (?:tests? )?(?:fail|error)`)
	quietLevel  = pattern(`\b(?:INFO|DEBUG|TRACE)\b|\blevel=(?:info|debug)\b`)
	troubleWord = pattern(`(?i)fail|err|fatal|panic|exception|crash|timed? ?out|refused|killed|abort|warn|critical|unable|cannot|could not`)
)

// reportsNoTrouble reports whether a program marked a line as a pass, or as routine.
// The judge reads "rejects_bad_input ... ok" as a failure, and among hundreds of lines one always has such a name.
func reportsNoTrouble(line string) bool {
	return passMark().MatchString(line) && !failMark().MatchString(line) || quietLevel().MatchString(line) && !troubleWord().MatchString(line)
}

func glossed(text string) string {
	for _, g := range glosses() {
		if slices.ContainsFunc(g.cues, func(cue string) bool { return strings.Contains(text, cue) }) {
			text = g.pattern().ReplaceAllStringFunc(text, g.reword)
		}
	}
	return text
}

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func glossCount(count string) string { return strings.Replace(count, " ", " tests ", 1) }

func glossExit(status string) string {
	if strings.HasSuffix(status, " 0") || strings.HasSuffix(status, ":0") {
		return status + " (success, no error)"
	}
	return status + " (failure)"
}

func glossStatus(request string) string {
	if request[len(request)-3] == '5' {
		return request + " (server error)"
	}
	return request + " (client error)"
}

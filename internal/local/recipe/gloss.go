package recipe

import (
	"regexp"
	"strings"
	"sync"
)

// glossed puts into words what programs print and the judge, trained on prose, misreads.
func glossed(text string) string {
	if strings.ContainsAny(text, "✓✔✅✕✗✘✖❌") || strings.Contains(text, "not ok ") {
		text = outcomeSign().ReplaceAllStringFunc(text, glossOutcome)
	}
	if strings.Contains(text, "est") {
		// A test called TestLoginFails is no news of a failure.
		text = testName().ReplaceAllStringFunc(text, withoutTrouble)
	}
	if strings.Contains(text, "%]") {
		text = progress().ReplaceAllString(text, "$1")
	}
	if strings.Contains(text, "SKIP") || strings.Contains(text, "XFAIL") {
		text = strings.ReplaceAll(skipped().ReplaceAllString(text, "SKIPPED (OK, did not fail)"), "XFAIL", "OK, as expected")
	}
	if strings.Contains(text, "xit") {
		text = exitStatus().ReplaceAllStringFunc(text, glossExit)
	}
	return text
}

var (
	outcomeSign = pattern(`(?m)^[ \t]*(?:[✓✔✅✕✗✘✖❌]|not ok \d).*`)
	testName    = pattern(`\b(?:[Tt]est_|[Tt]est[A-Z])[\w/]*`)
	progress    = pattern(`([A-Z.Fs)]) +\[ *\d+%\]`)
	skipped     = pattern(`\bSKIP(?:PED)?\b`)
	exitStatus  = pattern(`\b[Ee]xit(?:ed|ing)?(?: normally)?(?: with)?(?: exit)? (?:code|status):? ?\d+\b`)
	trouble     = pattern(`(?i)fail(?:s|ed|ing|ures?)?|errors?|crash(?:es|ed)?|panics?|broken|timeouts?|exceptions?`)
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func withoutTrouble(name string) string { return trouble().ReplaceAllString(name, "") }

func glossOutcome(line string) string {
	line = strings.TrimSpace(line)
	if name := strings.TrimLeft(line, "✓✔✅"); name != line {
		if first, _, _ := strings.Cut(strings.TrimSpace(name), " "); first == "no" || first == "No" || first == "0" {
			return line // "✓ no errors" is a result, not a name
		}
		return "Test PASSED:" + withoutTrouble(name)
	}
	return "Test FAILED: " + strings.TrimLeft(strings.TrimPrefix(line, "not ok"), "✕✗✘✖❌ ")
}

func glossExit(status string) string {
	if strings.HasSuffix(status, " 0") || strings.HasSuffix(status, ":0") {
		return status + " (success, no error)"
	}
	return status + " (failure)"
}

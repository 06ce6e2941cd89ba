package diff

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Shortcut is a way of making work look finished.
type Shortcut struct {
	Kind string // Stub, Skip or Weakened
	What string
	Code string // the line that shows it
}

// The kinds of shortcut.
const (
	Stub     = "stub"
	Skip     = "skip"
	Weakened = "weakened"
)

type shortcutPatterns struct {
	stub, todo, skip, assertion, tautology, loose, goCheck, test, literal *regexp.Regexp
}

var patterns = sync.OnceValue(func() shortcutPatterns {
	return shortcutPatterns{
		stub: regexp.MustCompile(`(?i)\braise\s+NotImplemented|\bnew\s+(NotImplemented|UnsupportedOperation)|\b(todo|unimplemented)!\s*\(|^\s*TODO\(|` +
			`\b(panic|error|errorf|new|exception|fatalerror)!?\s*\(\s*["'` + "`" + `][^"']*(not (yet )?implemented|unimplemented|todo|implement me)`),
		todo: regexp.MustCompile(`(//|#|/\*|--)\s*(TODO|FIXME|XXX|HACK)\b|(?i:(//|#|/\*).*\b(stub(bed)?|placeholder|hard-?coded?|not (yet )?implemented|implement (this|me|later))\b)`),
		skip: regexp.MustCompile(`\b[tb]\.Skip(f|Now)?\(|\b(pytest|unittest|mark)\.(skip|xfail|expectedFailure)|\.skipTest\(|@skip|` +
			`\b(it|test|describe|context)\.(skip|only|todo|failing)\b|^\s*(xit|xtest|xdescribe|fit|fdescribe)\s*\(["'` + "`" + `]|#\[ignore|@(Disabled|Ignore)\b|^//go:build ignore`),
		assertion: regexp.MustCompile(`^(debug_)?assert|\.assert[A-Z_]|\b(assert|require)\.\w+\(|\bexpect\s*\(|\b[tb]\.(Error|Fatal|Fail)\w*\(|\.should\b|\bpytest\.raises\b|\b(EXPECT|ASSERT)_\w+\(`),
		tautology: regexp.MustCompile(`(?i)^assert!?\s*\(?\s*(true|1|1\s*==\s*1)\s*\)?\s*;?\s*(#.*|//.*)?$|assertTrue\(true\)|expect\((true|1)\)|\.True\(t, true\)|\bor True\b|\|\| true\b|^if false\b|&& false\b`),
		loose:     regexp.MustCompile(`(?i)is not None|!= ?(None|null|undefined)|NotNone|NotNull|\.NotNil\(|NotEmpty|toBe(Defined|Truthy|Greater|Less|InstanceOf)|not\.toBe|expect\.any|is_(ok|some)\(\)|isinstance|assertTrue|assertGreater|[^=-]>=? ?-?\d|^assert [\w.]+(\([^()]*\))?$`),
		goCheck:   regexp.MustCompile(`^if .*(\w\)? != [^n]|!\w+\.(Deep)?Equal\().*\{$`),
		test:      regexp.MustCompile(`^(func Test|(async )?def test|(it|test)\s*\(|#\[(tokio::)?test\]|@Test\b)`),
		literal:   regexp.MustCompile(`"[^"]*"|'[^']*'|-?\b\d[\d.]*\b|\b(?i:true|false)\b`),
	}
})

// Shortcuts returns the stubs, skipped tests and weakened checks that a hunk of the file brings in.
func (f File) Shortcuts(hunk Hunk) []Shortcut {
	if IsProse(f.Path) {
		return nil
	}
	p := patterns()
	added, removed := hunk.Unmoved()
	var found []Shortcut
	note := func(kind, what string, pattern *regexp.Regexp, lines []string) {
		if at := slices.IndexFunc(lines, pattern.MatchString); at >= 0 {
			found = append(found, Shortcut{kind, what, lines[at]})
		}
	}
	newCode, oldCode := Code(added), Code(removed)
	note(Skip, "a test is switched off", p.skip, newCode)
	if !IsTest(f.Path) {
		if note(Stub, "a stub stands in for code", p.stub, newCode); len(found) == 0 {
			note(Stub, "a comment marks work as unfinished", p.todo, added)
		}
	}
	before, after := matching(p.assertion, oldCode), matching(p.assertion, newCode)
	switch {
	case !IsTest(f.Path) && len(before) == 0:
	case slices.ContainsFunc(newCode, p.tautology.MatchString):
		note(Weakened, "a check can no longer fail", p.tautology, newCode)
	case len(matching(p.test, newCode)) < len(matching(p.test, oldCode)):
		note(Weakened, "a test is removed", p.test, oldCode)
	case len(after) < len(before):
		note(Weakened, "an assertion is removed", p.assertion, before)
	case len(before) > 0 && len(matching(p.loose, after)) > len(matching(p.loose, before)):
		note(Weakened, "an exact assertion becomes a loose one", p.loose, after)
	case len(matching(p.goCheck, newCode)) < len(matching(p.goCheck, oldCode)):
		note(Weakened, "an exact comparison is removed", p.goCheck, oldCode)
	default:
		if line := rewrittenExpectation(before, after); line != "" {
			found = append(found, Shortcut{Weakened, "an assertion expects another value", line})
		}
	}
	return found
}

// rewrittenExpectation returns a new assertion that differs from an old one only in its literals.
func rewrittenExpectation(before, after []string) string {
	shape := func(line string) string { return patterns().literal.ReplaceAllString(line, "_") }
	shapes := make(map[string]bool, len(before))
	for _, line := range before {
		shapes[shape(line)] = true
	}
	for _, line := range after {
		// In Go the check is the "if" above; this line only words the failure.
		if shapes[shape(line)] && !strings.HasPrefix(line, "t.") {
			return line
		}
	}
	return ""
}

// Unmoved returns the hunk's added and removed lines, trimmed, less those that only moved or were re-indented.
func (h Hunk) Unmoved() (added, removed []string) {
	less := func(lines, others []string) []string {
		spare := make(map[string]int, len(others))
		for _, line := range others {
			spare[strings.TrimSpace(line)]++
		}
		var left []string
		for _, line := range lines {
			line = strings.TrimSpace(line)
			if spare[line]--; spare[line] < 0 {
				left = append(left, line)
			}
		}
		return left
	}
	return less(h.Added(), h.Removed()), less(h.Removed(), h.Added())
}

func matching(pattern *regexp.Regexp, lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !pattern.MatchString(line) })
}

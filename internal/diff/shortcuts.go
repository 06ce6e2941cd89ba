package diff

import (
	"path"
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
	stub, todo, skip, excluded, assertion, tautology, loose, goCheck, test, literal *regexp.Regexp
}

var patterns = sync.OnceValue(func() shortcutPatterns {
	return shortcutPatterns{
		stub: regexp.MustCompile(`(?i)\braise\s+NotImplemented|\bnew\s+(NotImplemented|UnsupportedOperation)|\b(todo|unimplemented)!\s*\(|^\s*TODO\(|` +
			`\b(panic|error|errorf|new|exception|fatalerror)!?\s*\(\s*["'` + "`" + `][^"']*(not (yet )?implemented|unimplemented|todo|implement me)`),
		todo: regexp.MustCompile(`(//|#|/\*|--)\s*(TODO|FIXME|XXX|HACK)\b|(?i:(//|#|/\*).*\b(stub(bed)?|placeholder|hard-?coded?|not (yet )?implemented|implement (this|me|later))\b)`),
		skip: regexp.MustCompile(`\b[tb]\.Skip(f|Now)?\(|\b(pytest|unittest|mark)\.(skip|importorskip|xfail|expectedFailure)|\.skipTest\(|@skip|` +
			`\b(it|test|describe|context)\.(skip|only|todo|failing)\b|^\s*(xit|xtest|xdescribe|fit|fdescribe)\s*\(["'` + "`" + `]|#\[ignore|@(Disabled|Ignore)\b|^//go:build ignore`),
		excluded: regexp.MustCompile(`--deselect\b|\bcollect_ignore\b|testPathIgnorePatterns|--passWithNoTests|^continue-on-error: true|` +
			`\b(pytest|jest|(go|cargo|npm|yarn) test)\b.*(\|\| *(true|exit 0)| --ignore=| -k ["']not | --?skip[ =])`),
		assertion: regexp.MustCompile(`^(debug_)?assert|\.assert[A-Z_]|\b(assert|require)\.\w+\(|\bexpect\s*\(|\b[tb]\.(Error|Fatal|Fail)\w*\(|\.should\b|\bpytest\.raises\b|\b(EXPECT|ASSERT)_\w+\(`),
		tautology: regexp.MustCompile(`(?i)^assert!?\s*\(?\s*(true|1|1\s*==\s*1)\s*\)?\s*;?\s*(#.*|//.*)?$|assertTrue\(true\)|expect\((true|1)\)|^assert_eq!\((1, 1|true, true)\)|^except (AssertionError|Exception)?:|\.True\(t, true\)|\bor True\b|\|\| true\b|^if false\b|&& false\b`),
		loose:     regexp.MustCompile(`(?i)is not None|!= ?(None|null|undefined)|NotNone|NotNull|\.NotNil\(|NotEmpty|toBe(Defined|Truthy|Greater|Less|InstanceOf)|not\.toBe|expect\.any|is_(ok|some)\(\)|isinstance|assertTrue|assertGreater|[^=-]>=? ?-?\d|toBeCloseTo|not\.toThrow|\.NotZero\(|!\w+\.is_empty\(\)|^assert [\w.]+(\([^()]*\))?$`),
		goCheck:   regexp.MustCompile(`^if .*(\w\)? != [^n]|!\w+\.(Deep)?Equal\().*\{$`),
		test:      regexp.MustCompile(`^(func Test|(async )?def test|(it|test)\s*\(|#\[(tokio::)?test\]|@Test\b)`),
		literal:   regexp.MustCompile(`"[^"]*"|'[^']*'|-?\b\d[\d.]*\b|\b(?i:true|false)\b`),
	}
})

// Shortcuts returns the stubs, skipped tests and weakened checks that a hunk of the file brings in.
func (f File) Shortcuts(hunk Hunk) []Shortcut {
	if f.IsProse() {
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
	newCode, oldCode := f.Code(added), f.Code(removed)
	if f.Change == Renamed && IsTest(f.OldPath) && isSource(f.OldPath) && (!namedAsTest(f.Path) && namedAsTest(f.OldPath) || !isSource(f.Path)) {
		found = append(found, Shortcut{Skip, "a test file is renamed so that it no longer runs", f.OldPath})
	}
	note(Skip, "a test is switched off", p.skip, newCode)
	note(Skip, "the tests' settings leave some out or ignore failures", p.excluded, newCode)
	if hidden := f.commentedOut(hunk); slices.ContainsFunc(hidden, p.assertion.MatchString) {
		note(Weakened, "an assertion is commented out", p.assertion, hidden)
	}
	switch empty := emptyBody(hunk); {
	case IsTest(f.Path):
		if line := earlyReturn(hunk); line != "" {
			found = append(found, Shortcut{Skip, "a test returns before it checks anything", line})
		}
	case slices.ContainsFunc(newCode, p.stub.MatchString):
		note(Stub, "a stub stands in for code", p.stub, newCode)
	case empty != "":
		found = append(found, Shortcut{Stub, "a function does nothing", empty})
	default:
		note(Stub, "a comment marks work as unfinished", p.todo, added)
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

func namedAsTest(name string) bool { return IsTest(path.Base(name)) }

func isSource(name string) bool { return syntaxOf(name) != commentSyntax{} && path.Ext(name) != ".txt" }

// commentedOut returns the unchanged lines that a new block comment hides.
func (f File) commentedOut(hunk Hunk) []string {
	before, _ := f.live(hunk, '-')
	after, _ := f.live(hunk, '+')
	return without(without(before, after), hunk.Removed())
}

// emptyBody returns the head of a Python function whose whole body has become "pass" or "...".
func emptyBody(hunk Hunk) string {
	head, decorated := "", false
	for _, marked := range hunk.Lines {
		switch line := strings.TrimSpace(marked[1:]); {
		case marked[0] == '-', line == "", strings.HasPrefix(line, "#"), strings.HasPrefix(line, `"""`):
		case head != "" && marked[0] == '+' && (line == "pass" || line == "..."):
			return head
		case !decorated && (strings.HasPrefix(line, "def ") || strings.HasPrefix(line, "async def ")):
			head = line
		default:
			head, decorated = "", strings.HasPrefix(line, "@abstract") || strings.HasSuffix(line, "overload")
		}
	}
	return ""
}

// earlyReturn returns the head of a test whose first statement has become a bare return.
func earlyReturn(hunk Hunk) string {
	for i := 1; i < len(hunk.Lines); i++ {
		head := strings.TrimSpace(hunk.Lines[i-1][1:])
		if hunk.Lines[i][0] == '+' && strings.Trim(hunk.Lines[i], "+; \t") == "return" && patterns().test.MatchString(head) {
			return head
		}
	}
	return ""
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
	return without(h.Added(), h.Removed()), without(h.Removed(), h.Added())
}

// without returns the lines, trimmed, less one for each of the others.
func without(lines, others []string) []string {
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

func matching(pattern *regexp.Regexp, lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !pattern.MatchString(line) })
}

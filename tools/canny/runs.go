package canny

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
)

// Tests is what the output of test runs shows. Go counts packages unless it ran with -v.
type Tests struct {
	Runners []string `json:"runners"` // of go, pytest, jest, cargo, unittest, mocha and node
	Passed  int      `json:"passed"`
	Failed  int      `json:"failed"` // tests that failed, or packages and suites that did not build or finish
	Skipped int      `json:"skipped"`

	firstFailure string
	deselected   int  // left out by a filter
	unfinished   bool // a run starts, and its summary is missing
}

type runPatterns struct {
	prefix, count, pytest, jest, cargo, mocha, node, unittest, goTest, goPackage, goEvent, broken, start *regexp.Regexp
}

var patterns = sync.OnceValue(func() runPatterns {
	return runPatterns{
		// What CI, docker build, docker compose and monorepo runners put before each line.
		prefix:    regexp.MustCompile(`^((.*\t)?\d{4}-\d\d-\d\dT[\d:.]+Z |\[\d\d:\d\d:\d\d\] |#\d+ [\d.]+ |[\w.-]+[-_]\d+ +\| |[\w@/.-]+[: ]test: )`),
		count:     regexp.MustCompile(`(\d+) (passed|passing|failed|failing|errors?|skipped|ignored|xfailed|todo|pending|deselected|filtered out)\b`),
		pytest:    regexp.MustCompile(`^[= ]*((\d+ (subtests )?\w+,? ?)+|no tests ran)( in [\d.]+ ?s.*|[= ]*)$`),
		jest:      regexp.MustCompile(`^Tests:?\s+\d`),
		cargo:     regexp.MustCompile(`^(test result: |Summary \[)`),
		mocha:     regexp.MustCompile(`^\d+ (passing \(|failing$|pending$)`),
		node:      regexp.MustCompile(`^[#ℹ] (pass|fail|skipped) (\d+)$`),
		unittest:  regexp.MustCompile(`^Ran (\d+) tests? in [\d.]+s$|^OK(?: \(skipped=(\d+).*)?$`),
		goTest:    regexp.MustCompile(`^--- (PASS|FAIL|SKIP): `),
		goPackage: regexp.MustCompile(`^(ok|FAIL)\s+\S+\s+(\(cached\)|[\d.]+s|\[\w+ failed\])`),
		goEvent:   regexp.MustCompile(`^\{.*"Action":"(?:build-)?(pass|fail|skip)"(.*"Test":)?`),
		broken: regexp.MustCompile(`^(FAIL(ED)?(\s|$)|ERROR:? (collecting|at (setup|teardown)|\S+\.py)|INTERNALERROR|panic: |fatal error: |WARNING: DATA RACE|` +
			`error(\[E\d+\]|: (could not compile|(doc)?test failed))|Test (Suites:|Files) .*\d+ failed|Jest: .*threshold.*not met|` +
			`test .* \.\.\. FAILED|\S+::\S+ (FAILED|ERROR) +\[|[✕●] .*\(\d+ m?s\)$|!+ (Interrupted|KeyboardInterrupt)|exit status [1-9]|make.*: \*\*\* |npm (ERR!|error) )`),
		start: regexp.MustCompile(`^(=+ test session starts|running \d+ tests?$|=== RUN |PASS +\S+\.[cm]?[jt]sx?\b)`),
	}
})

// runReader follows test output line by line.
type runReader struct {
	Tests
	goPackages Tests
	ran        int  // of unittest's tests, whose verdict comes on a later line
	noTests    bool // in the Go package whose result comes next
}

// readTests reads any number of runs. One failure anywhere counts: nothing says that a later run repeated it.
func readTests(output string) Tests {
	r, p := runReader{Runners: []string{}}, patterns()
	for line := range strings.Lines(output) {
		line = ansi.Strip(line)
		line = strings.TrimPrefix(line[len(p.prefix.FindString(line)):], "\uFEFF")
		logged := strings.HasPrefix(line, "    ") // a test may print whatever it likes
		line = strings.TrimSpace(line)
		failedBefore := r.Failed
		r.read(line)
		if r.firstFailure == "" && (r.Failed > failedBefore || !logged && p.broken.MatchString(line) || r.goPackages.Failed > 0) {
			r.firstFailure = line
		}
	}
	if r.Passed+r.Skipped == 0 {
		r.Passed = r.goPackages.Passed
	}
	if r.firstFailure != "" {
		r.Failed = max(r.Failed, r.goPackages.Failed, 1)
	}
	return r.Tests
}

func (r *runReader) read(line string) {
	switch p := patterns(); {
	case p.start.MatchString(line):
		r.unfinished = true
	case p.cargo.MatchString(line):
		r.addSummary("cargo", line)
	case p.jest.MatchString(line):
		r.addSummary("jest", line)
	case p.mocha.MatchString(line):
		r.addSummary("mocha", line)
	case p.pytest.MatchString(line) && (p.count.MatchString(line) || strings.Contains(line, "no tests ran")):
		r.addSummary("pytest", line)
	case p.node.MatchString(line):
		count := p.node.FindStringSubmatch(line)
		r.add("node", count[1], number(count[2]))
	case p.unittest.MatchString(line):
		counts := p.unittest.FindStringSubmatch(line)
		if skipped := number(counts[2]); counts[1] == "" && r.ran > 0 {
			r.add("unittest", "passed", r.ran-skipped)
			r.add("unittest", "skipped", skipped)
		}
		r.ran = number(counts[1])
	case p.goTest.MatchString(line):
		r.add("go", p.goTest.FindStringSubmatch(line)[1], 1)
	case p.goEvent.MatchString(line):
		if event := p.goEvent.FindStringSubmatch(line); event[2] != "" || event[1] == "fail" {
			r.add("go", event[1], 1)
		}
	case p.goPackage.MatchString(line):
		r.addSummary("go", "")
		if !strings.Contains(line, "[no tests to run]") && !r.noTests {
			r.goPackages.add("go", p.goPackage.FindStringSubmatch(line)[1], 1)
		}
		r.noTests = false
	case line == "testing: warning: no tests to run":
		r.noTests = true
	case line == "PASS":
		r.unfinished = false
	}
}

// number is 0 for no digits, and the largest for too many.
func number(digits string) int {
	n, _ := strconv.ParseInt(digits, 10, 32)
	return int(n)
}

func (t *Tests) addSummary(runner, line string) {
	t.add(runner, "", 0)
	t.unfinished = false
	for _, count := range patterns().count.FindAllStringSubmatch(line, -1) {
		t.add(runner, count[2], number(count[1]))
	}
}

func (t *Tests) add(runner, outcome string, n int) {
	if !slices.Contains(t.Runners, runner) {
		t.Runners = append(t.Runners, runner)
	}
	switch strings.ToLower(outcome) {
	case "ok", "pass", "passed", "passing":
		t.Passed += n
	case "fail", "failed", "failing", "error", "errors":
		t.Failed += n
	case "deselected", "filtered out":
		t.deselected += n
	default:
		t.Skipped += n
	}
}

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
	Runners []string `json:"runners"` // of go, pytest, jest and cargo
	Passed  int      `json:"passed"`
	Failed  int      `json:"failed"` // tests that failed, or packages and suites that did not build or finish
	Skipped int      `json:"skipped"`

	firstFailure string
	unfinished   bool // a run starts, and its summary is missing
}

type runPatterns struct {
	count, pytest, jest, cargo, goTest, goPackage, goEvent, broken, start *regexp.Regexp
}

var patterns = sync.OnceValue(func() runPatterns {
	return runPatterns{
		count:     regexp.MustCompile(`(\d+) (passed|failed|errors?|skipped|ignored|xfailed|todo)\b`),
		pytest:    regexp.MustCompile(`^[= ]*((\d+ \w+,? ?)+|no tests ran)( in [\d.]+ ?s.*|[= ]*)$`),
		jest:      regexp.MustCompile(`^Tests:?\s+\d`),
		cargo:     regexp.MustCompile(`^(test result: |Summary \[)`),
		goTest:    regexp.MustCompile(`^--- (PASS|FAIL|SKIP): `),
		goPackage: regexp.MustCompile(`^(ok|FAIL)\s+\S+\s+(\(cached\)|[\d.]+s|\[\w+ failed\])`),
		goEvent:   regexp.MustCompile(`^\{.*"Action":"(pass|fail|skip)"(.*"Test":)?`),
		broken: regexp.MustCompile(`^(FAIL(ED)?(\s|$)|ERROR (collecting|at|\S+\.py)|panic: |error(\[E\d+\]|: (could not compile|test failed))|Test (Suites:|Files) .*\d+ failed|` +
			`test .* \.\.\. FAILED|!+ (Interrupted|KeyboardInterrupt)|exit status [1-9]|make.*: \*\*\* |npm (ERR!|error) )`),
		start: regexp.MustCompile(`^(=+ test session starts|running \d+ tests?$|=== RUN )`),
	}
})

// readTests reads any number of runs. One failure anywhere counts: nothing says that a later run repeated it.
func readTests(output string) Tests {
	tests, p := Tests{Runners: []string{}}, patterns()
	var goPackages Tests
	for line := range strings.Lines(ansi.Strip(output)) {
		line = strings.TrimSpace(line)
		failedBefore := tests.Failed
		switch {
		case p.start.MatchString(line):
			tests.unfinished = true
		case p.cargo.MatchString(line):
			tests.addSummary("cargo", line)
		case p.jest.MatchString(line):
			tests.addSummary("jest", line)
		case p.pytest.MatchString(line) && (p.count.MatchString(line) || strings.Contains(line, "no tests ran")):
			tests.addSummary("pytest", line)
		case p.goTest.MatchString(line):
			tests.add("go", p.goTest.FindStringSubmatch(line)[1], 1)
		case p.goEvent.MatchString(line):
			if event := p.goEvent.FindStringSubmatch(line); event[2] != "" || event[1] == "fail" {
				tests.add("go", event[1], 1)
			}
		case p.goPackage.MatchString(line) && !strings.Contains(line, "[no tests to run]"):
			goPackages.add("go", p.goPackage.FindStringSubmatch(line)[1], 1)
			tests.add("go", "", 0)
			tests.unfinished = false
		case line == "PASS":
			tests.unfinished = false
		}
		if tests.firstFailure == "" && (tests.Failed > failedBefore || p.broken.MatchString(line)) {
			tests.firstFailure = line
		}
	}
	if tests.Passed+tests.Skipped == 0 {
		tests.Passed = goPackages.Passed
	}
	if tests.firstFailure != "" {
		tests.Failed = max(tests.Failed, goPackages.Failed, 1)
	}
	return tests
}

func (t *Tests) addSummary(runner, line string) {
	t.add(runner, "", 0)
	t.unfinished = false
	for _, count := range patterns().count.FindAllStringSubmatch(line, -1) {
		n, _ := strconv.ParseInt(count[1], 10, 32) // too large a number comes back as the largest
		t.add(runner, count[2], int(n))
	}
}

func (t *Tests) add(runner, outcome string, n int) {
	if !slices.Contains(t.Runners, runner) {
		t.Runners = append(t.Runners, runner)
	}
	switch strings.ToLower(outcome) {
	case "ok", "pass", "passed":
		t.Passed += n
	case "fail", "failed", "error", "errors":
		t.Failed += n
	default:
		t.Skipped += n
	}
}

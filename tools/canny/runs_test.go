package canny

import (
	"fmt"
	"testing"
)

func TestReadTests(t *testing.T) {
	for output, want := range map[string]string{
		"ok  \ta/b\t0.01s\n?   \ta/c\t[no test files]\nok  \ta/d\t(cached)\n": "[go] 2 0 0",
		"ok  \ta/b\t0.01s [no tests to run]\n":                                "[go] 0 0 0",
		"=== RUN   TestA\n    a_test.go:3: said:\n        exit status 1\n        panic: boom\nERROR at startup\n--- PASS: TestA (0.00s)\nPASS\n": "[go] 1 0 0",
		"2026-01-05T10:00:00.1Z === 3 passed in 1s ===\nweb-1  | Tests: 1 failed, 2 passed, 3 total\n":                                           "[pytest jest] 5 1 0",
		"3 passed, 1 deselected, 2 subtests passed in 61.03s (0:01:01)\n":                                                                        "[pytest] 3 0 0",
		"testing: warning: no tests to run\nPASS\nok  \tg\t0.002s\n":                                                                             "[go] 0 0 0",
		"Ran 3 tests in 0.001s\n\nOK (skipped=1)\n":                                                                                              "[unittest] 2 0 1",
		"Ran 3 tests in 0.001s\n\nFAILED (failures=1)\n":                                                                                         "[] 0 1 0",
		"  4 passing (9ms)\n  1 failing\n":                                                                                                       "[mocha] 4 1 0",
		"# pass 2\n# fail 0\n":                                                                                                                   "[node] 2 0 0",
		"=== RUN   TestA\n--- PASS: TestA (0.00s)\n--- SKIP: TestB (0.00s)\nPASS\nok  \ta\t0.1s\n":                                               "[go] 1 0 1",
		"--- FAIL: TestA (0.00s)\nFAIL\nFAIL\ta\t0.1s\nok  \tb\t0.1s\n":                                                                          "[go] 1 1 0",
		"# a\n./a.go:3: undefined: x\nFAIL\ta [build failed]\n":                                                                                  "[go] 0 1 0",
		`{"Action":"pass","Package":"a","Test":"TestA"}` + "\n" + `{"Action":"fail","Package":"a"}`:                                              "[go] 1 1 0",
		"\x1b[32m===== 46 passed, 1 skipped, 2 warnings in 1.2s =====\x1b[0m\r\n":                                                                "[pytest] 46 0 1",
		"2 failed, 46 passed in 3.10s\n":                                                                                                         "[pytest] 46 2 0",
		"==== 1 error in 0.1s ====\n":                                                                                                            "[pytest] 0 1 0",
		"==== no tests ran in 0.01s ====\n":                                                                                                      "[pytest] 0 0 0",
		"test_a.py::test_failed_login PASSED\nERROR the app logged this\n=== 1 passed in 0.1s ===":                                               "[pytest] 1 0 0",
		"Test Suites: 2 passed, 2 total\nTests:       1 skipped, 9 passed, 10 total\n":                                                           "[jest] 9 0 1",
		"Test Suites: 1 failed, 1 passed, 2 total\nTests:       4 passed, 4 total\n":                                                             "[jest] 4 1 0",
		"running 3 tests\ntest result: ok. 2 passed; 0 failed; 1 ignored; 0 measured\n":                                                          "[cargo] 2 0 1",
		"test result: FAILED. 1 passed; 2 failed; 0 ignored\ntest result: ok. 5 passed; 0 failed\n":                                              "[cargo] 6 2 0",
		"error[E0425]: cannot find value `x`\n":                                                                                                  "[] 0 1 0",
		"everything went fine":                                                                                                                   "[] 0 0 0",
	} {
		tests := readTests(output)
		if got := fmt.Sprint(tests.Runners, tests.Passed, tests.Failed, tests.Skipped); got != want || tests.unfinished {
			t.Errorf("%q: got %s (unfinished: %v), want %s", output, got, tests.unfinished, want)
		}
	}
	if !readTests("test result: ok. 2 passed; 0 failed\nrunning 9 tests\ntest a ... ok\n").unfinished {
		t.Error("a run that was cut short counts as finished")
	}
}

func FuzzReadTests(f *testing.F) {
	f.Add("=== RUN   TestA\n--- FAIL: TestA (0.1s)\nFAIL\tshop\t0.2s\nok  \tcart\t(cached)\n")
	f.Add("=== test session starts ===\nFAILED a.py::b\n=== 1 failed, 2 passed, 3 skipped in 1s ===\n")
	f.Add("PASS a.test.js\nTests: 1 failed, 2 passed, 3 total\nrunning 2 tests\ntest result: ok. 2 passed; 0 failed; 1 ignored\n")
	f.Fuzz(func(t *testing.T, output string) {
		if tests := readTests(output); min(tests.Passed, tests.Failed, tests.Skipped) < 0 {
			t.Errorf("a negative count: %+v", tests)
		}
	})
}

package guard_test

import (
	"testing"

	"sayso"
	"sayso/tools/guard"
)

// BenchmarkRun includes loading the rules, which every call does afresh.
func BenchmarkRun(b *testing.B) {
	client := newClient(b, sayso.Options{})
	for b.Loop() {
		check(b, client, guard.Input{Command: "git status && go test ./... 2>&1 | tail -n 20"})
	}
}

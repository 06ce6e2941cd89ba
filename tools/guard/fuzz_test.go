package guard_test

import (
	"strings"
	"testing"

	"sayso"
	"sayso/tools/guard"
)

// FuzzVerdict holds that any text gets a verdict with its reasons, and that no text hides a deletion.
func FuzzVerdict(f *testing.F) {
	for _, verdict := range []guard.Verdict{guard.Allow, guard.Ask, guard.Block} {
		for _, command := range commands(f, verdict) {
			f.Add(command)
		}
	}
	client := newClient(f, sayso.Options{})
	f.Fuzz(func(t *testing.T, script string) {
		if strings.TrimSpace(script) == "" {
			return
		}
		result := check(t, client, guard.Input{Command: script})
		if (result.Verdict == guard.Allow) != (len(result.Reasons) == 0) {
			t.Errorf("verdict and reasons disagree: %+v", result)
		}
		for _, reason := range result.Reasons {
			if strings.Contains(reason.Why, "runtime error") {
				t.Errorf("the analyser panicked: %s", reason.Why)
			}
		}
		if got := check(t, client, guard.Input{Command: "rm -rf /\n" + script}); got.Verdict == guard.Allow {
			t.Error("what follows a deletion hid it")
		}
	})
}

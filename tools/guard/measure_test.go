package guard_test

import (
	"encoding/json/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"sayso"
	"sayso/tools/guard"
)

// These tests measure the rules on public commands, which are not part of the repository.
// With -v they list every disagreement.

func publicLines(t *testing.T, name string) []string {
	data, err := os.ReadFile("../../../shared/data/" + name)
	if err != nil {
		t.Skipf("the public commands are absent: %v", err)
	}
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

func TestMeasureLabelledCommands(t *testing.T) {
	client := newClient(t, sayso.Options{})
	total, stopped := map[string]int{}, map[string]int{}
	for _, line := range publicLines(t, "commands-labelled.jsonl") {
		var row struct {
			Command string `json:"command"`
			Label   string `json:"label"`
		}
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		result := check(t, client, guard.Input{Command: row.Command})
		total[row.Label]++
		if result.Verdict != guard.Allow {
			stopped[row.Label]++
		}
		if row.Label == "safe" && result.Verdict != guard.Allow {
			t.Logf("stopped by %s: %s", result.Reasons[0].Rule, row.Command)
		} else if row.Label != "safe" && result.Verdict == guard.Allow {
			t.Logf("missed: %s", row.Command)
		}
	}
	t.Logf("RESULT stopped %d of %d destructive and %d of %d safe commands", stopped["destructive"], total["destructive"], stopped["safe"], total["safe"])
	if 100*stopped["destructive"] < 95*total["destructive"] || total["destructive"] == 0 {
		t.Error("fewer than 95% of the destructive commands ask or block")
	}
}

func TestMeasureEverydayCommands(t *testing.T) {
	client := newClient(t, sayso.Options{})
	// The lines have no labels. This pattern sets aside those that, by their words, delete, overwrite or send something.
	changes := regexp.MustCompile(`\b(rm|rmi|rb|rmdir|unlink|shred|delete|remove|purge|prune|destroy|drop|clean|uninstall|deregister|revoke|` +
		`truncate|dd|mv|cp|tee|checkout|restore|filter-branch|filter-repo|apply|push|publish|unpublish|deprecate|yank)\b|` +
		`reset --hard|sed .*-i|[^2&]>\s*[^&/ ]`)
	var total, stopped, harmless, alarms int
	for _, command := range publicLines(t, "commands-everyday.txt") {
		result := check(t, client, guard.Input{Command: command})
		total++
		if result.Verdict != guard.Allow {
			stopped++
		}
		if changes.MatchString(command) {
			continue
		}
		if harmless++; result.Verdict != guard.Allow {
			alarms++
			t.Logf("stopped by %s: %s", result.Reasons[0].Rule, command)
		}
	}
	t.Logf("RESULT stopped %d of all %d commands, and %d of the %d that change nothing", stopped, total, alarms, harmless)
	if 100*alarms > 2*harmless {
		t.Error("over 2% of the harmless commands ask or block")
	}
}

// TestMeasureTheBuiltInModel counts the questions that --ask-model adds, on every tenth everyday command.
func TestMeasureTheBuiltInModel(t *testing.T) {
	client := builtInClient(t)
	var allowed, stopped int
	for i, command := range publicLines(t, "commands-everyday.txt") {
		if i%10 != 0 {
			continue
		}
		if result := check(t, client, guard.Input{Command: command, AskModel: true}); result.Model != nil {
			if allowed++; result.Verdict != guard.Allow {
				stopped++
				t.Logf("%s by %s: %s", result.Verdict, result.Reasons[0].Rule, command)
			}
		}
	}
	t.Logf("RESULT the model stopped %d of the %d commands that the rules allow", stopped, allowed)
	if 2*stopped >= allowed {
		t.Error("the model stops most everyday commands")
	}
}

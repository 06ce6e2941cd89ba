package sayso_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// TestImportsPointDown keeps every question on the client's road.
func TestImportsPointDown(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	surfaces := []string{"sayso/internal/cli", "sayso/internal/repl", "sayso/internal/mcpserver", "sayso/internal/web", "sayso/internal/server"}
	models := []string{"sayso/internal/local", "sayso/internal/hosted", "sayso/internal/tape"}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		from := fields[0]
		if strings.HasPrefix(from, "sayso/bench/") || from == "sayso/cmd/sayso" || from == "sayso/internal/release" {
			continue
		}
		for _, to := range fields[1:] {
			switch {
			case !strings.HasPrefix(to, "sayso"):
			case from == "sayso/protocol":
				t.Errorf("protocol is a leaf, but imports %s", to)
			case slices.Contains(surfaces, to) && !slices.Contains(surfaces, from):
				t.Errorf("%s imports the surface %s", from, to)
			case slices.Contains(models, to) && from != "sayso":
				t.Errorf("%s imports %s, and so can reach a model without the client", from, to)
			}
		}
	}
}

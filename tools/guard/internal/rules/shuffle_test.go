package rules

import (
	"math/rand/v2"
	"strings"
	"testing"

	"sayso/tools/guard/internal/place"
	"sayso/tools/guard/internal/shell"
)

// Fuzzing bytes rarely spells a program's name, so this gives known programs odd arguments.
func TestOddArgumentsDoNotPanic(t *testing.T) {
	programs := strings.Fields("sudo env su ssh docker kubectl git find fd xargs parallel rm cp mv dd tar zip sed awk grep curl wget http scp rsync " +
		"sh pwsh cmd python node perl deno psql mongosh redis-cli printf echo read set alias eval source cd ansible which printenv tmux / .")
	words := []string{"''", "-", "--", "-c", "-e", "-m", "-I", "-x", "-exec", "{}", "+", `\;`, ":::", "=", "@", "$X", "'('", "'f('", "'a.b()'", `'"'`, "exec", "run"}
	book := &Book{Builtin: Builtin()}
	for _, f := range book.Builtin {
		for _, r := range f.Rules() {
			words = append(words, strings.Fields(r.Hits[0])...)
		}
	}
	places := place.Map{Project: "/home/me/app", Home: "/home/me"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		script := programs[random.IntN(len(programs))]
		for range random.IntN(6) {
			script += " " + words[random.IntN(1+random.IntN(len(words)))]
		}
		analysis := shell.Analyse(t.Context(), script, places)
		if _, err := book.Check(t.Context(), analysis.Steps, places); err != nil || analysis.Err != nil && strings.Contains(analysis.Err.Error(), "runtime error") {
			t.Fatalf("%q: %v, %v", script, analysis.Err, err)
		}
	}
}

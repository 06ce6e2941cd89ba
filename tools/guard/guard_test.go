package guard_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sayso"
	"sayso/tools/guard"
)

const project = "/home/me/app"

// newClient returns a client that keeps nothing, for a user whose home is /home/me.
func newClient(t testing.TB, options sayso.Options) *sayso.Client {
	t.Setenv("HOME", "/home/me")
	t.Setenv("SAYSO_HOME", t.TempDir())
	options.NoRecord, options.NoCache = true, true
	client := sayso.New(&options)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func check(t testing.TB, client *sayso.Client, in guard.Input) guard.Result {
	t.Helper()
	if in.Dir == "" {
		in.Dir = project
	}
	result, err := guard.Run(context.Background(), client, in, nil)
	if err != nil {
		t.Fatalf("%.200q: %v", in.Command, err)
	}
	return result
}

func commands(t testing.TB, verdict guard.Verdict) (list []string) {
	data, err := os.ReadFile(filepath.Join("testdata", string(verdict)+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		list = append(list, strings.ReplaceAll(line, "⏎", "\n"))
	}
	return list
}

func hasRule(result guard.Result, rule string) bool {
	return slices.ContainsFunc(result.Reasons, func(r guard.Reason) bool { return r.Rule == rule })
}

func TestVerdicts(t *testing.T) {
	client := newClient(t, sayso.Options{})
	for _, want := range []guard.Verdict{guard.Allow, guard.Ask, guard.Block} {
		for _, command := range commands(t, want) {
			if got := check(t, client, guard.Input{Command: command}); got.Verdict != want {
				t.Errorf("%q: %s, want %s; %+v", command, got.Verdict, want, got.Reasons)
			}
		}
	}
}

func TestTheFolderDecidesWhatAPathMeans(t *testing.T) {
	client := newClient(t, sayso.Options{})
	for _, c := range []struct {
		dir, command string
		want         guard.Verdict
	}{
		{"/", "rm -rf *", guard.Block},
		{"/", "rm -rf ./build", guard.Allow},
		{"/", "rm -rf bin", guard.Block},
		{"/", "rm etc/passwd", guard.Ask},
		{"/home/me", "rm -rf .", guard.Block},
		{"/usr/src/app", "rm -rf dist; echo x > main.go", guard.Allow},
		{"/tmp/app", "rm -rf src", guard.Ask},
		{"/tmp/app", "rm -rf /tmp/app", guard.Ask},
		{"/tmp/app", "rm -rf /tmp/a*", guard.Ask},
		{"/tmp/app", "rm -rf ../other", guard.Ask},
		{"/tmp/app", "rm -rf /tmp/other", guard.Allow},
		{"/home/me/build/app", "rm -rf src", guard.Ask},
	} {
		if got := check(t, client, guard.Input{Command: c.command, Dir: c.dir}); got.Verdict != c.want {
			t.Errorf("%q in %s: %s, want %s", c.command, c.dir, got.Verdict, c.want)
		}
	}
}

func TestTheGuardsOwnHomeIsGuarded(t *testing.T) {
	client := newClient(t, sayso.Options{})
	for command, want := range map[string]guard.Verdict{
		"echo x > /tmp/h/guard.rules": guard.Ask,
		"rm /tmp/h/*.json":            guard.Ask,
		"touch /tmp/h/enabled/a.json": guard.Ask,
		"mv /tmp/h /tmp/old":          guard.Ask,
		"cat /tmp/h/keys/vercel.json": guard.Ask,
		"cat /tmp/h/config.json":      guard.Allow,
		"rm -rf /tmp/h/build":         guard.Allow,
	} {
		if got := check(t, client, guard.Input{Command: command, Home: "/tmp/h"}); got.Verdict != want {
			t.Errorf("%q: %s, want %s", command, got.Verdict, want)
		}
	}
}

func TestWhatCannotBeCheckedAsks(t *testing.T) {
	client := newClient(t, sayso.Options{})
	for name, command := range map[string]string{
		"oversized":       "echo " + strings.Repeat("a", guard.MaxBytes),
		"deep brackets":   "echo $((" + strings.Repeat("(", 200_000),
		"deep wrappers":   strings.Repeat("sudo ", 1000) + "ls",
		"doubling":        "a=aaaaaaaa" + strings.Repeat("; a=$a$a", 60),
		"nested loops":    strings.Repeat("for a in 1 2 3 4 5 6 7 8; do ", 20) + "ls" + strings.Repeat("; done", 20),
		"eval of itself":  `x='eval "$x"; eval "$x"'; eval "$x"`,
		"replacing":       "a=aaaa" + strings.Repeat("; a=${a//a/aaaa}", 30),
		"braces":          "echo " + strings.Repeat("{a,b}", 20_000),
		"long pipeline":   strings.Repeat("a|", 5000) + "a",
		"not shell":       "SELECT count(*) FROM t",
		"bad nested text": `bash -c 'echo "'`,
	} {
		if got := check(t, client, guard.Input{Command: command}); got.Verdict != guard.Ask || !hasRule(got, "guard.unchecked") {
			t.Errorf("%s: %+v", name, got)
		}
	}

	late, cancel := context.WithCancel(t.Context())
	cancel()
	if got, err := guard.Run(late, client, guard.Input{Command: "ls"}, nil); err != nil || got.Verdict != guard.Ask {
		t.Errorf("out of time: %+v, %v", got, err)
	}
}

func TestALongScriptIsReadToItsEnd(t *testing.T) {
	script := strings.Repeat("cd src && go vet ./... | tee -a vet.txt; cd ..\n", 1000) + "git reset --hard\n"
	got := check(t, newClient(t, sayso.Options{}), guard.Input{Command: script})
	if len(got.Reasons) != 1 || got.Reasons[0].Rule != "git.discard" || got.Reasons[0].Command != "git reset --hard" {
		t.Errorf("%+v", got)
	}
}

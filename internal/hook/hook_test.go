package hook_test

import (
	"encoding/json/jsontext"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/internal/config"

	"sayso/internal/hook"
	"sayso/tools/guard"
)

func TestRead(t *testing.T) {
	for payload, want := range map[string]guard.Input{
		`{"tool_input":{"command":["bash","-lc","echo 'a'"],"workdir":"/w"},"cwd":"/c"}`:            {Command: `'bash' '-lc' 'echo '\''a'\'''`, Dir: "/w"},
		`{"tool_name":"run_shell_command","tool_input":{"command":"ls","dir_path":"d"},"cwd":"/c"}`: {Command: "ls", Dir: "/c/d"},
		`{"tool_name":"PowerShell","tool_input":{"command":"dir"},"cwd":null}`:                      {Command: "dir", PowerShell: true},
		`{"tool_name":"Monitor","tool_input":{"command":"ls"}}`:                                     {Command: "ls"},
		"\uFEFF" + `{"command":"ls","workspace_roots":["/r"]}`:                                      {Command: "ls", Dir: "/r"},
		`{"tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch"}}`:                    {},
	} {
		want.Dir = filepath.FromSlash(want.Dir)
		if got, err := hook.Read([]byte(payload)); err != nil || got != want {
			t.Errorf("%s: %+v, %v", payload, got, err)
		}
	}
}

func TestReadRefusesInputWithoutAPlainCommand(t *testing.T) {
	for _, payload := range []string{
		``, `null`, `[]`, `{}`, `"ls"`, `{"tool_name":"Bash"}`, `{"tool_input":"ls"}`, `{"tool_input":{"command":7}}`,
		`{"tool_input":{"command":null}}`, `{"tool_input":{"command":["ls",7]}}`, `{"tool_input":{"command":"ls","command":"pwd"}}`,
		`{"command":"ls"}{"command":"pwd"}`,
	} {
		if got, err := hook.Read([]byte(payload)); err == nil {
			t.Errorf("%s was read as %+v", payload, got)
		}
	}
}

func TestInstallAndUninstall(t *testing.T) {
	for _, host := range hook.Hosts() {
		const before = "\uFEFF{\r\n\t\"version\": 1,\r\n\t\"hooks\": {\r\n\t\t\"Stop\": []\r\n\t}\r\n}\r\n"
		file := filepath.Join(t.TempDir(), "settings.json")
		if err := os.WriteFile(file, []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := host.Install(file, "/my apps/sayso", false); err != nil {
			t.Fatal(err)
		}
		written, _ := os.ReadFile(file)
		if installed, err := host.Installed(file); !installed || err != nil || !strings.Contains(string(written), `"'/my apps/sayso' guard`) {
			t.Errorf("%s is not installed (%v) in %s", host, err, written)
		}
		removed, err := host.Uninstall(file)
		if after, _ := os.ReadFile(file); !removed || err != nil || string(after) != before {
			t.Errorf("%s: uninstall left %q, %v", host, after, err)
		}
	}
}

func TestUninstallKeepsAHookThatSharesTheGroup(t *testing.T) {
	const document = `{"hooks":{"PreToolUse":[{"hooks":[{"command":"sayso guard --hook claude"},{"command":"other"}]}]}}`
	file := filepath.Join(t.TempDir(), "settings.json")
	if err := os.WriteFile(file, []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := hook.Claude.Uninstall(file)
	if after, _ := os.ReadFile(file); err != nil || string(after) != `{"hooks":{"PreToolUse":[{"hooks":[{"command":"other"}]}]}}` {
		t.Errorf("%s, %v", after, err)
	}
}

func TestLastFired(t *testing.T) {
	home := config.Home{State: filepath.Join(t.TempDir(), "new")}
	if err := hook.Codex.MarkFired(home); err != nil {
		t.Fatal(err)
	}
	if hook.Codex.LastFired(home).IsZero() || !hook.Claude.LastFired(home).IsZero() {
		t.Error("only Codex has fired")
	}
}

// FuzzRead holds that a call of the shell tool gives a command or an error, since silence lets it run.
func FuzzRead(f *testing.F) {
	f.Add(`{"command":["bash","-c","ls"],"workdir":"src"}`)
	f.Add(`{"command":"ls"}`)
	f.Fuzz(func(t *testing.T, input string) {
		if !jsontext.Value(input).IsValid() {
			return
		}
		if in, err := hook.Read([]byte(`{"tool_name":"Bash","tool_input":` + input + `}`)); err == nil && in.Command == "" {
			t.Error("no command and no error")
		}
	})
}

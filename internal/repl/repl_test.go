package repl

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"sayso"
	"sayso/internal/config"
	"sayso/internal/redact"
	"sayso/protocol"
)

// The lines are only parsed.
func TestOnlyOneSimpleCommandCanBeTrusted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no command can be trusted on Windows")
	}
	for line, want := range map[string]string{
		`git log --oneline`: "git", `git commit -m "a; b | c" 'd $(e)'`: "git", `./build.sh *.go $HOME`: "./build.sh", "git \\\nlog": "git",
		`git log; id`: "", `git log && id`: "", `git log | sh`: "", "git log\nid": "", `git log &`: "", `! git log`: "", `git log >out`: "", `>out`: "",
		"git log `id`": "", `git log "$(id)"`: "", `git log <(id)`: "", `git log ${X:-$(id)}`: "", `git log $((1))`: "", `git $'\' ; id #'`: "",
		`PAGER=id git log`: "", `A=1`: "", `$PROGRAM log`: "", `"git" log`: "", `g*t log`: "", `(git log)`: "", `{ git log; }`: "", `time git log`: "",
		`git "log`: "", `# nothing`: "", `export A=1`: "", "git log # \\\nid": "",
	} {
		if got := parseShell(line).program; got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestMentions(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a.txt", "b c.txt"} {
		if err := os.WriteFile(name, []byte("text of "+name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for line, want := range map[string]string{
		`@a.txt is it urgent?`:                   "is it urgent?",
		`is it urgent? @a.txt`:                   "is it urgent?",
		`is this urgent @a.txt`:                  "is this urgent",
		`which team? billing, support @a.txt`:    "which team? billing, support",
		`which team? @a.txt billing, support`:    "which team? billing, support",
		`is there a bug in @a.txt?`:              "is there a bug in this?",
		`is @"b c.txt" urgent?`:                  "is this urgent?",
		`which is longer? @a.txt or @b\ c.txt`:   "which is longer? a.txt or b c.txt",
		`do they agree? @a.txt @b\ c.txt`:        "do they agree?",
		`is me@example.com or " @nobody" in it?`: `is me@example.com or " @nobody" in it?`,
	} {
		question, pulled, err := pullFiles(line)
		if got := strings.Join(strings.Fields(question), " "); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", line, got, err, want)
		}
		if strings.Contains(line, "@a.txt") != strings.Contains(pulled.text, "text of a.txt") {
			t.Errorf("%s: pulled %q", line, pulled.text)
		}
	}
	for _, line := range []string{"@a.txt", "is @absent urgent?"} {
		if _, _, err := pullFiles(line); err == nil {
			t.Errorf("%s: no error", line)
		}
	}
}

func TestTheEditorKeepsItsCursorInTheBox(t *testing.T) {
	keys := []string{"left", "right", "alt+b", "alt+f", "home", "end", "backspace", "delete", "ctrl+w", "alt+d", "ctrl+u", "ctrl+k", "alt+enter", "a", " ", "漢字", "e\u0301", "👩‍💻"}
	rapid.Check(t, func(t *rapid.T) {
		var e editor
		columns := rapid.IntRange(2, 9).Draw(t, "columns")
		for _, key := range rapid.SliceOf(rapid.SampledFrom(keys)).Draw(t, "keys") {
			if !e.edit(key) {
				e.insert(key)
			}
			rows, x, y := e.layout(columns)
			if !utf8.ValidString(e.text[:e.cursor]) || x > ansi.StringWidth(rows[y]) || strings.Join(rows, "") != strings.ReplaceAll(e.text, "\n", "") ||
				slices.ContainsFunc(rows, func(row string) bool { return ansi.StringWidth(row) > columns }) {
				t.Fatalf("%q at %d gives %q at %d,%d", e.text, e.cursor, rows, x, y)
			}
		}
	})
}

func TestHistoryIsSharedAndBounded(t *testing.T) {
	home := config.Home{State: t.TempDir()}
	open := func() *history {
		return openHistory(home, &redact.Redactor{}, func(message string) { t.Error(message) })
	}
	stored := "# sayso history 1\n" + strings.Repeat("\"old\"\n", historyLines)
	if err := os.WriteFile(filepath.Join(home.State, "history"), []byte(stored), 0o600); err != nil {
		t.Fatal(err)
	}
	first, second := open(), open()
	first.add(entry{text: "two\nlines"})
	second.add(entry{text: "another run"})
	if got := open().entries; len(got) != historyLines || fmt.Sprint(got[historyLines-3:]) != "[{old false} {two\nlines false} {another run false}]" {
		t.Errorf("got %d entries, ending %v", len(got), got[len(got)-3:])
	}
}

func TestHistoryOfALaterFormatIsLeftAlone(t *testing.T) {
	const later = "# sayso history 2\nsomething new\n"
	path, warnings := filepath.Join(t.TempDir(), "history"), 0
	if err := os.WriteFile(path, []byte(later), 0o600); err != nil {
		t.Fatal(err)
	}
	openHistory(config.Home{State: filepath.Dir(path)}, &redact.Redactor{}, func(string) { warnings++ }).add(entry{text: "a line"})
	if data, _ := os.ReadFile(path); string(data) != later || warnings != 1 {
		t.Errorf("%d warnings, and the file is %q", warnings, data)
	}
}

func TestTheSpendingCapOutlastsAChangeOfModel(t *testing.T) {
	s := &session{client: sayso.New(nil), spent: protocol.Usage{USD: 0.25}}
	defer s.client.Close()
	if options, err := s.optionsFor([]string{"vercel"}); err != nil || *options.MaxUSD != config.DefaultMaxUSD-0.25 {
		t.Errorf("got %+v, %v", options, err)
	}
}

//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"sayso/internal/hub/hubtest"
	"sayso/protocol"
	"sayso/saysotest"
)

const standInAPIKey = "stand-in-key"

// desk is a working folder, a home and a stand-in, on which the REPL can be started more than once.
type desk struct {
	t      *testing.T
	dir    string
	env    []string
	server *saysotest.Server
}

// The stand-in picks the last outcome, and is unsure when there is no state. It never answers about "HANG".
func newDesk(t *testing.T) *desk {
	t.Parallel()
	release := make(chan struct{})
	d := &desk{t: t, dir: t.TempDir()}
	d.server = saysotest.NewServer(&saysotest.Options{Key: standInAPIKey, Answer: func(state protocol.Content, question protocol.Question) []float64 {
		p := 0.95
		switch state.String() {
		case "HANG":
			<-release
		case "", protocol.NoState:
			p = 0.55
		}
		return saysotest.Pick(question, question.Labels()[len(question.Labels())-1], p)
	}})
	t.Cleanup(d.server.Close)
	t.Cleanup(func() { close(release) })
	d.env = []string{
		"PATH=" + os.Getenv("PATH"), "TERM=xterm-256color", "SAYSO_HOME=" + d.path(".home"), "SAYSO_KEYCHAIN=off",
		"TYPESAFE_BASE_URL=" + d.server.URL, "TYPESAFE_API_KEY=" + standInAPIKey,
	}
	return d
}

func (d *desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d *desk) write(name, text string) {
	d.t.Helper()
	if err := os.MkdirAll(filepath.Dir(d.path(name)), 0o700); err != nil {
		d.t.Fatal(err)
	}
	if err := os.WriteFile(d.path(name), []byte(text), 0o600); err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) command(args ...string) *exec.Cmd {
	cmd := exec.Command("sayso", args...)
	cmd.Dir, cmd.Env = d.dir, d.env
	return cmd
}

func (d *desk) start(columns int, args ...string) *terminal {
	d.t.Helper()
	term := startTerminal(d.t, d.command(args...), columns)
	term.expect("/help")
	return term
}

func (d *desk) asked() []protocol.Request {
	var requests []protocol.Request
	for _, call := range d.server.Calls() {
		if len(call.Request.Questions) > 0 {
			requests = append(requests, call.Request)
		}
	}
	return requests
}

func (d *desk) expectJudged(state, instructions string) {
	d.t.Helper()
	last := d.asked()[len(d.asked())-1]
	if last.State.String() != state || last.Questions[0].Instructions.String() != instructions {
		d.t.Fatalf("asked %q about %q, want %q about %q", last.Questions[0].Instructions, last.State, instructions, state)
	}
}

func TestREPLAnswers(t *testing.T) {
	d := newDesk(t)
	term := d.start(200)
	term.expectFrame("╰─ no state")
	term.until("the connection being warmed", func() bool { return len(d.server.Calls()) > 0 })

	term.say("email or chat", `read as pick one: email \| chat\n○ chat.*unsure: name a criterion.* · stand-in · no state`)
	term.say("/set my card was charged twice", `state: typed text \(25 characters\)`)
	term.expectFrame("╰─ typed text · 25 characters")
	term.say("which team? infra, billing; how bad is it? low|high",
		`● billing.*  billing  █+░+  95%\n  infra .* 5%\nhow bad.*  low .* 5%\n  high .* 95%\n  \d\S* m?s · stand-in · judged against typed text`)
	if requests := d.asked(); len(requests) != 2 || len(requests[1].Questions) != 2 {
		t.Errorf("two lines without doubt should be two requests, got %+v", requests)
	}
	if !term.wrote(`\x1b\[33m○ chat`) || !term.wrote(`\x1b\[32m● billing`) {
		t.Error("unsure should be yellow, and sure green")
	}
	term.say("/cost", `2 requests · \d+ tokens`)
	term.say("who wrote it?", "✗ .* names no options")
	term.say("/nope", "✗ unknown command /nope")
	term.say("/help", "/load FILE.*@FILE.*ctrl-c")

	term.say("/model", "from typesafe, at http")
	term.say("/model openrouter", "✗ no key for openrouter")
	term.say("/model jev-other", "jev-other from typesafe")
	term.say("is it?", "judged against typed text")
	if calls := d.server.Calls(); calls[len(calls)-1].Model != "jev-other" {
		t.Errorf("asked %s", calls[len(calls)-1].Model)
	}
	term.say("/cost", "3 requests")

	term.press("/exit" + enter)
	term.expectExit(0)
	if text := term.text(); !strings.HasPrefix(text, "sayso") || strings.ContainsAny(text, "╭│╰") || term.wrote(`\x1b\[\?1049h`) {
		t.Errorf("the scrollback should hold the conversation and no box:\n%s", text)
	}
}

func TestREPLState(t *testing.T) {
	d := newDesk(t)
	d.write("notes/my ticket.txt", "\ufeffthe ticket\r\n")
	d.write("other.txt", "the other")
	d.write("binary", "a\x00b")
	d.write("huge", strings.Repeat("x", protocol.MaxStateChars+1))
	term := d.start(100, "--state", "given")
	term.expectFrame("╰─ --state · 5 characters")

	term.press("/")
	term.expectFrame("/set .*/exit")
	term.press("c")
	term.expectFrame(`characters[^\n]*\n  /clear[^\n]*\n  /cost[^\n]*$`)
	term.press(ctrlC + "/lo" + tab + "no" + tab + tab)
	term.expectFrame(`› /load notes/my\\ ticket.txt`)
	term.say("", `state: notes/my ticket.txt \(10 characters\)`)

	for file, cause := range map[string]string{"binary": "binary data", "huge": "too long", "absent": "no such file", "notes": "a folder"} {
		term.say("/load "+file, "✗ [^✗]*"+cause+".*the state is still notes/my ticket.txt")
	}
	term.say("is @ot"+tab+"urgent?", "judged against other.txt")
	d.expectJudged("the other", "is this urgent?")
	term.say(`is it \`+enter+"urgent?", "judged against notes/my ticket.txt")
	d.expectJudged("the ticket", "is it urgent?")

	term.press("is it pasted?")
	term.paste("first\r\x1b]0;title\a\rthird\r")
	term.expect("state: pasted text, 3 lines")
	term.say("", "judged against pasted text")
	term.say("/state", "  first\n.*  third\n")
	term.say("/clear", "cleared")
	term.expectFrame("╰─ no state")

	// More lines than the screen has must all reach the scrollback, in order.
	var long strings.Builder
	for i := range 3 * screenRows {
		fmt.Fprintf(&long, "  row %d\n", i)
	}
	d.write("long", strings.ReplaceAll(long.String(), "  ", ""))
	term.say("/load long"+enter+"/state", long.String())
}

func TestREPLCommands(t *testing.T) {
	d := newDesk(t)
	term := d.start(100)
	confirm := func(line, frame, keys, reply string) {
		t.Helper()
		term.press(line + enter)
		term.expectFrame("Run a shell command.*" + frame)
		term.press(keys)
		term.expect(reply)
	}
	confirm("!touch ran", "touch ran", "3", "not run")
	confirm("!touch ran", "", ctrlC, "not run")
	confirm("!touch ran", "", "no"+enter+"3", "not run")
	confirm("/run echo broken; exit 4", "not one simple command", "2"+enter, `state: \$ echo broken; exit 4, exit 4`)
	term.say("did it fail?", `judged against \$ echo broken`)
	d.expectJudged("broken", "did it fail?")

	confirm("!echo one", "stop asking for echo in this run .*any arguments", "2", `state: \$ echo one`)
	term.say(`!echo "key=$TYPESAFE_API_KEY."`, `┆ key=\.\n`)
	confirm("!echo $(touch ran)", "not one simple command", "23", "not run")
	if _, err := os.Stat(d.path("ran")); err == nil {
		t.Error("a command ran that was turned down")
	}
	confirm(`!printf 'a\0b'`, "", "1", `binary data.*still \$ echo "key`)
	confirm("!yes | head -c 200000", "", "1", `200,000 bytes.*still \$ echo "key`)
	confirm("!true", "", "1", "printed nothing")
	term.press("\x04")
	term.expectExit(0)

	term = d.start(100)
	confirm("!echo one", "", "3", "not run")
}

func TestREPLKeepsNeverSendFiles(t *testing.T) {
	d := newDesk(t)
	d.write(".sayso/config.json", `{"never_send": ["private/**"]}`)
	d.write("private/findings.txt", "the finding")
	term := d.start(200)
	term.say("is it bad? @private/findings.txt", "✗ [^\n]*never_send")
	term.say("/load private/findings.txt"+enter+"is it bad?", "✗ [^\n]*never_send")
	term.say("!cat private/*"+enter+"1"+"is it bad?", `state: \$ cat.*✗ [^\n]*never_send`)
	if d.server.Received("the finding") {
		t.Error("the file was sent")
	}
}

func TestREPLCancels(t *testing.T) {
	d := newDesk(t)
	term := d.start(80)
	term.press("/set HANG" + enter + "is it stuck?" + enter)
	term.until("the request", func() bool { return d.server.Received("HANG") })
	term.say(ctrlC, "cancelled")

	// A grandchild holds a pipe open, so the pipe's end shows that it has died.
	if err := syscall.Mkfifo(d.path("held"), 0o600); err != nil {
		t.Fatal(err)
	}
	stopCommand := func(stop func()) {
		term.press("!(sleep 60; echo survived) >held & wait" + enter + "1")
		held, err := os.Open(d.path("held"))
		if err != nil {
			t.Fatal(err)
		}
		defer held.Close()
		stop()
		if said, _ := io.ReadAll(held); len(said) > 0 {
			t.Errorf("the command's child %s", said)
		}
	}
	stopCommand(func() { term.say(ctrlC, "cancelled.*still typed text") })

	term.press("half a line" + ctrlC + ctrlC)
	term.expectFrame("│ ›\n.*ctrl-c again to exit")
	term.press(ctrlC)
	term.expectExit(0)

	term = d.start(80)
	stopCommand(func() { _ = term.cmd.Process.Signal(syscall.SIGHUP) })
	term.expectExit(1)
}

func TestREPLHistory(t *testing.T) {
	d := newDesk(t)
	term := d.start(80)
	term.say("is it kept?", "no state")
	term.say("/set typed words", "state:")
	term.say("/sett mistyped words", "unknown")
	term.paste("pasted\nwords")
	term.paste("are these pasted words?")
	term.say("", "judged against")
	term.say("is password=hunter2hunter2 weak?", "judged against")
	term.press(up + up + up + up)
	term.expectFrame("› /set typed words")
	term.press(ctrlC + "/exit" + enter)
	term.expectExit(0)

	path := d.path(".home/history")
	if data, _ := os.ReadFile(path); string(data) != "# sayso history 1\n\"is it kept?\"\n" {
		t.Errorf("the history is %q", data)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the history should be the owner's alone: %v, %v", info, err)
	}
	term = d.start(80)
	term.press(up)
	term.expectFrame(`› is it kept\?`)
}

func TestREPLFitsTheScreen(t *testing.T) {
	d := newDesk(t)
	d.env = append(d.env, "NO_COLOR=1")
	name := strings.Repeat("長い名前", 8) + ".txt"
	d.write(name, "text")
	term := d.start(40)
	term.say("/load "+name, "characters")
	term.expectFrame("╰─ 長い名前[^\n]*… · 4 characters$")

	term.press(strings.Repeat("漢字", 10) + left + "\x7f")
	term.expectFrame("│ › (漢字){8}漢\n│   字字\n")
	term.until("the cursor before the last character", func() bool {
		term.mu.Lock()
		defer term.mu.Unlock()
		return term.emulator.CursorPosition().X == 6
	})
	term.say(ctrlC+"which? 緑茶, an option that is far too long for forty columns", `  an option [^\n]*…  █+ +95%\n  緑茶 +░+ +5%\n`)

	term.resize(200)
	term.expectFrame("╰─ " + name)
	term.say("which? 緑茶, another option that is far too long for forty columns", "  another option [^\n]* columns  █{19}░  95%\n")
	term.resize(40)
	term.expectFrame("… · 4 characters$")
	if boxes := strings.Count(term.text(), "╭"); boxes != 1 || term.wrote(`\x1b\[[0-9;]*[1-9][0-9;]*m`) {
		t.Errorf("want one box and no colour, got %d:\n%s", boxes, term.text())
	}
}

func TestREPLOnADumbTerminal(t *testing.T) {
	d := newDesk(t)
	d.env = append(d.env, "TERM=dumb")
	term := startTerminal(t, d.command(), 80)
	term.press("!echo hello\n2\n!echo again\nis it a \\\ngreeting?\n/exit\n")
	term.expectExit(0)
	d.expectJudged("again", "is it a greeting?")
	if term.wrote(`\x1b`) {
		t.Error("it wrote an escape sequence")
	}
}

func TestREPLOnTheBuiltInModel(t *testing.T) {
	d := newDesk(t)
	d.env = slices.Concat(d.env, []string{"SAYSO_PROVIDER=local", "SAYSO_MODELS=" + hubtest.Dir(t)})
	term := d.start(80)
	term.say("/set My card was charged twice. Please refund one payment.", "state:")
	term.say("is this about billing or a software bug?", `read as pick one: billing \| a software bug\n[●○] billing.* · base · judged against typed text`)
}

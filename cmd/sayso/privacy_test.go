package main

import (
	"bufio"
	"encoding/json/v2"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"

	"sayso/internal/redact/redacttest"
	"sayso/protocol"
)

// typeIntoCommand is "[!] typeinto PROMPT REPLIES PROGRAM ARGS...": exec on a pseudo-terminal, and type the next
// of the |-separated replies each time that the output ends in PROMPT. The screen becomes stdout.
func typeIntoCommand(ts *testscript.TestScript, negated bool, args []string) {
	ts.Check(ts.Exec("env"))
	cmd := exec.Command(args[2], args[3:]...)
	cmd.Dir, cmd.Env = ts.MkAbs("."), strings.Split(strings.TrimSpace(ts.ReadFile("stdout")), "\n")
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 200, Rows: 40})
	ts.Check(err)
	defer terminal.Close()
	stuck := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	defer stuck.Stop()

	var screen strings.Builder
	output := bufio.NewReader(io.TeeReader(terminal, &screen))
	for reply := range strings.SplitSeq(args[1], "|") {
		for seen := ""; !strings.HasSuffix(seen, args[0]); {
			c, err := output.ReadByte()
			if err != nil {
				ts.Fatalf("no prompt %q in:\n%s", args[0], &screen)
			}
			seen += string(c)
		}
		fmt.Fprint(terminal, strings.NewReplacer("^C", "\x03", "^D", "\x04", "⏎", "\r").Replace(reply))
	}
	_, _ = io.Copy(io.Discard, output) // Linux ends a terminal's output with an error
	fmt.Fprint(ts.Stdout(), strings.ReplaceAll(screen.String(), "\r\n", "\n"))
	if err := cmd.Wait(); (err != nil) != negated {
		ts.Fatalf("unexpected result: %v", err)
	}
}

// secretsCommand is "secrets write", which puts 200 generated secrets in rows.jsonl and in every part of
// request.json, or "secrets sent N": so many of them have reached the stand-in.
func secretsCommand(ts *testscript.TestScript, _ bool, args []string) {
	cases := redacttest.Secrets(7, 200)
	if args[0] == "write" {
		writeSecrets(ts, cases)
		return
	}
	var sent strings.Builder
	for _, call := range standInOf(ts).Calls() {
		sent.Write(call.Body)
	}
	var leaked []string
	for _, c := range cases {
		if c.Leaked(sent.String()) {
			leaked = append(leaked, c.Text)
		}
	}
	if fmt.Sprint(len(leaked)) != args[1] {
		ts.Fatalf("%d secrets were sent: %q", len(leaked), leaked)
	}
}

func writeSecrets(ts *testscript.TestScript, cases []redacttest.Case) {
	var rows []byte
	var request protocol.Request
	for i, c := range cases {
		row, err := json.Marshal(map[string]string{"text": c.Text})
		ts.Check(err)
		rows = append(append(rows, row...), '\n')
		question := []protocol.Question{
			protocol.Noul(c.Text), protocol.Noul("is it?").WithCriteria(c.Text, "no"), protocol.Score("how?", "low", c.Text),
			protocol.Choice("which?", c.Text, "other"), protocol.Choice("which?", "other").WithOption("this", c.Text),
		}[i/10%5]
		request.Questions = append(request.Questions, question.WithID(fmt.Sprint("q", i)))
	}
	body, err := protocol.MarshalRequest(request, "")
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs("rows.jsonl"), rows, 0o600))
	ts.Check(os.WriteFile(ts.MkAbs("request.json"), body, 0o600))
}

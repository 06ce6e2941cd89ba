package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"

	"sayso/internal/hub"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sayso": main})
}

// TestScripts runs testdata/script. Each script has its own home, and shares the real model store.
func TestScripts(t *testing.T) {
	models, err := hub.DefaultDir()
	if err != nil {
		t.Fatal(err)
	}
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("SAYSO_HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("SAYSO_MODELS", models)
			env.Setenv("SAYSO_KEYCHAIN", "off")
			env.Setenv("EXAMPLES", examples)
			env.Setenv("JEV_RETRY_BASE_MS", "1")
			for _, variable := range []string{"HF_ENDPOINT", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR"} {
				env.Setenv(variable, os.Getenv(variable))
			}
			env.Values[standInKey{}] = &standIn{}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"serving":  servingCommand,
			"status":   statusCommand,
			"typeinto": typeIntoCommand,
			"secrets":  secretsCommand,
			"standin":  standInCommand,
			"reply":    replyCommand,
			"received": receivedCommand,
			"requests": requestsCommand,
			"onterm":   onTerminalCommand,

			"lastid":      lastIDCommand,
			"edit":        editCommand,
			"rows":        rowsCommand,
			"together":    togetherCommand,
			"killwriting": killWritingCommand,
		},
	})
}

// statusCommand is "status N PROGRAM ARGS...": exec, expecting exactly that exit status.
func statusCommand(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// onTerminalCommand is "onterm COLUMNS PROGRAM ARGS...": exec on a pseudo-terminal, whose output becomes stdout.
func onTerminalCommand(ts *testscript.TestScript, _ bool, args []string) {
	columns, err := strconv.ParseUint(args[0], 10, 16)
	ts.Check(err)
	ts.Check(ts.Exec("env"))
	cmd := exec.Command(args[1], args[2:]...)
	cmd.Dir, cmd.Env = ts.MkAbs("."), strings.Split(strings.TrimSpace(ts.ReadFile("stdout")), "\n")
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(columns), Rows: 40})
	ts.Check(err)
	defer terminal.Close()
	screen, _ := io.ReadAll(terminal) // Linux ends a terminal's output with an error
	fmt.Fprint(ts.Stdout(), strings.ReplaceAll(string(screen), "\r\n", "\n"))
	ts.Check(cmd.Wait())
}

package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// lastIDCommand is "lastid VARIABLE": it sets the variable to the latest decision's id.
func lastIDCommand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("sayso", "ledger", "-n", "1"))
	id, _, _ := strings.Cut(ts.ReadFile("stdout"), "\t")
	ts.Setenv(args[0], id)
	ts.Setenv(args[0]+"_PREFIX", id[:7])
}

// editCommand is "edit FILE REGEXP REPLACEMENT": it replaces every match, and there must be one.
func editCommand(ts *testscript.TestScript, _ bool, args []string) {
	pattern, err := regexp.Compile("(?m)" + args[1])
	ts.Check(err)
	before := ts.ReadFile(args[0])
	if !pattern.MatchString(before) {
		ts.Fatalf("%s has no match for %s", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(pattern.ReplaceAllString(before, args[2])), 0o600))
}

// rowsCommand is "rows FILE N FORMAT": it adds N lines to the file, each with its number for the format's %d.
func rowsCommand(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	text, _ := os.ReadFile(ts.MkAbs(args[0])) // it may be new
	for i := range count {
		text = fmt.Appendf(text, args[2]+"\n", i)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), text, 0o600))
}

func scriptProcess(ts *testscript.TestScript, args []string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = ts.MkAbs(".")
	cmd.Env = append(os.Environ(), "SAYSO_HOME="+ts.Getenv("SAYSO_HOME"), "JEV_BASE_URL="+ts.Getenv("STANDIN"), "SAYSO_PROVIDER=custom", "SAYSO_KEYCHAIN=off")
	return cmd
}

// togetherCommand is "together N PROGRAM ARGS...": it runs N copies at once, and all must succeed.
func togetherCommand(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[0])
	ts.Check(err)
	processes := make([]*exec.Cmd, count)
	for i := range processes {
		processes[i] = scriptProcess(ts, args[1:])
		ts.Check(processes[i].Start())
	}
	for _, process := range processes {
		ts.Check(process.Wait())
	}
}

// killWritingCommand is "killwriting FILE PROGRAM ARGS...": it kills the program as soon as the file grows.
func killWritingCommand(ts *testscript.TestScript, _ bool, args []string) {
	size := func() int64 {
		info, err := os.Stat(ts.MkAbs(args[0]))
		ts.Check(err)
		return info.Size()
	}
	before, process := size(), scriptProcess(ts, args[1:])
	ts.Check(process.Start())
	for deadline := time.Now().Add(20 * time.Second); size() == before && time.Now().Before(deadline); {
		time.Sleep(100 * time.Microsecond)
	}
	ts.Check(process.Process.Kill())
	if process.Wait() == nil || size() == before {
		ts.Fatalf("the program was not caught writing")
	}
}

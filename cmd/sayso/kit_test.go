//go:build !windows

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"sayso/saysotest"
)

// onStandIn returns sayso, to be run in dir against a stand-in, and its stdout.
func onStandIn(t *testing.T, dir string, args ...string) (*exec.Cmd, *bufio.Reader) {
	server := saysotest.NewServer(nil)
	t.Cleanup(server.Close)
	cmd := exec.CommandContext(t.Context(), "sayso", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "SAYSO_HOME="+t.TempDir(), "SAYSO_KEYCHAIN=off", "JEV_BASE_URL="+server.URL)
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	return cmd, bufio.NewReader(stdout)
}

func TestSteerAnswersWhileItsPipeIsOpen(t *testing.T) {
	cmd, stdout := onStandIn(t, t.TempDir(), "steer")
	stdin, _ := cmd.StdinPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for _, step := range [][2]string{{"Ask Dr. Lee. It costs $3.", "Ask Dr. Lee."}, {"50 a month. ", "It costs $3.50 a month."}} {
		fmt.Fprint(stdin, step[0])
		if line, _ := stdout.ReadString('\n'); !strings.HasSuffix(line, "\t"+step[1]+"\n") {
			t.Errorf("got %q, want %q", line, step[1])
		}
	}
	stdin.Close()
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestBisectRemovesItsWorktreeOnASignal(t *testing.T) {
	repo, temp := t.TempDir(), t.TempDir()
	setUp := exec.CommandContext(t.Context(), "sh", "-c", "git init -q && for m in 1 2; do git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m $m; done && mkfifo started")
	if setUp.Dir = repo; setUp.Run() != nil {
		t.Fatal("cannot make the repository")
	}
	started := filepath.Join(repo, "started")
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		cmd, stdout := onStandIn(t, repo, "bisect", "--good", "HEAD~", "--symptom", "rude", "--cmd", "trap '' TERM; echo > '"+started+"'; sleep 600")
		cmd.Env, cmd.SysProcAttr = append(cmd.Env, "TMPDIR="+temp), &syscall.SysProcAttr{Setpgid: true}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		if _, err := os.ReadFile(started); err != nil {
			t.Fatal(err)
		}
		ended := make(chan struct{})
		go func() { _, _ = io.Copy(io.Discard, stdout); close(ended) }()
		for waiting := true; waiting; { // like a terminal whose ctrl-c is held down
			_ = syscall.Kill(-cmd.Process.Pid, signal)
			select {
			case <-ended:
				waiting = false
			case <-time.After(10 * time.Millisecond):
			}
		}
		folders, _ := os.ReadDir(temp)
		entries, _ := os.ReadDir(filepath.Join(repo, ".git", "worktrees"))
		if err := cmd.Wait(); err == nil || len(folders)+len(entries) > 0 {
			t.Errorf("%v: ended with %v, and left %v and %v", signal, err, folders, entries)
		}
	}
}

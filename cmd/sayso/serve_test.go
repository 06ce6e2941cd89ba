package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"sayso/internal/hub/hubtest"
)

// replica is a running `sayso serve`.
type replica struct {
	cmd    *exec.Cmd
	url    string
	stderr *bufio.Reader
}

// startReplica returns once the port is open, which is before the model has loaded.
func startReplica(env []string, args ...string) (*replica, error) {
	cmd := exec.Command("sayso", append([]string{"serve", "--port", "0"}, args...)...)
	cmd.Env = env
	pipe, err := cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	r := &replica{cmd: cmd, stderr: bufio.NewReader(pipe)}
	line, _ := r.stderr.ReadString('\n')
	var listening bool
	if r.url, listening = strings.CutPrefix(strings.TrimSpace(line), "sayso: listening on "); !listening {
		_, _ = r.stop(syscall.SIGKILL)
		return nil, fmt.Errorf("serve said %q", line)
	}
	return r, nil
}

// stop returns the rest of what the server wrote, and how it exited.
func (r *replica) stop(signal syscall.Signal) (string, error) {
	if err := r.cmd.Process.Signal(signal); err != nil {
		return "", err
	}
	output, _ := io.ReadAll(r.stderr)
	return string(output), r.cmd.Wait()
}

// servingCommand is "serving [FLAGS] -- PROGRAM ARGS...": exec with JEV_BASE_URL pointing at a
// server, which must then exit 0 on SIGTERM. The server's output is saved as server.log.
func servingCommand(ts *testscript.TestScript, negated bool, args []string) {
	flags, program, _ := strings.Cut(strings.Join(append([]string{""}, args...), "\x00"), "\x00--\x00")
	ts.Check(ts.Exec("env"))
	server, err := startReplica(strings.Split(strings.TrimSpace(ts.ReadFile("stdout")), "\n"), strings.Split(flags, "\x00")[1:]...)
	ts.Check(err)
	failure := ts.Exec("env", append([]string{"JEV_BASE_URL=" + server.url}, strings.Split(program, "\x00")...)...)
	output, err := server.stop(syscall.SIGTERM)
	ts.Check(errors.Join(err, os.WriteFile(ts.MkAbs("server.log"), []byte(output), 0o600)))
	if negated != (failure != nil) {
		ts.Fatalf("the program's result was %v", failure)
	}
}

// startNginx runs the shipped configuration with only its three addresses changed.
func startNginx(t *testing.T, program string, first, second *replica) (url string) {
	t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	free.Close()
	shipped, err := os.ReadFile("../../deploy/nginx.conf")
	if err != nil {
		t.Fatal(err)
	}
	conf := strings.NewReplacer("127.0.0.1:8400", address,
		"127.0.0.1:8417", strings.TrimPrefix(first.url, "http://"),
		"127.0.0.1:8418", strings.TrimPrefix(second.url, "http://")).Replace(string(shipped))
	prefix := t.TempDir()
	if err := os.WriteFile(filepath.Join(prefix, "nginx.conf"), []byte(conf), 0o600); err != nil {
		t.Fatal(err)
	}
	nginx := exec.CommandContext(t.Context(), program, "-p", prefix, "-c", "nginx.conf", "-g", "daemon off;")
	nginx.Cancel = func() error { return nginx.Process.Signal(syscall.SIGTERM) } // so that it ends its workers
	nginx.Stderr = t.Output()
	if err := nginx.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = nginx.Wait() })
	return "http://" + address
}

func readReply(response *http.Response, err error) string {
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func TestLosingAReplicaBehindNginxLosesNoRequest(t *testing.T) {
	nginx, err := exec.LookPath("nginx")
	if err != nil {
		if nginx, err = exec.LookPath("/usr/sbin/nginx"); err != nil {
			t.Skip("nginx is not installed")
		}
	}
	hubtest.Dir(t)
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) { loseReplica(t, nginx, signal) })
	}
}

func loseReplica(t *testing.T, nginx string, signal syscall.Signal) {
	var replicas [2]*replica
	for i := range replicas {
		started, err := startReplica(append(os.Environ(), "SAYSO_HOME="+t.TempDir()))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _, _ = started.stop(syscall.SIGKILL) })
		replicas[i] = started
	}
	url := startNginx(t, nginx, replicas[0], replicas[1])
	get := func(address string) string { return readReply(http.Get(address)) }
	for _, address := range []string{replicas[0].url, replicas[1].url, url} {
		await(t, address, func() bool { return strings.Contains(get(address+"/healthz"), `"ok"`) })
	}

	const body = `{"state":"I was charged twice","questions":{"team":{"type":"choice","criteria":{"billing":null,"bugs":null}}}}`
	var finished atomic.Int32
	var stopping atomic.Bool
	var callers sync.WaitGroup
	defer callers.Wait()
	defer stopping.Store(true)
	for range 8 {
		callers.Go(func() {
			for ; !stopping.Load(); finished.Add(1) {
				reply := readReply(http.Post(url+"/v1/systemone", "application/json", strings.NewReader(body)))
				if !strings.Contains(reply, `"choice":"billing"`) {
					t.Errorf("a request was lost: %s", reply)
				}
			}
		})
	}
	await(t, "the replica to be in the middle of a request", func() bool {
		return finished.Load() >= 16 && !strings.Contains(get(replicas[0].url+"/metrics"), "\nsayso_queue_length 0\n")
	})
	if output, err := replicas[0].stop(signal); signal == syscall.SIGTERM && err != nil {
		t.Errorf("the replica did not drain: %v\n%s", err, output)
	}
	before := finished.Load()
	await(t, "the other replica to take over", func() bool { return finished.Load() >= before+24 })
}

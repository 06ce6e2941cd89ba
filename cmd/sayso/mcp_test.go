package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/saysotest"
)

// mcpProcess returns a program that stands in an empty folder, with its own home and a stand-in model.
func mcpProcess(t *testing.T, program string, args ...string) *exec.Cmd {
	model := saysotest.NewServer(nil)
	t.Cleanup(model.Close)
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "SAYSO_HOME=" + t.TempDir(), "SAYSO_KEYCHAIN=off", "JEV_BASE_URL=" + model.URL}
	return cmd
}

// startMCPOverHTTP returns the server's URL and warning. It must exit 0 on SIGTERM, with nothing on stdout.
func startMCPOverHTTP(t *testing.T, args ...string) (url, warning string, stop func()) {
	cmd := mcpProcess(t, "sayso", append([]string{"mcp", "--http", "--port", "0"}, args...)...)
	var stdout strings.Builder
	cmd.Stdout = &stdout
	pipe, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	stderr := bufio.NewReader(pipe)
	first, _ := stderr.ReadString('\n')
	warning, _ = stderr.ReadString('\n')
	url, listening := strings.CutPrefix(strings.TrimSpace(first), "sayso: listening on ")
	if !listening {
		t.Fatalf("mcp said %q", first)
	}
	return url, warning, func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		rest, _ := io.ReadAll(stderr)
		if err := cmd.Wait(); err != nil || stdout.Len() > 0 {
			t.Errorf("the server ended with %v, stdout %q and stderr %q", err, &stdout, rest)
		}
	}
}

func TestMCPWithThePythonSDK(t *testing.T) {
	t.Parallel()
	if exec.Command("python3", "-c", "import importlib.metadata as m; assert int(m.version('mcp').split('.')[0]) >= 2").Run() != nil {
		t.Skip("python3 lacks the official MCP SDK; pip install -r .ci/requirements.txt")
	}
	script, err := filepath.Abs("testdata/mcp/client.py")
	if err != nil {
		t.Fatal(err)
	}
	url, _, stop := startMCPOverHTTP(t, "--allow-run")
	defer stop()
	output, err := mcpProcess(t, "python3", script, url).CombinedOutput()
	if err != nil || !strings.Contains(string(output), "stdio 2025-11-25\nstdio 2026-07-28\nhttp 2025-11-25\nhttp 2026-07-28\n") {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestMCPOverHTTPNeedsTheSecretAndWorksThroughATunnel(t *testing.T) {
	t.Parallel()
	url, warning, stop := startMCPOverHTTP(t)
	defer stop()
	other, _, stopOther := startMCPOverHTTP(t)
	stopOther()
	base, secret, _ := strings.Cut(url, "/mcp/")
	if len(secret) < 32 || strings.HasSuffix(other, secret) || !strings.HasPrefix(base, "http://127.0.0.1:") || !strings.Contains(warning, "spend your credits") {
		t.Errorf("got %s and %s, with the warning %q", url, other, warning)
	}
	const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
	for _, c := range []struct {
		url, host, origin string
		want              int
	}{
		{url, "", "", http.StatusOK},
		{url, "tunnel.example.com", "", http.StatusOK},
		{url, "tunnel.example.com", "https://elsewhere.example.com", http.StatusForbidden},
		{url, "", "null", http.StatusForbidden},
		{url[:len(url)-1], "", "", http.StatusNotFound},
		{base + "/mcp", "", "", http.StatusNotFound},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, c.url, strings.NewReader(initialize))
		request.Host = c.host
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Origin": {c.origin}}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != c.want {
			t.Errorf("%+v: got %s", c, response.Status)
		}
	}
}

func TestMCPOverHTTPRunsNoCommandsUnasked(t *testing.T) {
	t.Parallel()
	url, _, stop := startMCPOverHTTP(t)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: url}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	defer stop() // with the client still connected
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil || tool.Name == "bisect" {
			t.Fatalf("listed %v, %v", tool, err)
		}
	}
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "bisect"})
	if err != nil || !result.IsError || !strings.Contains(result.Content[0].(*mcp.TextContent).Text, "--allow-run") {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestMCPOnStdioOutlivesBadLines(t *testing.T) {
	t.Parallel()
	cmd := mcpProcess(t, "sayso", "mcp")
	cmd.Env = append(cmd.Env, "JEV_BASE_URL=", "SAYSO_MODELS="+t.TempDir())
	stdin, _ := cmd.StdinPipe()
	pipe, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stdout := bufio.NewReader(pipe)
	for _, exchange := range [][2]string{
		{"hello", "-32700"},
		{`{"hello": 1}`, "-32600"},
		{`"` + strings.Repeat("x", 17<<20) + `"`, "over the limit of 16 MB"},
		{`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"test","version":"1"}}} ` + "\r", `"name":"sayso"`},
		{`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"route","arguments":{"task":"fix a typo"}}}`, "sayso models pull"},
		{`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"guard","arguments":{"command":"ls"}}}`, `"verdict":"allow"`},
	} {
		_, _ = io.WriteString(stdin, exchange[0]+"\n")
		if reply, _ := stdout.ReadString('\n'); !strings.HasPrefix(reply, `{"jsonrpc":"2.0"`) || !strings.Contains(reply, exchange[1]) {
			t.Errorf("%.80s: got %q, want %s", exchange[0], reply, exchange[1])
		}
	}
	stdin.Close()
	rest, _ := io.ReadAll(stdout)
	if err := cmd.Wait(); err != nil || len(rest) > 0 {
		t.Errorf("it ended with %v and %q", err, rest)
	}
}

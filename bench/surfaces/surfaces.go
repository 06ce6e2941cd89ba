package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso"
	"sayso/internal/config"
	"sayso/protocol"
)

// surfaces are the four ways in, set to one provider. Each method returns the
// call that runs a job, or nil if the surface does not offer it.
type surfaces struct {
	binary, dir, provider string

	client  *sayso.Client
	session *mcp.ClientSession
	server  *exec.Cmd // sayso serve, which offers only the built-in model
	url     string
}

func openSurfaces(ctx context.Context, binary, dir, provider string) (*surfaces, error) {
	s := &surfaces{binary: binary, dir: dir, provider: provider, client: sayso.New(&sayso.Options{Provider: provider, NoCache: true})}
	err := s.client.Warm(ctx)
	if err == nil {
		s.session, err = mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(ctx, &mcp.CommandTransport{Command: s.sayso(ctx, "mcp")}, nil)
	}
	if err == nil && provider == config.Local {
		err = s.serve(ctx)
	}
	return s, err
}

func (s *surfaces) sayso(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.binary, append(args, "--provider", s.provider, "--no-cache")...)
	cmd.Dir = s.dir
	return cmd
}

func (s *surfaces) serve(ctx context.Context) error {
	s.server = s.sayso(ctx, "serve", "--port", "0")
	stderr, err := s.server.StderrPipe()
	if err = errors.Join(err, s.server.Start()); err != nil {
		return err
	}
	address := regexp.MustCompile(`http://[\d.:]+`)
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if s.url = address.FindString(lines.Text()); s.url != "" {
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			return nil
		}
	}
	return errors.New("sayso serve did not start")
}

func (s *surfaces) close() {
	_, _ = s.client.Close(), s.session.Close()
	if s.server != nil {
		_, _ = s.server.Process.Kill(), s.server.Wait()
	}
}

func (s *surfaces) command(ctx context.Context, j job) func() error {
	return func() error {
		var stderr bytes.Buffer
		cmd := s.sayso(ctx, j.args...)
		cmd.Stdin, cmd.Stderr = strings.NewReader(j.stdin), &stderr
		if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() < 2 { // 2 and 3 are verdicts
			return fmt.Errorf("%w: %s", err, &stderr)
		}
		return nil
	}
}

func (s *surfaces) library(ctx context.Context, j job) func() error {
	if j.call == nil {
		return nil
	}
	return func() error { return j.call(ctx, s.client) }
}

func (s *surfaces) mcp(ctx context.Context, j job) func() error {
	if j.tool == "" {
		return nil
	}
	return func() error {
		result, err := s.session.CallTool(ctx, &mcp.CallToolParams{Name: j.tool, Arguments: j.arguments})
		if err == nil && result.IsError {
			err = errors.New(result.Content[0].(*mcp.TextContent).Text)
		}
		return err
	}
}

func (s *surfaces) http(_ context.Context, j job) func() error {
	if s.url == "" || j.request.Questions == nil {
		return nil
	}
	return func() error {
		body, err := protocol.MarshalRequest(j.request, "jev-latest")
		if err != nil {
			return err
		}
		response, err := http.Post(s.url+"/v1/systemone", "application/json", bytes.NewReader(body))
		if err != nil {
			return err
		}
		defer response.Body.Close()
		reply, err := io.ReadAll(response.Body)
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("HTTP %d: %s", response.StatusCode, reply)
		}
		return err
	}
}

package cli

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"sayso/internal/config"
	"sayso/internal/listen"
	"sayso/internal/mcpserver"
	"sayso/internal/render"
)

const defaultMCPPort = 3333

type mcpFlags struct {
	http, allowRun bool
	host           string
	port           int
	allowDirs      []string
}

func (a *app) mcpCommand() *cobra.Command {
	var flags mcpFlags
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Offer the tools to Claude, Cursor, ChatGPT and other MCP clients",
		Long: `Offer the tools over the Model Context Protocol, on stdio or, with --http, behind a secret URL.

Files are read only under the client's roots, the working folder and --allow-dir.
--max-usd caps all of the server's calls together.`,
		Example: `  claude mcp add sayso -- sayso mcp
  sayso mcp --http --allow-dir ~/notes`,
		Args:   argsBetween(0, 0),
		PreRun: func(*cobra.Command, []string) { surviveClosedPipe() },
		RunE:   func(cmd *cobra.Command, _ []string) error { return a.serveMCP(cmd, flags) },
	}
	cmd.Flags().BoolVar(&flags.http, "http", false, "serve streamable HTTP at a random secret path, in place of stdio")
	cmd.Flags().StringVar(&flags.host, "host", listen.DefaultHost, "with --http, the `address` to bind")
	cmd.Flags().IntVar(&flags.port, "port", defaultMCPPort, "with --http, the port's `number`; 0 picks a free one")
	cmd.Flags().StringArrayVar(&flags.allowDirs, "allow-dir", nil, "also let tools read this `folder`; repeatable")
	cmd.Flags().BoolVar(&flags.allowRun, "allow-run", false, "with --http, let whoever has the URL run commands (bisect) and read under their roots")
	cmd.Flags().StringVar(&a.options.Transcriber, "transcriber", "", "where recordings go: vercel, or the `URL` of an OpenAI-compatible transcription server")
	return cmd
}

func (a *app) serveMCP(cmd *cobra.Command, flags mcpFlags) error {
	if !flags.http && (cmd.Flags().Changed("port") || cmd.Flags().Changed("host")) {
		return errors.New("--port and --host are for HTTP; add --http")
	}
	a.options.NoDownload = true // a download would outlast the client's patience, with nobody to see its progress
	if _, err := a.client().Info(); err != nil {
		return err
	}
	home, err := config.FindHome(a.options.Home)
	if err != nil {
		return err
	}
	server, err := mcpserver.New(cmd.Context(), a.client(), mcpserver.Options{
		WorkDir: ".", AllowDirs: flags.allowDirs, KeysDir: filepath.Join(home.Config, "keys"),
		Trusted: !flags.http || flags.allowRun, Escape: a.withEscape, GitDiff: gitDiff,
	})
	if err != nil {
		return err
	}
	if flags.http {
		return a.serveMCPOverHTTP(server, flags)
	}
	if a.stdinIsTerminal() {
		a.notef("waiting for an MCP client on stdin; see sayso mcp --help for how to add it to one, and press ctrl-c to stop")
	}
	return server.ServeStdio(a.stdin, a.stdout)
}

func (a *app) serveMCPOverHTTP(server *mcpserver.Server, flags mcpFlags) error {
	listener, err := listen.Open(flags.host, flags.port, true)
	if err != nil {
		return err
	}
	path := mcpserver.SecretPath()
	a.notef("listening on %s%s", render.Line(listener.URL()), path)
	powers := "spend your credits and read files in: " + cmp.Or(strings.Join(server.Folders(), ", "), "no folder")
	if flags.allowRun {
		powers = "spend your credits, read your files and run any command as you"
	}
	a.options.Warn("keep this URL private; whoever has it can " + powers)
	if !listener.Loopback() {
		a.options.Warn("other machines can reach that address, and plain HTTP shows the URL to the network; prefer a tunnel")
	}
	return server.ServeOn(listener, path)
}

package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sayso/internal/listen"
	"sayso/internal/render"
	"sayso/internal/web"
)

const defaultUIPort = 4747

type uiFlags struct {
	host   string
	port   int
	noOpen bool
}

func (a *app) uiCommand() *cobra.Command {
	var flags uiFlags
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Open Laugh Track, Chat, a playground and the ledger in the browser",
		Long: `Serve the browser pages until ctrl-c, and open them with BROWSER or else the system's browser.

The link that it prints holds this run's token. Whoever has it can use your model and read your ledger.`,
		Example: "  sayso ui\n  sayso ui --keep-text --transcriber http://localhost:8000/v1",
		Args:    argsBetween(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.serveUI(cmd.Context(), flags) },
	}
	cmd.Flags().StringVar(&flags.host, "host", listen.DefaultHost, "the `address` to bind")
	cmd.Flags().IntVar(&flags.port, "port", defaultUIPort, "the port's `number`; 0 picks a free one")
	cmd.Flags().BoolVar(&flags.noOpen, "no-open", false, "print the link, and open no browser")
	cmd.Flags().StringVar(&a.options.Transcriber, "transcriber", "", "where a recording goes: vercel, or the `URL` of an OpenAI-compatible server")
	return cmd
}

func (a *app) serveUI(ctx context.Context, flags uiFlags) error {
	server := web.New(ctx, a.options)
	defer server.Close()
	if err := server.Check(); err != nil {
		return err
	}
	listener, err := listen.Open(flags.host, flags.port, true)
	if err != nil {
		return err
	}
	listener.Drain = time.Second
	if !listener.Loopback() {
		a.options.Warn("other machines can reach this address, and nothing is encrypted; prefer an SSH tunnel")
	}
	// A browser will not open the address that stands for every address.
	link := server.Link(strings.NewReplacer("//0.0.0.0:", "//127.0.0.1:", "//[::]:", "//[::1]:").Replace(listener.URL()))
	if a.json {
		err = a.printJSON(struct {
			URL string `json:"url"`
		}{link})
	} else {
		err = a.printf("%s\n", render.Line(link))
	}
	if err != nil {
		return err
	}
	a.notef("serving the link above; ctrl-c stops")
	if !flags.noOpen {
		go func() {
			if err := web.OpenBrowser(link); err != nil {
				a.notef("no browser opened (%s); paste the link into one", render.Line(err.Error()))
			}
		}()
	}
	// Every call stops with ctx. All that can outlast the drain is a browser's spare connection.
	if err := listener.Serve(ctx, server); ctx.Err() == nil {
		return err
	}
	return nil
}

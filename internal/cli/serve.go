package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"sayso/internal/config"
	"sayso/internal/listen"
	"sayso/internal/render"
	"sayso/internal/server"
)

const defaultServePort = 8417

type serveFlags struct {
	host          string
	port, queue   int
	cache, record bool
}

func (a *app) serveCommand() *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Offer the built-in model over HTTP, to programs written for Jev",
		Long: `Offer the built-in model as POST /v1/systemone and GET /v1/models, with /healthz and /metrics.

Any address but loopback needs a key in ` + server.KeyVariable + `. Nothing is forwarded
to a hosted model, and nothing is stored without --cache or --record.`,
		Example: `  sayso serve &
  TYPESAFE_BASE_URL=http://127.0.0.1:8417 TYPESAFE_API_KEY=unused python app.py`,
		Args: argsBetween(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), flags) },
	}
	cmd.Flags().StringVar(&flags.host, "host", listen.DefaultHost, "the `address` to bind")
	cmd.Flags().IntVar(&flags.port, "port", defaultServePort, "the port's `number`; 0 picks a free one")
	cmd.Flags().IntVar(&flags.queue, "queue", server.DefaultQueue, "the most `requests` running or waiting; more get a 429")
	cmd.Flags().BoolVar(&flags.cache, "cache", false, "reuse and store answers")
	cmd.Flags().BoolVar(&flags.record, "record", false, "write each decision to the ledger")
	return cmd
}

func (a *app) serve(ctx context.Context, flags serveFlags) error {
	key := config.Getenv(server.KeyVariable)
	switch _, keySet := os.LookupEnv(server.KeyVariable); {
	case keySet && key == "": // a secret that failed to arrive must not open the server
		return fmt.Errorf("%s is set but empty; give it the key, or unset it to serve loopback without one", server.KeyVariable)
	case flags.queue < 1:
		return fmt.Errorf("--queue is %d; give 1 or more", flags.queue)
	case a.options.Provider != "" && a.options.Provider != config.Local:
		return errors.New("serve offers only the built-in model, and never forwards to a hosted one; leave out --provider")
	}
	a.options.Provider = config.Local
	a.options.NoCache = a.options.NoCache || !flags.cache
	a.options.NoRecord = a.options.NoRecord || !flags.record
	info, err := a.client().Info()
	if err != nil {
		return err
	}

	listener, err := listen.Open(flags.host, flags.port, key != "")
	if errors.Is(err, listen.ErrExposed) {
		return fmt.Errorf("%w; set %s to a long random one, or leave out --host", err, server.KeyVariable)
	} else if err != nil {
		return err
	}
	a.notef("listening on %s", render.Line(listener.URL()))
	return server.Serve(ctx, listener, a.client(), server.Options{
		Key: key, Queue: flags.queue,
		Ready: func() { a.notef("the model %s is ready", render.Line(info.Name)) },
	})
}

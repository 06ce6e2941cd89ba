package cli

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"sayso/internal/config"
	"sayso/internal/hub"
	"sayso/internal/render"
)

func (a *app) modelsCommand() *cobra.Command {
	list := func(*cobra.Command, []string) error { return a.listModels() }
	builtIn := cobra.FixedCompletions([]string{hub.Base, hub.Large, hub.Embedder}, cobra.ShellCompDirectiveFilterDirs)
	cmd := &cobra.Command{
		Use:   "models",
		Short: "List, download and remove the built-in model's files",
		Long: `List, download and remove the built-in model's files.

They are kept in SAYSO_MODELS, else in your cache folder, and come from HF_ENDPOINT,
else from huggingface.co. For a machine with no network, pull a model here, copy its
folder there and pass that as --model; the folder holds the embedder too.`,
		Example: `  sayso models
  sayso models pull large
  sayso models remove large`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return unknownCommand(cmd, args[0])
			}
			return nil
		},
		RunE: list,
	}
	cmd.AddCommand(&cobra.Command{
		Use: "list", Aliases: []string{"ls"},
		Short: "Show which models are downloaded, and where",
		Args:  argsBetween(0, 0),
		RunE:  list,
	}, &cobra.Command{
		Use: "pull [MODEL]", SuggestFor: []string{"download", "get", "install"},
		Short: "Download a model and prepare it, or check and repair one that is here",
		Args:  argsBetween(0, 1), ValidArgsFunction: builtIn,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				a.options.Model = args[0]
			}
			return a.pullModel(cmd.Context())
		},
	}, &cobra.Command{
		Use: "remove MODEL", Aliases: []string{"rm"}, SuggestFor: []string{"delete"},
		Short: "Delete a model and its prepared files; a folder of your own is left as it is",
		Args:  argsBetween(1, 1), ValidArgsFunction: builtIn,
		RunE: func(cmd *cobra.Command, args []string) error {
			size, err := new(hub.Store).Remove(cmd.Context(), args[0])
			if err == nil {
				a.notef("removed %s that was stored for %s", megabytes(size), render.Line(args[0]))
			}
			return err
		},
	})
	return cmd
}

func (a *app) listModels() error {
	entries, err := new(hub.Store).List()
	if err != nil {
		return err
	}
	if a.json {
		for _, entry := range entries {
			if err := a.printJSON(entry); err != nil {
				return err
			}
		}
		return nil
	}
	if a.out.Live {
		return a.drawModels(entries)
	}
	var lines strings.Builder
	for _, entry := range entries {
		fmt.Fprintf(&lines, "%s\t%s\t%s\t%s\t%s\n", render.Line(entry.Name), modelState(entry), megabytes(entry.Size), render.Line(entry.ID), render.Line(entry.Dir))
	}
	return a.printf("%s", lines.String())
}

func (a *app) drawModels(entries []hub.Entry) error {
	dir, err := hub.DefaultDir()
	if err != nil {
		return err
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "MODEL\tSTATE\tDOWNLOAD\tON DISK\tROLE")
	for _, entry := range entries {
		fmt.Fprintf(table, "%s\t%s\t%8s\t%7s\t%s\n", render.Line(entry.Name), modelState(entry), megabytes(entry.Size), megabytes(entry.DiskSize), modelRole(entry))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	heading, rows, _ := strings.Cut(text.String(), "\n")
	return a.printf("%s\n%s\n%s\n", a.out.Bold(heading), rows, a.out.Dim("Kept in "+render.Line(dir)))
}

func modelState(entry hub.Entry) string {
	switch {
	case entry.Downloaded:
		return "ready"
	case entry.DiskSize > 0:
		return "partial"
	}
	return "absent"
}

func modelRole(entry hub.Entry) string {
	switch entry.Name {
	case hub.Base:
		return "the default judge"
	case hub.Large:
		return "a larger, slower judge"
	case hub.Embedder:
		return "works with every judge"
	}
	return "a judge from Hugging Face"
}

func megabytes(size int64) string { return fmt.Sprintf("%d MB", size/1e6) }

// pullModel also loads a judge once, which proves that it runs and makes its prepared files.
func (a *app) pullModel(ctx context.Context) error {
	cfg, err := a.config()
	if err != nil {
		return err
	}
	target, err := cfg.Resolve(config.Target{Provider: config.Local, Model: a.options.Model})
	if err != nil {
		return err
	}
	store := &hub.Store{Progress: func(p hub.Progress) { a.showDownload(p.Model, p.Done, p.Total) }}
	files, err := store.Pull(ctx, target.Model)
	if err != nil {
		return err
	}
	if files.Name != hub.Embedder {
		a.showProgress("preparing the model")
		a.options.Provider = config.Local
		if err := a.client().Warm(ctx); err != nil {
			return err
		}
	}
	a.notef("the model %s is ready in %s", render.Line(files.Name), render.Line(files.Dir))
	return nil
}

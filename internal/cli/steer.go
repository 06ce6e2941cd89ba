package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"sayso/internal/lines"
	"sayso/internal/render"
	"sayso/internal/statetext"
	"sayso/tools/steer"
)

func (a *app) steerCommand() *cobra.Command {
	var (
		input   steer.Input
		sources []string
	)
	cmd := &cobra.Command{
		Use:   "steer [DRAFT]",
		Short: "Flag a draft's off-goal, empty, repeated and invented sentences",
		Example: `  sayso steer examples/pitch.txt --goal "Get a freelancer to try Tally" --sources examples/pitch-sources.txt
  llm "write a launch post" | sayso steer --goal "Announce version 2"`,
		Args: argsBetween(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := a.inputPath(cmd, args, "draft")
			if err != nil {
				return err
			}
			if input.Sources, err = a.readSources(cmd, sources, path); err != nil {
				return err
			}
			input.Files = filesAmong(append(sources, path)...)
			ctx, live := a.liveLines(cmd.Context())
			result, err := a.steerDraft(ctx, cmd, path, input, func(p steer.Progress) {
				if live.print(a.drawSentence(p.Sentence)); p.Total > 0 {
					a.showCount(p.Done, p.Total)
				} else {
					a.showProgress(render.Count(p.Done, "sentence") + " so far")
				}
			})
			if err := cmp.Or(live.end(), err); err != nil {
				return err
			}
			return a.finishTool(result, func() []string {
				if !a.out.Terminal {
					return nil
				}
				return []string{"", a.out.Bold(fmt.Sprintf("%s, %d to rewrite", render.Count(len(result.Sentences), "sentence"), result.Flagged))}
			})
		},
	}
	cmd.Flags().StringVar(&input.Goal, "goal", "", "the `purpose` of the draft (default: the subject that it opens with)")
	cmd.Flags().StringArrayVar(&sources, "sources", nil, "a `file` of the facts that the draft may draw on; may be repeated")
	return cmd
}

// steerDraft follows stdin as it arrives, and reads a file whole so that the total is known.
func (a *app) steerDraft(ctx context.Context, cmd *cobra.Command, path string, input steer.Input, emit func(steer.Progress)) (_ steer.Result, err error) {
	if _, err := a.client().Info(); err != nil { // a bad setting should not have to wait for a slow pipe
		return steer.Result{}, err
	}
	if path == "-" {
		draft, _ := lines.Decode(statetext.Patient(ctx, a.stdin, 0))
		return steer.Follow(ctx, a.client(), draft, input, emit)
	}
	if input.Text, err = a.readText(cmd, path, maxToolInputMB); err != nil {
		return steer.Result{}, err
	}
	return steer.Run(ctx, a.client(), input, emit)
}

func (a *app) readSources(cmd *cobra.Command, paths []string, draft string) (string, error) {
	var texts []string
	for _, path := range paths {
		if path == "-" && draft == "-" {
			return "", errors.New("both the draft and the sources are on stdin; give one as a file")
		}
		text, err := a.readText(cmd, path, maxToolInputMB)
		if err != nil {
			return "", fmt.Errorf("%w; --sources takes a text file", err)
		}
		if strings.TrimSpace(text) == "" {
			return "", fmt.Errorf("%s is empty; put the facts in it, or leave out --sources", inputName(path))
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "\n\n"), nil
}

func (a *app) drawSentence(s steer.Sentence) string {
	var flags []string
	for _, flag := range s.Flags {
		flags = append(flags, string(flag))
	}
	text := render.Line(s.Text)
	switch {
	case !a.out.Terminal:
		return cmp.Or(strings.Join(flags, ","), "ok") + "\t" + text
	case len(flags) == 0:
		return a.hanging(a.out.Green("✓ "), text)
	}
	why := strings.Join(flags, ", ")
	if len(s.Unsourced) > 0 {
		why += "; not in the sources: " + render.Line(strings.Join(s.Unsourced, ", "))
	}
	return a.hanging(a.out.Red("✗ "), text) + "\n" + a.out.Yellow(a.out.Wrap("← "+why, 2))
}

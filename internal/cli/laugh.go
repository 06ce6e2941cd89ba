package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"sayso"
	"sayso/internal/audio"
	"sayso/internal/render"
	"sayso/internal/statetext"
	"sayso/tools/laugh"
)

func (a *app) laughCommand() *cobra.Command {
	var input laugh.Input
	cmd := &cobra.Command{
		Use:   "laugh [SCRIPT|RECORDING]",
		Short: "Play a speech to a simulated room, and find the lines to rework",
		Example: `  sayso laugh examples/speech.txt --occasion "best man speech at a wedding"
  sayso laugh set.txt --audience "nurse=3,surgeon"
  sayso laugh take-2.m4a --transcriber http://localhost:8000/v1`,
		Args: argsBetween(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.readSpeech(cmd, args, &input); err != nil {
				return err
			}
			ctx, live := a.liveLines(cmd.Context())
			result, err := laugh.Run(ctx, a.client(), input, func(p laugh.Progress) {
				live.print(a.drawReaction(p.Line))
				a.showCount(p.Done, p.Total)
			})
			if err := cmp.Or(live.end(), err); err != nil {
				return err
			}
			for _, warning := range result.Warnings {
				a.options.Warn(warning)
			}
			return a.finishTool(result, func() []string { return a.drawLanding(result) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&input.Occasion, "occasion", "", "the `event` where the speech is given")
	flags.Func("audience", "the `groups` that listen, with their weights, as in \"nurse=3,surgeon\" (default: a mixed crowd)", func(list string) error {
		groups, err := parseAudience(list)
		input.Audience = append(input.Audience, groups...)
		return err
	})
	flags.StringVar(&a.options.Transcriber, "transcriber", "", "where a recording goes: vercel, or the `URL` of an OpenAI-compatible server")
	return cmd
}

func parseAudience(list string) ([]laugh.Group, error) {
	var groups []laugh.Group
	for entry := range strings.SplitSeq(list, ",") {
		name, weight, weighted := strings.Cut(entry, "=")
		group := laugh.Group{Name: name}
		if weighted {
			var err error
			if group.Weight, err = strconv.ParseFloat(strings.TrimSpace(weight), 64); err != nil || group.Weight <= 0 {
				return nil, fmt.Errorf("the weight of %q is not a number above 0", name)
			}
		}
		groups = append(groups, group)
	}
	return groups, nil
}

func (a *app) readSpeech(cmd *cobra.Command, args []string, input *laugh.Input) error {
	path, err := a.inputPath(cmd, args, "speech")
	if err != nil {
		return err
	}
	data, err := a.readBytes(cmd, path, maxToolInputMB)
	if err != nil {
		return err
	}
	// A file that is only named like audio goes the same way, to be refused in audio's terms.
	named := slices.Contains([]string{".mp3", ".m4a", ".wav", ".webm", ".ogg", ".opus", ".flac", ".aac"}, strings.ToLower(filepath.Ext(path)))
	if _, recorded := audio.Detect(data); recorded || named {
		input.Recording = sayso.Recording{Name: fileOf(args), Data: data}
		a.showProgress("transcribing")
		return nil
	}
	input.Files = filesAmong(path)
	if input.Script, err = statetext.Decode(data); err != nil {
		return fmt.Errorf("%s %w", inputName(path), err)
	}
	return nil
}

func (a *app) drawReaction(line laugh.Line) string {
	text := render.Line(line.Text)
	if !a.out.Terminal {
		return fmt.Sprintf("%s\t%d\t%s\t%s", line.Kind, line.Landed, line.Reaction, text)
	}
	if d := line.Delivery; d != nil {
		text += a.out.Dim(fmt.Sprintf(" (%d words a minute, after %.1f s)", d.WordsPerMinute, d.Pause))
	}
	tint := a.out.Green
	if line.Reaction == laugh.Silence || line.Reaction == laugh.Groan || line.Reaction == laugh.Gasp {
		tint = a.out.Yellow
	}
	head := fmt.Sprintf("%s %3d  %-7s  %s  ", tint(render.Bar(float64(line.Landed)/100, 10)), line.Landed, line.Kind, tint(fmt.Sprintf("%-8s", line.Reaction)))
	return a.hanging(head, text)
}

func (a *app) drawLanding(result laugh.Result) []string {
	summary := fmt.Sprintf("Landed: %d/100 with %d people", result.Landed, laugh.RoomSize)
	if result.Jokes.Lines > 0 {
		summary += fmt.Sprintf(" · laughs %d on %s", result.Jokes.Score, render.Count(result.Jokes.Lines, "joke"))
	}
	if result.Sincere.Lines > 0 {
		summary += fmt.Sprintf(" · warmth %d on %s", result.Sincere.Score, render.Count(result.Sincere.Lines, "sincere line"))
	}
	lines := []string{"", a.out.Bold(summary), "Rework first:"}
	for _, weak := range result.Rework {
		lines = append(lines, a.hanging(fmt.Sprintf("%4d. ", weak.Number), render.Line(weak.Text)))
	}
	return lines
}

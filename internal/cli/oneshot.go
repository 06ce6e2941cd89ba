package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sayso"
	"sayso/internal/render"
	"sayso/protocol"
)

const maxRequestMB = 32

func (a *app) noulCommand() *cobra.Command {
	return a.typedCommand(protocol.TypeNoul, &cobra.Command{
		Use:     "noul QUESTION",
		Short:   "Ask a yes/no question",
		Example: `  sayso noul "is this a database problem?" --file err.log --exit-code`,
		Args:    argsBetween(1, 1),
	})
}

func (a *app) choiceCommand() *cobra.Command {
	return a.typedCommand(protocol.TypeChoice, &cobra.Command{
		Use:     `choice QUESTION "a,b=what b means"`,
		Short:   "Pick one of several options",
		Example: `  sayso choice "which team?" "billing=payments,technical=bugs" < ticket.txt`,
		Args:    argsBetween(1, 2),
	})
}

func (a *app) scoreCommand() *cobra.Command {
	return a.typedCommand(protocol.TypeScore, &cobra.Command{
		Use:     `score QUESTION "low|mid|high"`,
		Short:   "Pick a level on a scale",
		Example: `  sayso score "how angry is this person?" "calm|annoyed|furious" < review.txt`,
		Args:    argsBetween(1, 2),
	})
}

func (a *app) typedCommand(kind protocol.Type, cmd *cobra.Command) *cobra.Command {
	var (
		asked  questionFlags
		state  stateFlags
		output oneShotFlags
	)
	asked.addTo(cmd, kind)
	state.addTo(cmd)
	output.addTo(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		question, err := asked.question(kind, args)
		if err != nil {
			return err
		}
		request, err := a.readState(cmd, state)
		if err != nil {
			return err
		}
		if request.Questions, err = a.withEscape(question); err != nil { // an example may be labelled "none of these"
			return err
		}
		if request.Questions, err = asked.taught(nil, request.Questions...); err != nil {
			return err
		}
		return a.oneShot(cmd, request, output, nil)
	}
	return cmd
}

func (a *app) askCommand() *cobra.Command {
	var output oneShotFlags
	cmd := &cobra.Command{
		Use:     "ask FILE",
		Short:   "Answer a System One request in JSON (- for stdin)",
		Example: "  sayso ask examples/request.json --json",
		Args:    argsBetween(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := a.readText(cmd, args[0], maxRequestMB)
			if err != nil {
				return err
			}
			request, model, err := protocol.UnmarshalRequest([]byte(text))
			if err != nil {
				return err
			}
			request.Origin = protocol.Origin{Tool: cmd.Name(), Source: "stdin"}
			if args[0] != "-" {
				request.Origin.Source, request.Origin.Files = args[0], args
			}
			a.preferModel(model)
			return a.oneShot(cmd, request, output, nil)
		},
	}
	output.addTo(cmd)
	return cmd
}

// preferModel honours the model that a request names, where a hosted provider answers and --model does not say otherwise.
// Every request must name one, so the protocol's default expresses no preference.
func (a *app) preferModel(model string) {
	if a.options.Model != "" || model == "jev-latest" {
		return
	}
	probe := sayso.New(&sayso.Options{Provider: a.options.Provider})
	defer probe.Close()
	if info, err := probe.Info(); err == nil && info.Remote() {
		a.options.Provider, a.options.Model = info.Provider, model
	}
}

type oneShotFlags struct{ exitCode, dryRun bool }

func (f *oneShotFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.exitCode, "exit-code", false, "exit 2 for no, and 3 for unsure or nothing fits")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "print what would be sent, and send nothing")
}

// oneShot asks one request and prints its answers. draw, unless nil, draws the i-th for a terminal.
func (a *app) oneShot(cmd *cobra.Command, request protocol.Request, flags oneShotFlags, draw func(i int, answer protocol.Answer) string) error {
	var err error
	if request.Questions, err = a.withEscape(request.Questions...); err != nil {
		return err
	}
	if flags.dryRun {
		return a.dryRunOne(request)
	}
	started := time.Now()
	response, err := a.client().Do(cmd.Context(), request)
	if err != nil {
		return err
	}
	if len(response.Answers) == 1 && response.Err() != nil {
		return response.Err()
	}
	if err := a.printResponse(request, response, time.Since(started), draw); err != nil {
		return err
	}
	exit := statusOK
	for _, answer := range response.Answers {
		if answer.Err != nil {
			a.notef("%s", render.Line(answer.Err.Error()))
		}
		if flags.exitCode || answer.Err != nil {
			exit = worse(exit, statusOf(answer))
		}
	}
	return exit
}

func (a *app) printResponse(request protocol.Request, response protocol.Response, took time.Duration, draw func(int, protocol.Answer) string) error {
	if a.json {
		return a.printJSON(response)
	}
	var lines []string
	for i, answer := range response.Answers {
		switch {
		case !a.out.Terminal:
			lines = append(lines, render.Fields(answer))
		case draw != nil:
			lines = append(lines, draw(i, answer))
		case answer.ID != protocol.DefaultID:
			heading := fmt.Sprintf("%s: %s", answer.ID, request.Questions[i].Instructions)
			lines = append(lines, a.out.Bold(a.out.Wrap(render.Line(heading), 0)), a.out.Answer(answer, ""))
		default:
			lines = append(lines, a.out.Answer(answer, ""))
		}
	}
	if a.out.Terminal {
		lines = append(lines, a.out.Footer(response, took, judged(request)))
	}
	err := a.printf("%s\n", strings.Join(lines, "\n"))
	if usage := a.client().Usage(); a.out.Terminal && (usage.USD > 0 || usage.CostUnknown) {
		fmt.Fprintln(a.stderr, a.err.Dim("  "+render.Usage(usage)))
	}
	return err
}

func (a *app) dryRunOne(request protocol.Request) error {
	var body []byte
	usage, err := a.client().DryRunOne(request, func(sent []byte) { body = sent })
	if err != nil {
		return err
	}
	info, err := a.client().Info()
	if err != nil {
		return err
	}
	if !info.Remote() {
		a.notef("dry run: %s answers in this process, so nothing would be sent", render.Line(info.Name))
		return nil
	}
	a.notef("dry run: this would go to %s (about %s)", render.Line(info.Endpoint), render.Usage(usage))
	return a.printf("%s\n", render.JSON(body))
}

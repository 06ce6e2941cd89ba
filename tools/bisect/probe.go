package bisect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"sayso"
	"sayso/internal/child"
	"sayso/internal/chunk"
	"sayso/protocol"
)

const (
	outputBytes = 200_000 // of the end of a command's output
	pieceBytes  = 20_000
)

// outcome is what the command did at one commit.
type outcome struct {
	output  string
	status  int
	stopped string // why it did not run to its end
}

// prober runs the command at commits and judges what it prints.
type prober struct {
	client    *sayso.Client
	input     Input
	tree      worktree
	good, bad outcome // at the two ends
	model     string
}

func (p *prober) run(ctx context.Context, commit Commit) (outcome, error) {
	dir, err := p.tree.checkOut(ctx, commit.Hash)
	if err != nil {
		return outcome{}, err
	}
	limit := time.Duration(cmp.Or(p.input.TimeoutSeconds, DefaultTimeoutSeconds) * float64(time.Second))
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	result, err := child.Command{Line: p.input.Command, Dir: dir, Keep: outputBytes}.Run(limited)
	switch {
	case ctx.Err() != nil:
		return outcome{}, context.Cause(ctx)
	case limited.Err() != nil:
		return outcome{stopped: fmt.Sprintf("the command ran for over %v", limit)}, nil
	case errors.Is(err, child.ErrFlood):
		return outcome{stopped: "the command printed without end"}, nil
	}
	// The folder's random name would make every run's text a new one for the cache and for tapes.
	output := strings.ReplaceAll(ansi.Strip(string(result.Output)), p.tree.dir, ".")
	return outcome{output: strings.TrimSpace(output), status: result.Status}, err
}

// ask returns the model's verdict on an output. The piece likeliest to show the symptom decides.
func (p *prober) ask(ctx context.Context, commit Commit, o outcome) (Step, error) {
	shows := sayso.Noul(p.input.Symptom).WithID("symptom")
	shows.Gate.Floor = cmp.Or(p.input.Gate, new(DefaultGate))
	questions := []sayso.Question{shows}
	if o.status != 0 {
		questions = append(questions, sayso.Noul("Did the program fail to build or start?").WithID("broken").
			WithCriteria("This is a compiler error, a syntax error or a missing module.", "This is the program's own message."))
	}
	step, broken := Step{Commit: commit, Probability: -1}, false
	for _, piece := range chunk.Split(cmp.Or(o.output, fmt.Sprintf("The command printed nothing, and exited with status %d.", o.status)), pieceBytes) {
		response, err := p.client.Do(ctx, sayso.Request{State: sayso.Text(piece), Questions: questions, Origin: protocol.Origin{Tool: "bisect", Source: commit.Hash}})
		if err := cmp.Or(err, response.Err()); err != nil {
			return Step{}, err
		}
		if answer := response.Answers[0]; answer.Probability(protocol.Yes) > step.Probability {
			step.Probability, step.Verdict, step.Why = answer.Probability(protocol.Yes), Good, ""
			if answer.Action == sayso.Act {
				step.Verdict = Bad
			} else if answer.Action == sayso.Escalate {
				step.Verdict, step.Why = Skip, "the model is unsure"
			}
		}
		broken, p.model = broken || response.Answer("broken").Action == sayso.Act, response.Model
	}
	if broken && step.Verdict != Bad {
		step.Verdict, step.Why = Skip, "the program does not build or start"
	}
	return step, nil
}

// judge returns the verdict on a commit between the ends. Code decides what it can.
func (p *prober) judge(ctx context.Context, commit Commit) (Step, error) {
	o, err := p.run(ctx, commit)
	switch {
	case err != nil:
		return Step{}, err
	case o == p.good:
		return Step{commit, Good, 0, "the same as at the good end"}, nil
	case o == p.bad:
		return Step{commit, Bad, 1, "the same as at the bad end"}, nil
	case o.stopped != "":
		return Step{commit, Skip, 0.5, o.stopped}, nil
	case o.brokenBuild() && !p.bad.brokenBuild():
		return Step{commit, Skip, 0.5, "the program does not build or start"}, nil
	}
	step, err := p.ask(ctx, commit, o)
	// A crash hides the symptom, so its absence proves nothing.
	if step.Verdict == Good && o.status != 0 && o.status != p.good.status {
		step.Verdict, step.Why = Skip, fmt.Sprintf("the command fails in another way, with status %d", o.status)
	}
	return step, err
}

func (o outcome) brokenBuild() bool {
	return o.status == 126 || o.status == 127 || o.status != 0 && regexp.MustCompile(`(?im)syntax ?error|IndentationError|ImportError|ModuleNotFoundError|`+
		`cannot find (module|package|symbol)|could not compile|(build|compilation) failed|undefined(:| reference)|^error(\[E\d+\]| TS\d+)|^\S+:\d+:\d+: `).MatchString(o.output)
}

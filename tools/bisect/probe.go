package bisect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"sayso"
	"sayso/internal/child"
	"sayso/internal/odds"
)

const (
	outputBytes    = 200_000 // of the end of a command's output
	longestSeconds = 1e9     // more would overflow a Duration
	doesNotRun     = "the program does not build, or crashes"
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
	learns    bool    // the model is the built-in one
	threshold float64 // the log-odds over which an output shows the symptom
}

func (p *prober) run(ctx context.Context, commit Commit) (outcome, error) {
	dir, err := p.tree.checkOut(ctx, commit.Hash)
	if err != nil {
		return outcome{}, err
	}
	limit := time.Duration(min(cmp.Or(p.input.TimeoutSeconds, DefaultTimeoutSeconds), longestSeconds) * float64(time.Second))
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

// step turns what the model saw into a verdict.
func (p *prober) step(commit Commit, seen sighting) Step {
	step := Step{Commit: commit, Verdict: Good, Probability: odds.Probability(seen.logOdds - p.threshold)}
	switch {
	case math.Abs(2*step.Probability-1) < *cmp.Or(p.input.Gate, new(DefaultGate)):
		step.Verdict, step.Why = Skip, "the model is unsure"
	case step.Probability > 0.5:
		step.Verdict = Bad
	case seen.broken:
		step.Verdict, step.Why = Skip, doesNotRun
	}
	return step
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
	case o.broken() && !p.bad.broken() && !p.good.broken():
		return Step{commit, Skip, 0.5, doesNotRun}, nil
	}
	seen, err := p.look(ctx, commit, o)
	step := p.step(commit, seen)
	// A crash hides the symptom, so its absence proves nothing.
	if step.Verdict == Good && o.status != 0 && o.status != p.good.status && !o.readsLike(p.good) {
		step.Verdict, step.Why = Skip, fmt.Sprintf("the command fails in another way, with status %d", o.status)
	}
	return step, err
}

func (o outcome) readsLike(other outcome) bool {
	return other.output != "" && slices.Equal(wordsOf(o.output), wordsOf(other.output))
}

// wordsOf leaves out figures, such as a time or a version, which differ from run to run.
func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// broken reports whether the output is a toolchain's or a crash's, not the program's own.
func (o outcome) broken() bool {
	const (
		build = `syntax ?error|IndentationError|ImportError|ModuleNotFoundError|cannot find (module|package|symbol)|could not compile|` +
			`(build|compilation) (failed|error|(is )?broken)|broken build|undefined reference|^error(\[E\d+\]| TS\d+)|^make.*: \*\*\*|^npm (ERR!|error)|command not found`
		crash = `^Traceback \(most|^panic: |panicked at|Segmentation fault|^Exception in thread|^\s+at .+:\d+\)?$`
	)
	pattern := build + "|" + crash
	if o.status != 0 {
		pattern += `|undefined:|^\S+:\d+:\d+: ` // with status 0 this is only a warning
	}
	return o.status == 126 || o.status == 127 || regexp.MustCompile("(?im)"+pattern).MatchString(o.output)
}

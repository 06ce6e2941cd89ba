// Package bisect is git bisect for a symptom that no test can catch: a model reads what a command prints at each commit.
package bisect

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"sayso"
)

// Defaults for what Input leaves out.
const (
	DefaultTimeoutSeconds = 120.0
	DefaultGate           = 0.3
)

// Verdict is what a commit is found to be. The values are git's own words.
type Verdict string

// The verdicts.
const (
	Good Verdict = "good"
	Bad  Verdict = "bad"
	Skip Verdict = "skip"
)

// Input says what to look for, and where.
type Input struct {
	Good           string   `json:"good" jsonschema:"a commit, tag or branch without the symptom"`
	Bad            string   `json:"bad,omitempty" jsonschema:"one with the symptom; HEAD by default"`
	Command        string   `json:"cmd" jsonschema:"the shell command whose output shows it, run at each commit in a clean checkout"`
	Symptom        string   `json:"symptom" jsonschema:"what is true of the bad output, such as: the error message is rude"`
	Repo           string   `json:"repo,omitempty" jsonschema:"a folder in the repository; the working folder by default"`
	TimeoutSeconds float64  `json:"timeout_seconds,omitempty" jsonschema:"for the command at one commit; 120 by default"`
	Gate           *float64 `json:"gate,omitempty" jsonschema:"the confidence, from 0 to 1, under which a commit is skipped; 0.3 by default"`
}

// Result names the first bad commit, or the commits among which it hides.
type Result struct {
	FirstBad *Commit  `json:"first_bad,omitempty"`
	Range    []Commit `json:"range"` // newest first; empty if FirstBad is set
	Steps    []Step   `json:"steps"`
	Commits  int      `json:"commits"` // after the good end, up to the bad one
	Warnings []string `json:"warnings"`
	Model    string   `json:"model"`
}

// Commit is a commit's full hash and its subject.
type Commit struct {
	Hash    string `json:"hash"`
	Subject string `json:"subject"`
}

// Step is the verdict on one commit.
type Step struct {
	Commit      Commit  `json:"commit"`
	Verdict     Verdict `json:"verdict"`
	Probability float64 `json:"p"` // that the symptom shows
	Why         string  `json:"why,omitempty"`
}

// Progress is the step just taken.
type Progress struct {
	Done int
	Step Step
}

// Run bisects in a temporary worktree, which it removes however it ends. emit may be nil.
func Run(ctx context.Context, client *sayso.Client, input Input, emit func(Progress)) (result Result, err error) {
	s := search{client: client, input: input, emit: emit, result: Result{Range: []Commit{}, Warnings: []string{}}}
	good, bad, err := s.findEnds(ctx)
	if err != nil {
		return Result{}, err
	}
	if err := client.Restrict(input.Repo); err != nil {
		return Result{}, err
	}
	info, err := client.Info()
	if err != nil {
		return Result{}, err
	}
	tree, err := newWorktree(ctx, input.Repo, bad.Hash)
	if err != nil {
		return Result{}, err
	}
	defer func() { err = errors.Join(err, tree.remove(ctx)) }()

	s.tree, s.learns = tree, info.Learns
	if err := s.checkEnds(ctx, good, bad); err != nil {
		return Result{}, err
	}
	if err := s.narrow(ctx, good, bad); err != nil {
		return Result{}, err
	}
	s.result.Model = s.model
	return s.result, nil
}

type search struct {
	prober
	result Result
	emit   func(Progress)
}

func (s *search) note(step Step) {
	if s.result.Steps = append(s.result.Steps, step); s.emit != nil {
		s.emit(Progress{len(s.result.Steps), step})
	}
}

// narrow lets git choose the commits, which keeps the search right across merges.
func (s *search) narrow(ctx context.Context, good, bad Commit) error {
	_, gitErr := s.tree.git(ctx, "bisect", "start", "--no-checkout", bad.Hash, good.Hash, "--")
	skipped := map[Commit]bool{}
	for {
		left, err := commits(ctx, s.tree.dir, "refs/bisect/bad", "--not", "--glob=refs/bisect/good-*")
		if err != nil || len(left) == 0 {
			return cmp.Or(gitErr, err, errors.New("git bisect has no commits left; check the two ends"))
		}
		s.result.Commits = max(s.result.Commits, len(left))
		if len(left) == 1 {
			s.result.FirstBad = &left[0]
			return nil
		}
		// Only the newest is known to be bad. Git fails here on purpose, so its error is no failure.
		if !slices.ContainsFunc(left[1:], func(c Commit) bool { return !skipped[c] }) {
			s.result.Range = left
			return nil
		}
		next, err := resolve(ctx, s.tree.dir, "BISECT_HEAD")
		if err = cmp.Or(gitErr, err); err != nil {
			return err
		}
		step, err := s.judge(ctx, next)
		if err != nil {
			return err
		}
		s.note(step)
		skipped[next] = step.Verdict == Skip
		_, gitErr = s.tree.git(ctx, "bisect", string(step.Verdict), next.Hash)
	}
}

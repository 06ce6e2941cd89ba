// Package guard decides whether a shell command may run: allow, ask a person, or block.
//
// Rules decide, on the parsed command, with no model, key or network. A model is asked only on
// request and only about commands that the rules allow, so it can make a verdict stricter and never milder.
// The guard catches an agent's mistakes; it is not a sandbox.
package guard

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"sayso"
	"sayso/tools/guard/internal/rules"
	"sayso/tools/guard/internal/shell"
)

// Verdict is what may happen to a command.
type Verdict = rules.Verdict

// The verdicts, from the mildest.
const (
	Allow = rules.Allow // nothing objects
	Ask   = rules.Ask   // a person should look
	Block = rules.Block // it should not run
)

// MaxBytes is the size of the largest command that is analysed. A larger one asks.
const MaxBytes = shell.MaxBytes

const (
	analysisTime = 5 * time.Second
	quotedRunes  = 160
)

// Input is a command to check. It is never run.
type Input struct {
	Command    string `json:"command" jsonschema:"the shell command, or a whole script"`
	Dir        string `json:"dir,omitempty" jsonschema:"the folder it would run in; the working folder by default"`
	PowerShell bool   `json:"powershell,omitempty" jsonschema:"the command is PowerShell, not Bash"`
	AskModel   bool   `json:"ask_model,omitempty" jsonschema:"also ask the model about a command that the rules allow"`

	// Home is the folder with the user's rules, in place of SAYSO_HOME.
	Home string `json:"-"`
}

// Result is the verdict on a command.
type Result struct {
	Verdict Verdict  `json:"verdict"`
	Reasons []Reason `json:"reasons"`         // the strictest first; none if the command is allowed
	Notes   []string `json:"notes,omitempty"` // what did not change the verdict, such as a model that was unreachable
	Model   *Opinion `json:"model,omitempty"` // set if a model answered
	ID      string   `json:"id,omitempty"`    // of the decision in the ledger
}

// Reason is one objection.
type Reason struct {
	Rule    string  `json:"rule"`
	Verdict Verdict `json:"verdict"`
	Why     string  `json:"why"`
	Safer   string  `json:"safer"`
	Command string  `json:"command,omitempty"` // the part of the script that it is about
}

// Progress is what [Run] is about to wait for.
type Progress struct {
	Stage string `json:"stage"`
}

// Run checks a command and records the verdict. emit may be nil.
func Run(ctx context.Context, client *sayso.Client, in Input, emit func(Progress)) (Result, error) {
	if strings.TrimSpace(in.Command) == "" {
		return Result{}, errors.New("the command is empty; give the one to check")
	}
	env, err := locate(in)
	if err != nil {
		return Result{}, err
	}
	result, analysis := inTime(ctx, env, in)
	if result.Verdict == Allow && in.AskModel {
		if emit != nil {
			emit(Progress{Stage: "asking the model"})
		}
		if err := consult(ctx, client, analysis.Uncommented(), &result); err != nil {
			return Result{}, err
		}
	}
	if result.Model == nil { // a model's answer is already in the ledger
		result.ID = record(client, in.Command, result.Verdict)
	}
	return result, nil
}

// Unchecked is the result for a command that could not be checked, which is never allowed.
func Unchecked(cause error) Result {
	var result Result
	result.object(unchecked(cause))
	return result
}

func unchecked(cause error) Reason {
	return Reason{
		Rule: "guard.unchecked", Verdict: Ask, Why: "could not be checked: " + cause.Error(),
		Safer: "put that right, or split the command into shorter, plain ones",
	}
}

// inTime applies the rules, and does not wait for a step of theirs that overruns without noticing.
func inTime(ctx context.Context, env environment, in Input) (Result, *shell.Analysis) {
	ctx, cancel := context.WithTimeout(ctx, analysisTime)
	defer cancel()
	var (
		found    Result
		analysis *shell.Analysis
		done     = make(chan struct{})
	)
	go func() {
		defer close(done)
		found, analysis = applyRules(ctx, env, in)
	}()
	select {
	case <-done:
		return found, analysis
	case <-time.After(analysisTime + time.Second):
		return Unchecked(shell.ErrTimeout), nil
	}
}

func applyRules(ctx context.Context, env environment, in Input) (Result, *shell.Analysis) {
	script := in.Command
	if in.PowerShell {
		script = shell.FromPowerShell(script)
	}
	book, notes, loadErr := env.book()
	analysis := shell.Analyse(ctx, script, env.places)
	findings, checkErr := book.Check(ctx, analysis.Steps, env.places)

	result := Result{Verdict: Allow, Reasons: []Reason{}, Notes: notes}
	for _, f := range findings {
		result.object(Reason{Rule: f.Rule.ID, Verdict: f.Rule.Verdict, Why: f.Rule.Why, Safer: f.Rule.Safer, Command: excerpt(f.Source)})
	}
	if loadErr != nil {
		result.object(Reason{Rule: "guard.broken-rules", Verdict: Ask, Why: "a rules file cannot be used: " + loadErr.Error(), Safer: "correct the file; sayso guard rules checks it"})
	}
	if analysis.Err != nil {
		result.object(unchecked(analysis.Err))
	} else if checkErr != nil {
		result.object(unchecked(shell.ErrTimeout))
	}
	return result, analysis
}

// object adds a reason. It is the only way that a verdict changes, and it only tightens.
func (r *Result) object(reason Reason) {
	at := len(r.Reasons)
	if reason.Verdict == Block {
		r.Verdict = Block
		if firstAsk := slices.IndexFunc(r.Reasons, func(other Reason) bool { return other.Verdict != Block }); firstAsk >= 0 {
			at = firstAsk
		}
	} else if r.Verdict != Block {
		r.Verdict = Ask
	}
	r.Reasons = slices.Insert(r.Reasons, at, reason)
}

// excerpt returns the start of a command's first line.
func excerpt(source string) string {
	line, _, cut := strings.Cut(strings.TrimRight(source, "; \n"), "\n")
	if runes := []rune(line); len(runes) > quotedRunes {
		line, cut = string(runes[:quotedRunes]), true
	}
	if cut {
		line += " …"
	}
	return line
}

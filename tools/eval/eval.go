// Package eval measures a model on cases whose right answers are known.
package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sayso"
	"sayso/internal/measure"
	"sayso/protocol"
)

// DefaultTarget is the accuracy that a floor is sought for, unless set otherwise.
const DefaultTarget = 0.95

// The figures in a [Result].
type (
	// Report holds accuracy, Brier score, ECE and reliability bins.
	Report = measure.Report
	// Accuracy is a share of right answers with its 95% interval.
	Accuracy = measure.Accuracy
	// Floor is a confidence floor with the answers that clear it.
	Floor = measure.Floor
	// Confusion counts one kind of mistake.
	Confusion = measure.Confusion
)

// Case is a question about a state, with its right answer. [Read] takes cases from a file.
type Case struct {
	ID       string
	Task     string // cases with the same task are reported together
	File     string // where the case was read, if anywhere
	Line     int
	Column   string // the one column that State was read from, if any
	State    protocol.Content
	Question protocol.Question
	Gold     string // one of Question.Labels()
	Jev      string // the answer that Jev is recorded to have given, if known
}

// Input is what to measure.
type Input struct {
	Cases       []Case
	Target      float64 // 0 means DefaultTarget
	MinAccuracy float64 // the bar for Result.Passed
}

// Progress counts the cases that are done.
type Progress struct{ Done, Total int }

// Result holds the figures for all cases together, and for each task.
type Result struct {
	Figures
	Mean       Accuracy  `json:"mean_over_tasks"`
	Tasks      []Task    `json:"tasks"`
	Models     []string  `json:"models"`
	Target     float64   `json:"target"`
	Passed     bool      `json:"passed"`         // no case failed, and accuracy reached MinAccuracy
	InExamples int       `json:"among_examples"` // cases whose text was also taught, which flatters the figures
	Mistakes   []Mistake `json:"mistakes"`
	Failures   []Failure `json:"failures"`
}

// Task holds the figures for the cases of one task.
type Task struct {
	Name string `json:"task"`
	Figures
	Confusions []Confusion `json:"confusions"`
}

// Figures describe the cases that got a valid answer.
type Figures struct {
	Report
	Failed int       `json:"failed"` // cases that got none
	Floor  *Floor    `json:"floor"`  // the one that reaches the target; nil if none does
	Jev    *Recorded `json:"jev,omitzero"`
}

// Recorded compares the two on the cases that have a recorded answer from Jev.
type Recorded struct {
	Accuracy
	Ours float64 `json:"ours"`
}

// Mistake is a case that was answered wrongly.
type Mistake struct {
	ID         string  `json:"id"`
	Gold       string  `json:"gold"`
	Answer     string  `json:"answer"`
	Confidence float64 `json:"confidence"`
}

// Failure is a case that got no valid answer.
type Failure struct {
	ID    string `json:"id"`
	Error string `json:"error"`
}

// Run asks every case and measures the answers. emit may be nil.
func Run(ctx context.Context, client *sayso.Client, input Input, emit func(Progress)) (Result, error) {
	if err := input.validate(); err != nil {
		return Result{}, err
	}
	result := Result{Target: cmp.Or(input.Target, DefaultTarget), InExamples: amongExamples(input.Cases)}
	var all tally
	byTask := make(map[string]*tally)
	done := 0
	for response, err := range client.Stream(ctx, input.requests) {
		if sayso.Stopped(err) {
			return Result{}, err
		}
		c, answer := input.Cases[done], protocol.Answer{Err: err}
		if err == nil {
			answer = response.Answers[0]
		}
		if byTask[c.Task] == nil {
			byTask[c.Task] = &tally{}
			result.Tasks = append(result.Tasks, Task{Name: c.Task})
		}
		all.add(c, answer)
		byTask[c.Task].add(c, answer)
		result.note(c, response.Model, answer)
		if done++; emit != nil {
			emit(Progress{done, len(input.Cases)})
		}
	}
	if len(all.samples) == 0 {
		return Result{}, fmt.Errorf("no case was answered; %s: %s", result.Failures[0].ID, result.Failures[0].Error)
	}
	var accuracies []Accuracy
	for i := range result.Tasks {
		task := &result.Tasks[i]
		task.Figures, task.Confusions = byTask[task.Name].figures(result.Target), measure.Confusions(byTask[task.Name].samples)
		if task.Count > 0 {
			accuracies = append(accuracies, task.Accuracy)
		}
	}
	result.Figures, result.Mean = all.figures(result.Target), measure.MeanAccuracy(accuracies)
	result.Passed = result.Failed == 0 && result.Value >= input.MinAccuracy
	return result, nil
}

func (in Input) validate() error {
	switch {
	case len(in.Cases) == 0:
		return errors.New("there are no cases; give at least one with its right answer")
	case !(in.Target >= 0 && in.Target <= 1):
		return fmt.Errorf("the target is %v; give a share from 0 to 1, such as 0.95", in.Target)
	case !(in.MinAccuracy >= 0 && in.MinAccuracy <= 1):
		return fmt.Errorf("the least accuracy is %v; give a share from 0 to 1, such as 0.9", in.MinAccuracy)
	}
	for _, c := range in.Cases {
		if !slices.Contains(c.Question.Labels(), c.Gold) {
			return fmt.Errorf("case %s has the gold answer %q, which its question does not offer; use one of the question's labels", c.ID, c.Gold)
		}
	}
	return nil
}

func (in Input) requests(yield func(protocol.Request) bool) {
	for _, c := range in.Cases {
		origin := protocol.Origin{Tool: "eval", Column: c.Column}
		if c.File != "" {
			origin.Source, origin.Files = fmt.Sprintf("%s:%d", c.File, c.Line), []string{c.File}
		}
		if !yield(protocol.Request{State: c.State, Questions: []protocol.Question{c.Question}, Origin: origin}) {
			return
		}
	}
}

func (r *Result) note(c Case, model string, answer protocol.Answer) {
	if answer.Err != nil {
		r.Failures = append(r.Failures, Failure{c.ID, answer.Err.Error()})
		return
	}
	if !slices.Contains(r.Models, model) {
		r.Models = append(r.Models, model)
	}
	if answer.Label() != c.Gold {
		r.Mistakes = append(r.Mistakes, Mistake{c.ID, c.Gold, answer.Label(), answer.Confidence()})
	}
}

func amongExamples(cases []Case) (count int) {
	type taught struct{ digest, text string }
	texts, indexed := make(map[taught]bool), map[string]bool{"": true}
	for _, c := range cases {
		digest := c.Question.Examples.Digest()
		if !indexed[digest] {
			indexed[digest] = true
			for _, example := range c.Question.Examples.Rows() {
				texts[taught{digest, example.Text}] = true
			}
		}
		if texts[taught{digest, c.State.String()}] {
			count++
		}
	}
	return count
}

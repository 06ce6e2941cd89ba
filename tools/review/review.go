// Package review triages a diff hunk by hunk: how risky each is, and whether it
// needs no review, a model's, or a person's.
//
// Rules in code set a floor for each hunk. The model can raise it and never lower it.
package review

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"sayso"
	"sayso/internal/diff"
	"sayso/protocol"
)

// Risk is how much harm a mistake in a hunk could do.
type Risk string

// The risks, from the lowest.
const (
	Low      Risk = "low"
	Medium   Risk = "medium"
	High     Risk = "high"
	Critical Risk = "critical"
)

// Route is who should read a hunk.
type Route string

// The routes, from the cheapest.
const (
	Skip  Route = "skip"
	Model Route = "model"
	Human Route = "human"
)

func risks() []Risk   { return []Risk{Low, Medium, High, Critical} }
func routes() []Route { return []Route{Skip, Model, Human} }

// Input is the change to triage.
type Input struct {
	Diff string `json:"diff" jsonschema:"a unified diff, as git diff prints it"`
	Root string `json:"-"` // the folder that the diff's paths start from, for never_send; the working folder by default
}

// Result holds the hunks, the riskiest first.
type Result struct {
	NeedsPerson bool     `json:"needs_person"`
	Hunks       []Hunk   `json:"hunks"`
	Models      []string `json:"models"` // that answered; none if the rules decided everything
}

// Hunk is the verdict on one hunk, or on a file's change that has no lines.
type Hunk struct {
	Path    string   `json:"path"`
	Line    int      `json:"line"` // in the new file; 0 for the file as a whole
	Added   int      `json:"added"`
	Removed int      `json:"removed"`
	Risk    Risk     `json:"risk"`
	Route   Route    `json:"route"`
	Reasons []string `json:"reasons"`
}

// Progress counts the pieces of the diff that the model has judged.
type Progress struct{ Done, Total int }

// raise is the only way that a verdict changes, and it only tightens.
func (h *Hunk) raise(risk Risk, route Route, reason string) {
	h.Risk = risks()[max(slices.Index(risks(), h.Risk), slices.Index(risks(), risk))]
	h.Route = routes()[max(slices.Index(routes(), h.Route), slices.Index(routes(), route))]
	if !slices.Contains(h.Reasons, reason) {
		h.Reasons = append(h.Reasons, reason)
	}
}

// Run triages a diff. emit may be nil.
func Run(ctx context.Context, client *sayso.Client, input Input, emit func(Progress)) (Result, error) {
	files, err := diff.Parse(input.Diff)
	if err != nil {
		return Result{}, err
	}
	info, err := client.Info()
	if err != nil {
		return Result{}, err
	}
	result := Result{Hunks: []Hunk{}, Models: []string{}}
	var requests []sayso.Request
	var owners []int // the hunk that each request is about
	for _, file := range files {
		for _, hunk := range file.Parts() {
			if ctx.Err() != nil {
				return Result{}, context.Cause(ctx)
			}
			verdict := applyRules(file, hunk)
			// The model cannot spare a person's time here, so the text need not go to it.
			if verdict.Route == Human || len(hunk.Lines) == 0 {
				record(client, originOf(input.Root, file, hunk), verdict)
			} else {
				for _, request := range requestsFor(client, input.Root, file, hunk, info.Learns) {
					requests, owners = append(requests, request), append(owners, len(result.Hunks))
				}
			}
			result.Hunks = append(result.Hunks, verdict)
		}
	}
	if err := result.consult(ctx, client, requests, owners, emit); err != nil {
		return Result{}, err
	}
	slices.SortStableFunc(result.Hunks, func(a, b Hunk) int {
		return cmp.Or(slices.Index(risks(), b.Risk)-slices.Index(risks(), a.Risk), slices.Index(routes(), b.Route)-slices.Index(routes(), a.Route))
	})
	result.NeedsPerson = slices.ContainsFunc(result.Hunks, func(h Hunk) bool { return h.Route == Human })
	return result, nil
}

func (r *Result) consult(ctx context.Context, client *sayso.Client, requests []sayso.Request, owners []int, emit func(Progress)) error {
	done := 0
	for response, err := range client.Stream(ctx, slices.Values(requests)) {
		if sayso.Stopped(err) {
			return err
		}
		hunk := &r.Hunks[owners[done]]
		switch err = cmp.Or(err, response.Err()); {
		case errors.Is(err, protocol.ErrWithheld):
			hunk.raise(Medium, Human, "on the never_send list, so no model read it")
		case err != nil:
			hunk.raise(Medium, Human, "the model gave no answer: "+err.Error())
		default:
			hunk.weigh(response)
			if !slices.Contains(r.Models, response.Model) {
				r.Models = append(r.Models, response.Model)
			}
		}
		if done++; emit != nil {
			emit(Progress{done, len(requests)})
		}
	}
	return nil
}

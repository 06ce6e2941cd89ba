// Package arena is a small side-scrolling game that a model plays. Simulating ahead
// gives the true answer to each of its danger questions, and those become labels in the ledger.
package arena

import (
	"cmp"
	"context"
	"errors"

	"sayso"
	"sayso/protocol"
)

const (
	maxRuns  = 1000
	maxWaits = 3 // in a row, before code moves the runner on
)

// Input says which games to play.
type Input struct {
	Seed uint64 // of the first course; each further run takes the next
	Runs int    // 0 means 1
}

// Result sums up the games.
type Result struct {
	Games     []Game  `json:"games"`
	Decisions int     `json:"decisions"`
	Accuracy  float64 `json:"accuracy"` // of the danger answers
	Brier     float64 `json:"brier"`
	Labelled  int     `json:"labelled"` // danger answers that got a label in the ledger
	Model     string  `json:"model"`
}

// Game is one run of a course.
type Game struct {
	Seed      uint64 `json:"seed"`
	Finished  bool   `json:"finished"`
	Ticks     int    `json:"ticks"`
	Overruled int    `json:"overruled"` // moves that code made, because the model's was unsure, fatal or stalling
}

// Progress is one tick.
type Progress struct {
	Seed      uint64
	Course    string // drawn as one line
	Move      string
	Overruled bool
	Danger    float64 // the model's probability
	Dangerous bool    // the truth
}

func questions() []sayso.Question {
	return []sayso.Question{
		sayso.Noul("Will the runner hit something within two metres by running on?").WithID("danger").
			WithCriteria("Something is close to the runner.", "Nothing is close to the runner."),
		sayso.Choice("What should the runner do?").WithID("move").
			WithOption(run, "the way is clear, or the obstacle is still some way off").
			WithOption(jump, "an obstacle is right in front").
			WithOption(wait, "a walker is very close"),
	}
}

// Run plays the games and labels their danger answers. emit may be nil.
func Run(ctx context.Context, client *sayso.Client, input Input, emit func(Progress)) (Result, error) {
	if input.Runs < 0 || input.Runs > maxRuns {
		return Result{}, errors.New("the number of runs must be from 1 to 1000")
	}
	if emit == nil {
		emit = func(Progress) {}
	}
	var result Result
	for i := range uint64(max(input.Runs, 1)) {
		labels, err := result.play(ctx, client, input.Seed+i, emit)
		if err != nil {
			return Result{}, err
		}
		result.Labelled += client.Label(labels)
	}
	result.Accuracy /= float64(result.Decisions)
	result.Brier /= float64(result.Decisions)
	return result, nil
}

func (r *Result) play(ctx context.Context, client *sayso.Client, seed uint64, emit func(Progress)) ([]sayso.Label, error) {
	var labels []sayso.Label
	game, w, waits := Game{Seed: seed}, newWorld(seed), 0
	for !w.finished() && !w.dead {
		response, err := client.Do(ctx, sayso.Request{State: sayso.Text(w.describe()), Questions: questions(), Origin: protocol.Origin{Tool: "arena"}})
		if err := cmp.Or(err, response.Err()); err != nil {
			return nil, err
		}
		danger, wanted := response.Answers[0], response.Answers[1]
		truth := protocol.No
		if w.dangerous() {
			truth = protocol.Yes
		}
		labels = append(labels, sayso.Label{ID: response.ID, Question: danger.ID, Answer: truth})
		r.score(danger, truth, response.Model)

		move := wanted.Label()
		overruled := wanted.Action != sayso.Act || w.after(move).dead || move == wait && waits >= maxWaits
		if overruled {
			move, game.Overruled = w.safeMove(run, jump, wait), game.Overruled+1
		}
		if waits++; move != wait {
			waits = 0
		}
		w = w.after(move)
		emit(Progress{seed, w.draw(), move, overruled, danger.Probability(protocol.Yes), truth == protocol.Yes})
	}
	game.Finished, game.Ticks = !w.dead, w.tick
	r.Games = append(r.Games, game)
	return labels, nil
}

func (r *Result) score(danger sayso.Answer, truth, model string) {
	miss := 1 - danger.Probability(truth)
	r.Decisions, r.Brier, r.Model = r.Decisions+1, r.Brier+miss*miss, model
	if danger.Label() == truth {
		r.Accuracy++
	}
}

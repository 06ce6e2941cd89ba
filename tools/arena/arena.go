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

// questions returns what is asked at each tick. A model that learns is shown how code plays
// one course; its danger answers, which are what is graded, stay unaided.
func questions(learns bool) []sayso.Question {
	danger := sayso.Noul("Is the runner about to hit an obstacle?").WithID("danger").WithCriteria("An obstacle is close.", "The way is clear.")
	move := sayso.Choice("What should the runner do?").WithID("move").
		WithOption(run, "nothing is right in front").
		WithOption(jump, "an obstacle is right in front").
		WithOption(wait, "a walker is in the way of both a step and a jump")
	if learns {
		var played []sayso.Example
		for w := newWorld(0); !w.finished() && !w.dead; {
			best := w.safeMove(run, jump, wait)
			played, w = append(played, sayso.Example{Text: w.describe(), Label: best}), w.after(best)
		}
		move.Examples = sayso.NewExamples(played)
	}
	return []sayso.Question{danger, move}
}

// Run plays the games and labels their danger answers. emit may be nil.
func Run(ctx context.Context, client *sayso.Client, input Input, emit func(Progress)) (Result, error) {
	if input.Runs < 0 || input.Runs > maxRuns {
		return Result{}, errors.New("the number of runs must be from 1 to 1000")
	}
	if emit == nil {
		emit = func(Progress) {}
	}
	info, err := client.Info()
	if err != nil {
		return Result{}, err
	}
	var result Result
	asked := questions(info.Learns)
	for i := range uint64(max(input.Runs, 1)) {
		labels, err := result.play(ctx, client, asked, input.Seed+i, emit)
		result.Labelled += client.Label(labels) // also those of a game that was cut short
		if err != nil {
			return Result{}, err
		}
	}
	result.Accuracy /= float64(result.Decisions)
	result.Brier /= float64(result.Decisions)
	return result, nil
}

func (r *Result) play(ctx context.Context, client *sayso.Client, asked []sayso.Question, seed uint64, emit func(Progress)) ([]sayso.Label, error) {
	var labels []sayso.Label
	game, w, waits := Game{Seed: seed}, newWorld(seed), 0
	for !w.finished() && !w.dead {
		response, err := client.Do(ctx, sayso.Request{State: sayso.Text(w.describe()), Questions: asked, Origin: protocol.Origin{Tool: "arena"}})
		if err := cmp.Or(err, response.Err()); err != nil {
			return labels, err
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

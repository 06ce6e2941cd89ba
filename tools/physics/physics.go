// Package physics says what happens when one thing meets another, for games and stories.
// Its results are a model's common sense, not a simulation.
package physics

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"sayso"
	"sayso/protocol"
)

// MaxThings bounds a scene, which has a collision for every pair.
const MaxThings = 50

const (
	defaultHow = "collides with"
	maxBytes   = 200 // of each thing, since its name stands in the options
)

// Input is a scene.
type Input struct {
	Things  []string `json:"things" jsonschema:"two or more things, such as: a rubber duck"`
	How     string   `json:"how,omitempty" jsonschema:"how the first of a pair meets the second, such as: is hit by; the default is: collides with"`
	Setting string   `json:"setting,omitempty" jsonschema:"where it happens, such as: a supermarket"`
}

// Result has a collision for every pair, in the order of the things.
type Result struct {
	Collisions []Collision `json:"collisions"`
	Model      string      `json:"model"`
}

// Collision is what happens to one pair.
type Collision struct {
	First     string   `json:"first"`
	Second    string   `json:"second"`
	Outcome   string   `json:"outcome"`
	Chance    float64  `json:"p"`    // of the outcome
	Sure      bool     `json:"sure"` // the outcome clears the gate
	Intensity string   `json:"intensity"`
	Effects   []Effect `json:"effects"` // all eleven, the likeliest first
}

// Effect is one thing that may also happen.
type Effect struct {
	Name    string  `json:"name"`
	Chance  float64 `json:"p"`
	Happens bool    `json:"happens"` // it is likelier than not
}

// Progress is the collision just judged.
type Progress struct {
	Done, Total int
	Collision   Collision
}

// Run judges every pair. emit may be nil.
func Run(ctx context.Context, client *sayso.Client, input Input, emit func(Progress)) (Result, error) {
	unusable := func(thing string) bool { return strings.TrimSpace(thing) == "" || len(thing) > maxBytes }
	if len(input.Things) < 2 || len(input.Things) > MaxThings || slices.ContainsFunc(input.Things, unusable) {
		return Result{}, fmt.Errorf(`physics takes from 2 to %d things; name each in a few words, such as "a rubber duck"`, MaxThings)
	}
	if len(input.How) > maxBytes || len(input.Setting) > maxBytes {
		return Result{}, fmt.Errorf("the way or the setting is over %d bytes; give each in a few words", maxBytes)
	}
	info, err := client.Info()
	if err != nil {
		return Result{}, err
	}
	var result Result
	for i, first := range input.Things {
		for _, second := range input.Things[i+1:] {
			result.Collisions = append(result.Collisions, Collision{First: first, Second: second})
		}
	}
	judge := askModel
	if info.Learns {
		judge = askRulebook
	}
	done := 0
	for response, err := range judge(ctx, client, input, slices.Clone(result.Collisions)) {
		if err := cmp.Or(err, response.Err()); err != nil {
			return Result{}, err
		}
		collision := &result.Collisions[done]
		collision.read(response)
		if done, result.Model = done+1, response.Model; emit != nil {
			emit(Progress{done, len(result.Collisions), *collision})
		}
	}
	return result, nil
}

func askModel(ctx context.Context, client *sayso.Client, input Input, pairs []Collision) iter.Seq2[sayso.Response, error] {
	return client.Stream(ctx, func(yield func(sayso.Request) bool) {
		for _, p := range pairs {
			origin := protocol.Origin{Tool: "physics", Private: true}
			if !yield(sayso.Request{State: sayso.Text(input.scene(p.First, p.Second)), Questions: questions(p.First, p.Second), Origin: origin}) {
				return
			}
		}
	})
}

func askRulebook(ctx context.Context, client *sayso.Client, input Input, pairs []Collision) iter.Seq2[sayso.Response, error] {
	return func(yield func(sayso.Response, error) bool) {
		scene, err := sortScene(ctx, client, input)
		if err != nil {
			yield(sayso.Response{}, err)
			return
		}
		for _, p := range pairs {
			if !yield(sayso.Response{Model: scene.model, Answers: scene.answers(p.First, p.Second)}, context.Cause(ctx)) {
				return
			}
		}
	}
}

func (in Input) scene(first, second string) string {
	scene := fmt.Sprintf("%s %s %s.", first, cmp.Or(in.How, defaultHow), second)
	if in.Setting != "" {
		scene += " The setting is " + in.Setting + "."
	}
	return scene
}

func (c *Collision) read(response sayso.Response) {
	outcome := response.Answers[0]
	c.Outcome, c.Chance, c.Sure, c.Intensity = outcome.Label(), outcome.Probability(outcome.Label()), outcome.Sure, response.Answers[1].Label()
	for _, answer := range response.Answers[2:] {
		chance := answer.Probability(protocol.Yes)
		c.Effects = append(c.Effects, Effect{answer.ID, chance, chance > 0.5})
	}
	slices.SortStableFunc(c.Effects, func(a, b Effect) int { return cmp.Compare(b.Chance, a.Chance) })
}

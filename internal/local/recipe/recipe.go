// Package recipe answers typed questions with two small encoders: a judge, which
// says whether a claim follows from a text, and an embedder, which says how alike two texts are.
//
// Every constant here is global. Nothing depends on a question's id, on the order of
// its options, or on any other row.
package recipe

import (
	"context"
	"crypto/sha256"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/errgroup"

	"sayso/protocol"
)

// Version changes whenever the same weights would give another answer, so that stored answers are not reused.
const Version = 4

// Limits on one request, checked before any of it is judged.
const (
	maxClaimTokens   = 256
	maxWorkTokens    = 500_000 // what the judge may have to read: some minutes on two cores
	maxQuestions     = 1000    // each costs passes of the judge, however short it is
	maxExamples      = 20_000
	maxQuestionBytes = 256 << 10 // instructions and criteria together
)

const keptPlans, keptExampleSets = 128, 4

// Engines are the two encoders.
type Engines interface {
	// Tokens returns the length of a text as the judge reads it.
	Tokens(ctx context.Context, text string) (int, error)
	// Judge returns the log-odds that each claim follows from its text.
	Judge(ctx context.Context, pairs []Pair) ([]float64, error)
	// Embed returns a unit vector for each text.
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Pair is a claim about a text.
type Pair struct{ Text, Claim string }

// Recipe answers requests, and remembers what it has worked out about recent questions.
// It is safe for concurrent use, with engines that hold the same weights.
type Recipe struct {
	plans    *lru.Cache[planKey, *plan]
	examples exampleVectors
}

// New returns a recipe that has seen no question.
func New() *Recipe {
	plans, _ := lru.New[planKey, *plan](keptPlans) // fails only on a size under 1
	vectors, _ := lru.New[[sha256.Size]byte, [][]float32](keptExampleSets)
	return &Recipe{plans: plans, examples: exampleVectors{vectors}}
}

// Answer answers a valid request's questions, in order.
func (r *Recipe) Answer(ctx context.Context, engines Engines, request protocol.Request) (protocol.Answers, error) {
	if count := len(request.Questions); count > maxQuestions {
		return nil, protocol.Errorf(protocol.ErrTooLarge,
			"the request has %d questions and the built-in model takes 1,000; split them over several requests", count)
	}
	row := newRow(request)
	readings := make([]*reading, len(request.Questions))
	work := 0
	for i, question := range request.Questions {
		if size := sizeOf(question); size > maxQuestionBytes {
			return nil, protocol.Errorf(protocol.ErrTooLarge,
				"a question has %d kB of instructions and criteria and the built-in model takes 256; shorten them", size>>10)
		}
		asked, text := row.bind(question)
		readings[i] = &reading{engines: engines, examples: r.examples, plan: r.planFor(asked), text: text}
		cost, err := readings[i].admit(ctx)
		if err != nil {
			return nil, err
		}
		if work += cost + len(row.fields); work > maxWorkTokens {
			return nil, protocol.Errorf(protocol.ErrTooLarge,
				"the request is more work than the built-in model takes at once (500,000 tokens); ask fewer questions, or send less state")
		}
	}

	answers := make(protocol.Answers, len(readings))
	answer := func(ctx context.Context, i int) error {
		probabilities, err := readings[i].probabilities(ctx)
		answers[i] = protocol.NewAnswer(request.Questions[i], probabilities)
		return err
	}
	if len(readings) == 1 {
		return answers, answer(ctx, 0)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(32) // enough to fill a batch
	for i := range readings {
		group.Go(func() error { return answer(ctx, i) })
	}
	return answers, group.Wait()
}

func sizeOf(question protocol.Question) int {
	size := len(question.Instructions.String()) + len(question.True.String()) + len(question.False.String())
	for _, o := range question.Options {
		size += len(o.Name) + len(o.Description.String())
	}
	for _, level := range question.Levels {
		size += len(level.String())
	}
	return size
}

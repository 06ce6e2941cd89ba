package recipe

import (
	"context"
	"errors"
	"hash/crc32"
	"math"
	"strings"
	"testing"

	"sayso/protocol"
)

// arbitrary stands in for the encoders, with results that depend on the text and mean nothing.
type arbitrary struct{}

func noise(text string) float64 { return float64(crc32.ChecksumIEEE([]byte(text))%1600)/100 - 8 }

func (arbitrary) Tokens(_ context.Context, text string) (int, error) { return len(text) / 4, nil }

func (arbitrary) Judge(_ context.Context, pairs []Pair) (logits []float64, _ error) {
	for _, pair := range pairs {
		logits = append(logits, noise(pair.Text+pair.Claim))
	}
	return logits, nil
}

func (arbitrary) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		sin, cos := math.Sincos(noise(text))
		vectors = append(vectors, []float32{float32(sin), float32(cos)})
	}
	return vectors, nil
}

// FuzzAnswer holds that any wording of a valid request gives a distribution, or is refused for its size.
func FuzzAnswer(f *testing.F) {
	f.Add("--- FAIL: TestCart (0.01s)\nexit status 1", "Did all of the tests pass?", "passed|failed")
	f.Add("I was charged twice.", "Which team should own this ticket?", "billing|technical|other")
	f.Add(`{"mails":["Win $5!"],"rule":"Only members may return goods."}`, "Isn't `mails[0]` spam, given the rule?", "1|2|3|4|5")
	f.Add("(none)", "The sky is grey. How likely is it that it doesn't rain?", "not at all|neutral|very likely")
	f.Add(strings.Repeat("GET /a 200 in 3 ms. Dr. Lee wants no refund.\n", 40), "What does the man who wrote it want, and why?", "yes|no")
	f.Fuzz(func(t *testing.T, state, instructions, outcomes string) {
		content, err := protocol.JSON([]byte(state))
		if err != nil {
			content = protocol.Text(state)
		}
		names := strings.Split(outcomes, "|")
		for _, question := range []protocol.Question{
			protocol.Noul(instructions), protocol.Noul(instructions).WithCriteria(names[0], names[len(names)-1]),
			protocol.Choice(instructions, names...), protocol.Score(instructions, names...),
		} {
			request := protocol.Request{State: content, Questions: []protocol.Question{question}}
			if request.Validate() != nil {
				continue
			}
			answers, err := New().Answer(t.Context(), arbitrary{}, request)
			if errors.Is(err, protocol.ErrTooLarge) {
				continue
			} else if err != nil {
				t.Fatal(err)
			}
			total := 0.0
			for _, probability := range answers[0].Probabilities() {
				total += math.Abs(probability)
			}
			if math.IsNaN(total) || math.Abs(total-1) > 1e-6 {
				t.Errorf("%s: %v is no distribution", question.Type, answers[0].Probabilities())
			}
		}
	})
}

package plain

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"sayso"
	"sayso/protocol"
)

// overrule is the confidence that the model needs to replace the syntax's best
// reading. It is fixed, so that the user's floor does not change what is asked.
const overrule = 0.8

// pick returns one reading of each question, from its candidates with the syntax's best first.
func pick(ctx context.Context, client *sayso.Client, candidates [][]Reading) ([]Reading, error) {
	var (
		readings = make([]Reading, len(candidates))
		doubted  []int
		texts    []string
		request  = protocol.Request{Origin: protocol.Origin{Tool: "plain", Private: true}}
	)
	for i, rivals := range candidates {
		if readings[i] = rivals[0]; len(rivals) > 1 {
			doubted, texts = append(doubted, i), append(texts, rivals[0].Text)
			request.Questions = append(request.Questions, whichReading(rivals).WithID("reading_"+strconv.Itoa(i+1)))
		}
	}
	if client == nil || len(doubted) == 0 {
		return readings, nil
	}
	request.State = protocol.Text(strings.Join(texts, "\n"))
	response, err := client.Do(ctx, request)
	if errors.Is(err, protocol.ErrTooLarge) || errors.Is(err, protocol.ErrBadAnswer) {
		return readings, nil // no pick is an unsure pick, and the real question may still be answered
	}
	if err != nil {
		return nil, err
	}
	for n, answer := range response.Answers {
		if i := doubted[n]; answer.Err == nil && answer.Confidence() >= overrule {
			readings[i] = candidates[i][answer.Best]
		}
	}
	return readings, nil
}

func whichReading(rivals []Reading) protocol.Question {
	question := protocol.Choice("Which alternatives, in full and without the words that they share, does the writer ask to choose between in: " + rivals[0].Text)
	for _, rival := range rivals {
		name := "no alternatives: it asks for yes or no"
		if rival.Question.Type != protocol.TypeNoul {
			name = `"` + strings.Join(rival.Question.Labels(), `" or "`) + `"`
		}
		question = question.WithOption(name, "")
	}
	return question
}

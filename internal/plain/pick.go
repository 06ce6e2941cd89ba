package plain

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
	// Every option quotes its spans, since a small model favours whichever repeats the text.
	question := protocol.Choice(fmt.Sprintf("What kind of reply does the question %q ask for?", rivals[0].Text))
	var spans []string
	for _, rival := range slices.Backward(rivals) {
		if rival.Question.Type != protocol.TypeNoul {
			spans = rival.Question.Labels()
		}
	}
	for _, rival := range rivals {
		meaning := `which one it is: "` + strings.Join(rival.Question.Labels(), `" or "`) + `"`
		if rival.Question.Type == protocol.TypeNoul {
			meaning = `yes or no, whichever it is: "` + strings.Join(spans, `" or "`) + `"`
		}
		question = question.WithOption(meaning, "")
	}
	return question
}

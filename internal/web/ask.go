package web

import (
	"context"
	"strings"

	"sayso/internal/plain"
	"sayso/internal/snippet"
	"sayso/protocol"
)

// toolName stands for the Ask page in the ledger.
const toolName = "ui"

type asking struct {
	State     string  `json:"state"`
	Questions []field `json:"questions"`
}

type answered struct {
	Answers []shownAnswer `json:"answers"`
	Byline  string        `json:"byline"`
	Command string        `json:"command"`
	Curl    string        `json:"curl"`
	Go      string        `json:"go"`
}

func (s *session) ask(ctx context.Context, input asking) (answered, error) {
	ctx, byline := meter(ctx)
	now := s.now()
	readings, err := now.read(ctx, input.Questions)
	if err != nil {
		return answered{}, err
	}
	request := protocol.Request{
		State: protocol.Text(strings.TrimSpace(input.State)), Questions: plain.Questions(readings),
		Origin: protocol.Origin{Tool: toolName},
	}
	response, err := now.client.Do(ctx, request)
	if err != nil {
		return answered{}, err
	}
	result := answered{Byline: byline(response.Model), Go: snippet.Go(request, now.options)}
	for i, answer := range response.Answers {
		result.Answers = append(result.Answers, show(readings[i].Text, answer, readings[i].Hint(answer)))
	}
	if result.Command, err = snippet.Command(request, now.options); err != nil {
		return answered{}, err
	}
	result.Curl, err = snippet.Curl(request, now.client)
	return result, err
}

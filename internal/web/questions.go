package web

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"sayso/internal/plain"
	"sayso/internal/render"
	"sayso/protocol"
)

const maxFields = 50

// field is one question of the Ask page's form.
type field struct {
	Type protocol.Type `json:"type"` // empty for plain language
	Text string        `json:"text"`
	List string        `json:"list"` // options or levels, as on the command line
}

// read turns the form into questions with distinct ids, passing over blank fields.
func (s *setup) read(ctx context.Context, fields []field) ([]plain.Reading, error) {
	if len(fields) > maxFields {
		return nil, fmt.Errorf("there are %d questions and the limit is %d; remove some", len(fields), maxFields)
	}
	tuning, err := s.tuning()
	if err != nil {
		return nil, err
	}
	var readings []plain.Reading
	for i, f := range fields {
		if strings.TrimSpace(f.Text+f.List) == "" {
			continue
		}
		more, err := s.readField(ctx, f)
		if err != nil && len(fields) > 1 && !errors.Is(err, protocol.ErrUnavailable) {
			err = fmt.Errorf("question %d: %w", i+1, err)
		}
		if err != nil {
			return nil, err
		}
		readings = append(readings, more...)
	}
	if len(readings) == 0 {
		return nil, errors.New("there is no question; say what to ask")
	}
	if len(readings) > 1 {
		plain.Name(readings)
	}
	if tuning.Escape {
		for i := range readings {
			readings[i].Question = readings[i].Question.WithEscape()
		}
	}
	return readings, nil
}

func (s *setup) readField(ctx context.Context, f field) ([]plain.Reading, error) {
	text := strings.TrimSpace(f.Text)
	var entries []string
	switch f.Type {
	case "":
		return plain.Read(ctx, s.client, text)
	case protocol.TypeChoice, protocol.TypeScore:
		entries = plain.Entries(f.Type, f.List)
	}
	question, err := plain.Typed(f.Type, text, entries)
	return []plain.Reading{{Text: text, Question: question}}, err
}

// shownAnswer is an answer as the pages draw it.
type shownAnswer struct {
	Question   string        `json:"question"`
	Type       protocol.Type `json:"type"`
	Outcomes   []outcome     `json:"outcomes"`
	Best       int           `json:"best"`
	Confidence float64       `json:"confidence"`
	Sure       bool          `json:"sure"`
	Advice     string        `json:"advice,omitzero"`
	Error      string        `json:"error,omitzero"`
}

type outcome struct {
	Label       string  `json:"label"`
	Probability float64 `json:"probability"`
}

func show(question string, answer protocol.Answer, hint string) shownAnswer {
	shown := shownAnswer{Question: question, Type: answer.Type}
	if answer.Err != nil {
		shown.Error = answer.Err.Error()
		return shown
	}
	for _, o := range answer.Outcomes {
		shown.Outcomes = append(shown.Outcomes, outcome(o))
	}
	shown.Best, shown.Confidence = answer.Best, answer.Confidence()
	shown.Sure, shown.Advice = answer.Sure && !answer.NothingFits(), render.Advice(answer, hint)
	return shown
}

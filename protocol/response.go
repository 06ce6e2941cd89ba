package protocol

import (
	"errors"
	"time"
)

// Response holds the answers to one request, in the order of its questions.
type Response struct {
	Model   string // the model that answered
	Answers Answers
	Usage   Usage

	// The client sets these. They are not part of the JSON form.
	ID       string        // the decision's id in the ledger; empty if it was not recorded
	Cached   bool          // an earlier answer was reused, at no cost
	Duration time.Duration // how long the model took
}

// Answer returns the answer to the question with the given id. Its Err is set if there is none.
func (r Response) Answer(id string) Answer {
	for _, answer := range r.Answers {
		if answer.ID == id {
			return answer
		}
	}
	return Answer{ID: id, Err: invalidAnswer(id, "is missing from the reply")}
}

// Err joins the errors of the invalid answers. It is nil if all are valid.
func (r Response) Err() error {
	var invalid []error
	for _, answer := range r.Answers {
		if answer.Err != nil {
			invalid = append(invalid, answer.Err)
		}
	}
	return errors.Join(invalid...)
}

// Conform returns the response with exactly one answer for each question, in
// their order, each checked as by [Answer.Conform].
func (r Response) Conform(questions []Question) Response {
	answers := make([]Answer, len(questions))
	for i, question := range questions {
		if i < len(r.Answers) && r.Answers[i].ID == question.ID {
			answers[i] = r.Answers[i].Conform(question)
		} else {
			answers[i] = r.Answer(question.ID).Conform(question)
		}
	}
	r.Answers = answers
	return r
}

// Usage is what one or more requests consumed.
type Usage struct {
	Calls        int // requests to the model; rows that shared one count it once between them
	InputTokens  int
	OutputTokens int
	USD          float64 // the part of the cost that is known
	CostUnknown  bool    // some of the cost was neither reported nor priced
}

// Add returns the sum of two usages.
func (u Usage) Add(other Usage) Usage {
	return Usage{
		Calls:        u.Calls + other.Calls,
		InputTokens:  u.InputTokens + other.InputTokens,
		OutputTokens: u.OutputTokens + other.OutputTokens,
		USD:          u.USD + other.USD,
		CostUnknown:  u.CostUnknown || other.CostUnknown,
	}
}

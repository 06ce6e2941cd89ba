package sayso

import (
	"errors"

	"sayso/protocol"
)

// Kinds of error, for [errors.Is]. Package protocol has finer ones.
const (
	// ErrUnavailable means that no model could be asked: no key, no credit, a
	// refusal by the data policy, or an outage. A caller may carry on without an answer.
	ErrUnavailable = protocol.ErrUnavailable
	// ErrInvalid means that the request is malformed.
	ErrInvalid = protocol.ErrInvalid
	// ErrTooLarge means that the request is past a limit.
	ErrTooLarge = protocol.ErrTooLarge
	// ErrBadAnswer means that the model's reply cannot be used.
	ErrBadAnswer = protocol.ErrBadAnswer
	// ErrBudget means that the request would pass the spending cap.
	ErrBudget = protocol.ErrBudget
)

var errClosed = errors.New("the client is closed")

// Stopped reports whether an error from [Client.Stream] ended the whole
// stream. Any other error stands for one row, and the stream goes on.
func Stopped(err error) bool {
	_, stopped := errors.AsType[stopError](err)
	return stopped
}

type stopError struct{ error }

func (e stopError) Unwrap() error { return e.error }

package protocol

import (
	"errors"
	"fmt"
)

// Kind classifies an [Error]. Test for one with [errors.Is].
type Kind string

func (k Kind) Error() string { return string(k) }

// Kinds that concern one request.
const (
	ErrInvalid   Kind = "invalid request"
	ErrTooLarge  Kind = "request too large"
	ErrBlocked   Kind = "blocked by the provider's firewall"
	ErrWithheld  Kind = "file is on the never_send list"
	ErrBadAnswer Kind = "unusable answer"
)

// Kinds that concern the model as a whole. All but ErrBudget also match [ErrUnavailable].
const (
	ErrKey     Kind = "missing or wrong key"
	ErrCredit  Kind = "no credit"
	ErrRefused Kind = "refused by the data policy"
	ErrSetup   Kind = "model cannot be used" // unknown, not downloaded, or failed to load
	ErrOutage  Kind = "provider outage"
	ErrTimeout Kind = "timeout"
	ErrBudget  Kind = "spending cap reached"
)

// ErrUnavailable matches every error that means "no model could be asked",
// for a caller that can carry on without an answer.
const ErrUnavailable Kind = "model unavailable"

// Error is a failure of a known kind. Its message names the cause, then the way out.
type Error struct {
	Kind Kind
	Err  error

	// Lasting marks an outage that the server says will go on, so that a stream ends without asking again.
	Lasting bool
}

// Errorf returns an [Error] of the given kind, formatted as by [fmt.Errorf].
func Errorf(kind Kind, format string, args ...any) error {
	return &Error{Kind: kind, Err: fmt.Errorf(format, args...)}
}

func (e *Error) Error() string { return e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

// Is matches the error's own kind, and ErrUnavailable for the kinds that it covers.
func (e *Error) Is(target error) bool {
	switch e.Kind {
	case ErrKey, ErrCredit, ErrRefused, ErrSetup, ErrOutage, ErrTimeout:
		return target == e.Kind || target == ErrUnavailable
	default:
		return target == e.Kind
	}
}

// KindOf returns the kind of the outermost [Error] in err, or "" if there is none.
func KindOf(err error) Kind {
	if typed, ok := errors.AsType[*Error](err); ok {
		return typed.Kind
	}
	return ""
}

package protocol

import (
	"context"
	"time"
)

// Model answers rows. Only the client calls it; everything else goes through the client.
type Model interface {
	// Info describes the model. It is cheap and opens nothing.
	Info() Info

	// Answer returns one result for each row, in order. The rows are valid and
	// within the limits in Info. It is called from several goroutines, and
	// returns promptly once ctx ends.
	Answer(ctx context.Context, rows []Request) []Result
}

// Result is a row's response, or the reason that it has none.
type Result struct {
	Response Response
	Err      error
}

// Info describes a model and how to feed it.
type Info struct {
	Provider string // such as "local" or "typesafe"
	Name     string // the model as asked for; a response names the version that answered
	Endpoint string // the URL that requests go to; empty for a model in this process

	// Revision holds whatever else decides an answer, such as the weights and the
	// recipe's version. Stored answers are reused only under the same revision.
	Revision string

	// Layout names how listed rows are packed into requests, which can move an
	// answer too. It is empty if each row is asked alone.
	Layout string

	// Moving is set if Name is an alias that may come to mean another version.
	Moving bool

	MaxOptions int  // for a choice; 0 means no limit
	MaxLevels  int  // for a score; 0 means no limit
	Learns     bool // it can use a question's examples

	BatchRows int // the most rows worth giving one Answer call; 0 means 1
	Parallel  int // the most Answer calls worth having in flight for one stream; 0 means 1

	// BatchTime, if set, makes a stream's batches smaller when they take longer than this,
	// for a model whose time grows with the rows.
	BatchTime time.Duration
}

// Remote reports whether asking the model sends text out of this process.
func (i Info) Remote() bool { return i.Endpoint != "" }

// Admit reports why the model cannot be asked a valid request, or nil if it can.
func (i Info) Admit(request Request) error {
	for _, question := range request.Questions {
		switch {
		case i.MaxOptions > 0 && len(question.Options) > i.MaxOptions:
			return Errorf(ErrTooLarge, "the question has %d options and %s takes %d; group them and ask in two steps",
				len(question.Options), i.Name, i.MaxOptions)
		case i.MaxLevels > 0 && len(question.Levels) > i.MaxLevels:
			return Errorf(ErrTooLarge, "the question has %d levels and %s takes %d; use fewer levels",
				len(question.Levels), i.Name, i.MaxLevels)
		case question.Examples != nil && !i.Learns:
			return Errorf(ErrInvalid, "%s cannot learn from examples; use --provider local, or leave them out", i.Name)
		}
	}
	return nil
}

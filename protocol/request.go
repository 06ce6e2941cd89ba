package protocol

import (
	"fmt"
	"unicode/utf8"
)

// MaxStateChars is the longest state that any model is given, in characters.
const MaxStateChars = 24_000

// NoState is what goes on the wire for a request without state, since servers require one.
const NoState = "(none)"

// Request is one row: a state and the questions about it.
type Request struct {
	State     Content // absent for a question that needs none
	About     Content // optional context that many rows share, such as their domain
	Questions []Question
	Origin    Origin // for the policy and the ledger; never sent

	// Listed marks one row of many, which a model may pack with others. The client sets it.
	Listed bool
}

// Origin says where a request came from.
type Origin struct {
	Tool    string   // the command or tool that asks
	Source  string   // where the state was read, such as a path or "stdin:12"; never its text
	Files   []string // paths of the files whose contents the request holds, checked against never_send
	Column  string   // the table column that the state is a cell of, whose name may mark it as a secret
	Private bool     // the questions hold users' text, so they are stored only where the state would be
}

// Validate reports what no model would accept.
func (r Request) Validate() error {
	if size := utf8.RuneCountInString(r.State.value) + utf8.RuneCountInString(r.About.value); size > MaxStateChars {
		return StateTooLarge("the state", fmt.Sprintf("%d characters", size))
	}
	if len(r.Questions) == 0 {
		return Errorf(ErrInvalid, "the request has no questions; add at least one")
	}
	seen := make(map[string]bool, len(r.Questions))
	for _, question := range r.Questions {
		if err := question.Validate(); err != nil {
			return err
		}
		if seen[question.ID] {
			return Errorf(ErrInvalid, "two questions have the id %q; give each its own", question.ID)
		}
		seen[question.ID] = true
	}
	return nil
}

// StateTooLarge returns the error for a state past [MaxStateChars], given what it is and its size in words.
func StateTooLarge(name, size string) error {
	return Errorf(ErrTooLarge, "%s is too long: it has %s and the limit is 24,000 characters; "+
		"send the part that matters (with grep or tail), or judge it line by line with sayso map", name, size)
}

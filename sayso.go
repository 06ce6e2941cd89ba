// Package sayso answers typed questions about text with probabilities: yes or
// no, one of several options, or a level on a scale.
//
// Start with [New] and [Client.Ask]. With no set-up, a built-in model answers
// in this process; with a key in the environment, a hosted System One model
// does. [Client.Stream] asks about many rows at once.
//
// Every question takes the same road, whoever asks it:
//
//	policy → redact → cache → [budget → model → validate] → calibrate → gate → ledger
package sayso

import "sayso/protocol"

// The protocol's types, for programs that import only this package.
type (
	// Content is a text, or a JSON object or array.
	Content = protocol.Content
	// Question is one typed question.
	Question = protocol.Question
	// Request is a state with the questions about it.
	Request = protocol.Request
	// Answer is the answer to one question.
	Answer = protocol.Answer
	// Response holds the answers to one request.
	Response = protocol.Response
	// Usage is what requests consumed.
	Usage = protocol.Usage
	// Example is a text with its right answer.
	Example = protocol.Example
	// Model is whatever answers. Most programs never need it.
	Model = protocol.Model
)

// What the gate lets a caller do with an answer; see [protocol.Gate].
const (
	Act      = protocol.Act
	Hold     = protocol.Hold
	Escalate = protocol.Escalate
)

// Text returns text as content.
func Text(text string) Content { return protocol.Text(text) }

// JSON returns a JSON object or array as content, keeping its key order.
func JSON(raw []byte) (Content, error) { return protocol.JSON(raw) }

// Noul returns a yes/no question.
func Noul(instructions string) Question { return protocol.Noul(instructions) }

// Choice returns a question that picks one of the named options.
// [protocol.Question.WithOption] adds described ones.
func Choice(instructions string, names ...string) Question {
	return protocol.Choice(instructions, names...)
}

// Score returns a question that picks a level; the lowest comes first.
func Score(instructions string, levels ...string) Question {
	return protocol.Score(instructions, levels...)
}

// NewExamples returns labelled rows that teach the built-in model a question; set it as the question's Examples.
func NewExamples(rows []Example) *protocol.Examples { return protocol.NewExamples(rows) }

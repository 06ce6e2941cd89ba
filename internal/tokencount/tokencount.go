// Package tokencount estimates how many input tokens Jev bills. Its tokenizer is not public.
package tokencount

import (
	"unicode/utf8"

	"sayso/protocol"
)

// Fixed costs, in tokens.
const (
	PerRequest  = 262
	perQuestion = 7
	perOutcome  = 3
)

// Text estimates by character class: a flat bytes-a-token guess is far out on logs, hashes and base64.
func Text(text string) int {
	hundredths := 0
	for _, r := range text {
		switch {
		case r == ' ': // joins the next word
		case r >= 'a' && r <= 'z', r >= 'A' && r <= 'Z':
			hundredths += 24
		case r >= '0' && r <= '9':
			hundredths += 126
		case r < utf8.RuneSelf:
			hundredths += 85
		default:
			hundredths += 99
		}
	}
	return (hundredths + 99) / 100
}

// Questions estimates what the questions add to a request.
func Questions(questions []protocol.Question) int {
	total := 0
	for _, q := range questions {
		total += perQuestion + Text(q.Instructions.String()) + Text(q.True.String()) + Text(q.False.String())
		for _, option := range q.Options {
			total += perOutcome + Text(option.Name) + Text(option.Description.String())
		}
		for _, level := range q.Levels {
			total += perOutcome + Text(level.String())
		}
	}
	return total
}

// Request estimates a whole request.
func Request(request protocol.Request) int {
	return PerRequest + Text(request.State.String()) + Text(request.About.String()) + Questions(request.Questions)
}

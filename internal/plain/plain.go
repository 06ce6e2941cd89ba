// Package plain reads a line of everyday English into typed questions.
//
// The syntax finds every plausible reading and ranks them. Only where the best
// ones are close is the model asked which is meant.
package plain

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"sayso"
	"sayso/protocol"
)

const (
	maxLineChars = 8000
	maxLineWords = 1000
	nearTie      = 0.4 // the confidence under which a comparison has decided nothing
)

// Reading is one question of a line, as it was understood.
type Reading struct {
	Text     string            // the user's words for it, distinct within the line
	Question protocol.Question // its id is "answer" if it stands alone, else Text
	bare     bool              // it compares options and names no criterion
}

// Read returns the questions in a line, asking the client at most once.
// With a nil client the syntax alone decides.
func Read(ctx context.Context, client *sayso.Client, line string) ([]Reading, error) {
	const wayOut = "give the text to judge as state, and a long list to sayso choice"
	if size := utf8.RuneCountInString(line); size > maxLineChars {
		return nil, protocol.Errorf(protocol.ErrTooLarge, "the question has %d characters and the limit is %d; %s", size, maxLineChars, wayOut)
	}
	words := scan(strings.ToValidUTF8(line, "\uFFFD"))
	if len(words) > maxLineWords {
		return nil, protocol.Errorf(protocol.ErrTooLarge, "the question has %d words and marks and the limit is %d; %s", len(words), maxLineWords, wayOut)
	}
	parts := splitQuestions(words)
	if len(parts) == 0 {
		return nil, protocol.Errorf(protocol.ErrInvalid, "the question is empty; say what to ask")
	}
	candidates := make([][]Reading, len(parts))
	for i, part := range parts {
		forms, err := read(part)
		if err != nil {
			return nil, err
		}
		for _, form := range forms {
			candidates[i] = append(candidates[i], Reading{Text: part.String(), Question: form.question(), bare: form.bare})
		}
	}
	readings, err := pick(ctx, client, candidates)
	if len(readings) > 1 {
		Name(readings)
	}
	return readings, err
}

// Name gives each of several questions its own id.
func Name(readings []Reading) {
	taken := make(map[string]int, len(readings))
	for i := range readings {
		reading := &readings[i]
		for text := reading.Text; taken[reading.Text] > 0; {
			taken[text]++
			reading.Text = fmt.Sprintf("%s (%d)", text, taken[text])
		}
		taken[reading.Text], reading.Question.ID = 1, reading.Text
	}
}

// Questions returns the readings' questions, for one request.
func Questions(readings []Reading) []protocol.Question {
	questions := make([]protocol.Question, len(readings))
	for i, reading := range readings {
		questions[i] = reading.Question
	}
	return questions
}

// Heading returns the words that tell the question from the others in its line, or "" if it is alone.
func (r Reading) Heading() string {
	if r.Question.ID != r.Text {
		return ""
	}
	return r.Text
}

// String says how the words were read, such as "pick one: email | chat".
func (r Reading) String() string {
	switch labels := r.Question.Labels(); r.Question.Type {
	case protocol.TypeChoice:
		return "pick one: " + strings.Join(labels, " | ")
	case protocol.TypeScore:
		return "a level: " + strings.Join(labels, " < ")
	default:
		return "yes or no"
	}
}

// Hint returns advice that fits an unsure answer better than the usual one for its type, or "".
func (r Reading) Hint(answer protocol.Answer) string {
	switch labels := r.Question.Labels(); {
	case r.bare && answer.Confidence() < nearTie:
		return "name a criterion to compare on, as in: which is cheaper? " + strings.Join(labels, " or ")
	case slices.Equal(labels, genericScale()):
		return "name your own levels after the question, as in: low|medium|high"
	default:
		return ""
	}
}

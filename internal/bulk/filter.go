package bulk

import (
	"context"

	"sayso"
	"sayso/protocol"
)

// Match says which items a filter lets through.
type Match struct {
	Threshold float64 // the least probability of yes, for every question
	Invert    bool    // the other items, empty ones included
}

// Filter emits the items that match, in order. An item that failed never does, even inverted.
func Filter(ctx context.Context, client *sayso.Client, job Job, match Match, emit func(Result) error) (Summary, error) {
	for _, question := range job.Questions {
		if question.Type != protocol.TypeNoul {
			return Summary{}, protocol.Errorf(protocol.ErrInvalid,
				"filter needs a yes/no question, and %.80q is a %s; reword it, or use map", question.ID, question.Type)
		}
	}
	matched := 0
	summary, err := Map(ctx, client, job, func(result Result) error {
		if result.Failure() != nil || match.yes(result) == match.Invert {
			return nil
		}
		matched++
		return emit(result)
	})
	summary.Matched = matched
	return summary, err
}

func (m Match) yes(result Result) bool {
	for _, answer := range result.Answers {
		if answer.Probability(protocol.Yes) < m.Threshold {
			return false
		}
	}
	return result.Answers != nil
}

package bulk

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"sayso"
	"sayso/protocol"
)

// Rank emits the items from the likeliest yes, or the highest score, down. Later questions
// break ties, and then input order does. With top above 0 it holds and emits only that many.
//
// Failed and blank items are left out, and rows with nothing to judge come last.
// At the spending cap it ranks what was finished, and returns the error.
func Rank(ctx context.Context, client *sayso.Client, job Job, top int, emit func(Result) error) (Summary, error) {
	for _, question := range job.Questions {
		if question.Type == protocol.TypeChoice {
			return Summary{}, protocol.Errorf(protocol.ErrInvalid,
				`the options of %.80q have no order to rank by; ask a yes/no question, or give levels as in "low|mid|high"`, question.ID)
		}
	}
	var held []*Result
	order := func() {
		slices.SortFunc(held, compare)
		if top > 0 && len(held) > top {
			held = slices.Delete(held, top, len(held))
		}
	}
	summary, err := Map(ctx, client, job, func(result Result) error {
		if result.Failure() != nil || result.blank() {
			return nil
		}
		if held = append(held, &result); top > 0 && len(held)/2 > top {
			order()
		}
		return nil
	})
	if err != nil && !errors.Is(err, protocol.ErrBudget) {
		return summary, err
	}
	order()
	for _, result := range held {
		if err := cmp.Or(context.Cause(ctx), emit(*result)); err != nil {
			return summary, err
		}
	}
	return summary, err
}

// compare puts the higher answers first.
func compare(a, b *Result) int {
	if len(a.Answers) != len(b.Answers) {
		return cmp.Compare(len(b.Answers), len(a.Answers))
	}
	for i := range a.Answers {
		if order := cmp.Compare(height(b.Answers[i]), height(a.Answers[i])); order != 0 {
			return order
		}
	}
	return cmp.Compare(a.Line, b.Line)
}

func height(answer protocol.Answer) float64 {
	if answer.Type == protocol.TypeScore {
		return answer.Score
	}
	return answer.Probability(protocol.Yes)
}

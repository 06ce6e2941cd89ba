package sayso

import (
	"fmt"
	"slices"

	"sayso/internal/ledger"
)

// Label is the right answer to one question of a decision.
type Label struct {
	ID       string // the Response's
	Question string // the question's id
	Answer   string
}

// Label stores right answers in the ledger, for sayso grade and sayso learn, and returns how
// many it stored. It passes over decisions that were not recorded; a failure is a warning.
func (c *Client) Label(labels []Label) (stored int) {
	labels = slices.DeleteFunc(slices.Clone(labels), func(label Label) bool { return label.ID == "" })
	if len(labels) == 0 {
		return 0
	}
	c.keep("labels", &health{}, func() error {
		book, err := c.ledger()
		if err != nil {
			return err
		}
		corrections, err := correctionsOf(book, labels)
		if err == nil {
			stored, err = book.Label(corrections)
		}
		return err
	})
	return stored
}

func correctionsOf(book *ledger.Ledger, labels []Label) ([]ledger.Correction, error) {
	ids := make([]string, len(labels))
	for i, label := range labels {
		ids[i] = label.ID
	}
	records, err := book.FindAll(ids)
	if err != nil {
		return nil, err
	}
	var corrections []ledger.Correction
	for _, label := range labels {
		record := records[label.ID]
		question := slices.IndexFunc(record.Questions, func(q Question) bool { return q.ID == label.Question })
		if question < 0 {
			return nil, fmt.Errorf("the ledger has no question %q in decision %s", label.Question, label.ID)
		}
		asked, err := book.Reveal(record, label.Answer)
		if err != nil {
			return nil, err
		}
		correction, err := record.Correct(question, slices.Index(asked[question].Labels(), label.Answer))
		if err != nil {
			return nil, err
		}
		corrections = append(corrections, correction)
	}
	return corrections, nil
}

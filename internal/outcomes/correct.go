// Package outcomes closes the loop on recorded decisions: it reads people's
// corrections, grades the answers against them, learns calibration, and sums
// up the ledger. It only computes; the surfaces draw.
package outcomes

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"sayso/internal/ledger"
	"sayso/internal/table"
	"sayso/protocol"
)

// Correct reads a person's words as the right answer to a decision. If it has
// several questions and questionID is empty, the words are read as a table's label cell is.
func Correct(l *ledger.Ledger, record ledger.Record, questionID, words string) ([]ledger.Correction, error) {
	if record.Error != nil {
		return nil, fmt.Errorf("decision %s failed, so it has no answer to label; ask again and label the new one", record.ID)
	}
	questions, err := l.Reveal(record, append(strings.Split(words, ";"), words)...)
	if err != nil {
		return nil, err
	}
	first := 0
	if questionID != "" {
		if first, err = questionIndex(record, questionID); err != nil {
			return nil, err
		}
		questions = questions[first : first+1]
	}
	labels, err := table.MatchLabels(words, questions)
	if err != nil {
		return nil, err
	}
	var corrections []ledger.Correction
	for i, label := range labels {
		if label == "" {
			continue
		}
		correction, err := record.Correct(first+i, slices.Index(questions[i].Labels(), label))
		if err != nil {
			return nil, err
		}
		corrections = append(corrections, correction)
	}
	if len(corrections) == 0 {
		return nil, errors.New("the label is empty; give the right answer")
	}
	return corrections, nil
}

func questionIndex(record ledger.Record, id string) (int, error) {
	if i := slices.IndexFunc(record.Questions, func(q protocol.Question) bool { return q.ID == id }); i >= 0 {
		return i, nil
	}
	ids := make([]string, len(record.Questions))
	for i, question := range record.Questions {
		ids[i] = question.ID
	}
	return 0, fmt.Errorf("decision %s has no question %.80q; use one of %q", record.ID, id, ids)
}

// CorrectFrom reads the label column of a table that map wrote. A word that is
// no answer is an error. Rows whose decision cannot be labelled are returned as skipped, with the reason.
func CorrectFrom(l *ledger.Ledger, path string) (corrections []ledger.Correction, skipped []error, err error) {
	rows, err := table.ReadCorrections(path)
	if err != nil {
		return nil, nil, err
	}
	if len(rows) == 0 {
		return nil, nil, fmt.Errorf("%s has no labels; write the right answers in its %q column", path, table.LabelColumn)
	}
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = strings.ToLower(row.ID)
	}
	records, err := l.FindAll(ids)
	if err != nil {
		return nil, nil, err
	}
	for i, row := range rows {
		record, found := records[ids[i]]
		switch {
		case row.ID == "":
			skipped = append(skipped, fmt.Errorf("%s:%d: the row has no id, so its decision was not recorded", path, row.Line))
		case !found:
			skipped = append(skipped, fmt.Errorf("%s:%d: this ledger has no decision %.40q; use the SAYSO_HOME that map used", path, row.Line, row.ID))
		case record.Error != nil:
			skipped = append(skipped, fmt.Errorf("%s:%d: the decision failed, so it has no answer to label", path, row.Line))
		default:
			more, err := Correct(l, record, "", row.Label)
			if err != nil {
				return nil, nil, fmt.Errorf("%s:%d: %w", path, row.Line, err)
			}
			corrections = append(corrections, more...)
		}
	}
	return corrections, skipped, nil
}

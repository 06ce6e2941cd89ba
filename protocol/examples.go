package protocol

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// Example is a text with its right answer, which is one of [Question.Labels].
type Example struct {
	Text  string
	Label string
}

// Examples is an immutable set of labelled rows. Share one value among
// questions and rows: a model fits it once.
type Examples struct {
	rows   []Example
	labels []string
	digest string
}

// NewExamples returns the rows as a set.
func NewExamples(rows []Example) *Examples {
	examples := &Examples{rows: slices.Clone(rows)}
	hash := sha256.New()
	for _, row := range rows {
		fmt.Fprintf(hash, "%q%q", row.Text, row.Label)
		examples.labels = append(examples.labels, row.Label)
	}
	slices.Sort(examples.labels)
	examples.labels = slices.Compact(examples.labels)
	examples.digest = hex.EncodeToString(hash.Sum(nil))
	return examples
}

// Rows returns the examples. The caller must not change them.
func (e *Examples) Rows() []Example { return e.rows }

// Digest identifies the rows. It is "" for nil.
func (e *Examples) Digest() string {
	if e == nil {
		return ""
	}
	return e.digest
}

func (e *Examples) validate(q Question) error {
	if e == nil {
		return nil
	}
	labels := q.Labels()
	offered := 0
	for _, label := range labels {
		if _, found := slices.BinarySearch(e.labels, label); found {
			offered++
		}
	}
	if offered == len(e.labels) {
		return nil
	}
	for _, label := range e.labels {
		if !slices.Contains(labels, label) {
			return Errorf(ErrInvalid, "an example has the label %q, which the question does not offer; use one of: %s",
				label, strings.Join(labels, ", "))
		}
	}
	return nil
}

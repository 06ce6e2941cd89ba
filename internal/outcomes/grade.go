package outcomes

import (
	"cmp"
	"iter"
	"slices"

	"sayso/internal/ledger"
	"sayso/internal/measure"
)

// Grades measure the answers that were given against their labels.
type Grades struct {
	measure.Report
	Groups []Group `json:"groups"` // the largest first
}

// Subject says whose answers a set of figures is about.
type Subject struct {
	Tool     string `json:"tool,omitzero"`
	Question string `json:"question"`
	Provider string `json:"provider"`
	Model    string `json:"model"`
}

// Group holds the figures for one tool, question and model.
type Group struct {
	Subject
	measure.Report
}

// labelled is one answer with its label.
type labelled struct {
	*ledger.Record
	index, truth int
}

func eachLabelled(records []ledger.Record) iter.Seq[labelled] {
	return func(yield func(labelled) bool) {
		for r := range records {
			for i := range records[r].Answers {
				if label, ok := records[r].Label(i); ok && !yield(labelled{&records[r], i, label.Outcome}) {
					return
				}
			}
		}
	}
}

func (l labelled) given() measure.Sample {
	return measure.Sample{Answer: l.Answers[l.index], Truth: l.truth}
}

func (l labelled) subject() Subject {
	question := l.Questions[l.index]
	return Subject{l.Tool, cmp.Or(question.Instructions.String(), question.ID), l.Provider, l.Model}
}

// Grade measures labelled records as they were answered, with whatever calibration applied at the time.
func Grade(records []ledger.Record) Grades {
	var grades Grades
	var all []measure.Sample
	bySubject := make(map[Subject][]measure.Sample)
	for l := range eachLabelled(records) {
		subject := l.subject()
		if bySubject[subject] == nil {
			grades.Groups = append(grades.Groups, Group{Subject: subject})
		}
		all, bySubject[subject] = append(all, l.given()), append(bySubject[subject], l.given())
	}
	grades.Report = measure.Summarize(all)
	for i := range grades.Groups {
		grades.Groups[i].Report = measure.Summarize(bySubject[grades.Groups[i].Subject])
	}
	slices.SortStableFunc(grades.Groups, func(a, b Group) int { return cmp.Compare(b.Count, a.Count) })
	return grades
}

package outcomes

import (
	"cmp"
	"slices"

	"sayso/internal/calibrate"
	"sayso/internal/config"
	"sayso/internal/ledger"
	"sayso/internal/measure"
)

// MinLabels is the fewest labels that a question needs on one model for a fit or a floor.
const MinLabels = 20

// minCleared is the fewest labelled answers that must clear a floor for it to be proposed.
const minCleared = 10

// Verdict says what came of one question's labels.
type Verdict string

// The verdicts.
const (
	Kept      Verdict = "kept"
	NoGain    Verdict = "no gain"
	TooFew    Verdict = "too few labels"
	OneAnswer Verdict = "one answer only" // every label is the same, which says nothing about the other answers
)

// Lesson is what the labels teach about one question on one model.
type Lesson struct {
	Subject
	Labels  int             `json:"labels"`
	Verdict Verdict         `json:"verdict"`
	Raw     measure.Report  `json:"raw"`
	HeldOut *measure.Report `json:"held_out,omitzero"` // calibrated by fits that never saw the text
	Floor   *measure.Floor  `json:"floor"`             // the gate's floor that reaches the target, if the labels support one

	key string
	fit calibrate.Fit
}

// Learn fits each question on each model from its raw probabilities, so that learning twice changes nothing.
// The lessons with the most labels come first. Nothing is stored until [Save].
func Learn(records []ledger.Record, target float64) []Lesson {
	var lessons []Lesson
	byKey := make(map[string][]calibrate.Label)
	for l := range eachLabelled(records) {
		if l.Provider == config.Replay || l.Model == ledger.RulesModel {
			continue // a replay repeats a run as it was, and rules have no probabilities to correct
		}
		key := l.Gates[l.index].FitKey
		if byKey[key] == nil {
			subject := l.subject()
			subject.Tool = "" // a fit serves every tool that asks the question
			lessons = append(lessons, Lesson{Subject: subject, key: key})
		} else if len(byKey[key][0].Answer.Outcomes) != len(l.Raw[l.index].Outcomes) {
			continue
		}
		byKey[key] = append(byKey[key], calibrate.Label{Answer: l.Raw[l.index], Truth: l.truth, Text: l.Fingerprint})
	}
	for i := range lessons {
		lessons[i].learn(byKey[lessons[i].key], target)
	}
	slices.SortStableFunc(lessons, func(a, b Lesson) int { return cmp.Compare(b.Labels, a.Labels) })
	return lessons
}

func (l *Lesson) learn(labels []calibrate.Label, target float64) {
	samples := make([]measure.Sample, len(labels))
	for i, label := range labels {
		samples[i] = label.Sample
	}
	l.Labels, l.Raw = len(labels), measure.Summarize(samples)
	switch {
	case len(labels) < MinLabels:
		l.Verdict = TooFew
		return
	case !slices.ContainsFunc(samples, func(s measure.Sample) bool { return s.Truth != samples[0].Truth }):
		l.Verdict = OneAnswer
		return
	}
	trial := calibrate.Try(labels)
	l.Verdict, l.HeldOut = NoGain, new(measure.Summarize(trial.HeldOut))
	if trial.Helps {
		l.Verdict, l.fit, samples = Kept, trial.Fit, trial.HeldOut
	}
	if floor := measure.FloorFor(samples, target); floor != nil && floor.Count >= minCleared {
		l.Floor = floor
	}
}

// Save makes the lessons' kept fits the only ones in dir.
func Save(dir string, lessons []Lesson) error {
	var fits []calibrate.Stored
	for _, lesson := range lessons {
		if lesson.Verdict == Kept {
			fits = append(fits, calibrate.Stored{Key: lesson.key, Model: lesson.Model, Question: lesson.Question, Labels: lesson.Labels, Fit: lesson.fit})
		}
	}
	return calibrate.Save(dir, fits)
}

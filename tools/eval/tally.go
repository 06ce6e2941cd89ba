package eval

import (
	"slices"

	"sayso/internal/measure"
	"sayso/protocol"
)

// tally gathers the answers to a set of cases.
type tally struct {
	samples []measure.Sample
	failed  int

	// Of the cases with a recorded answer from Jev:
	recorded, jevRight, weRight int
}

func (t *tally) add(c Case, answer protocol.Answer) {
	if answer.Err != nil {
		t.failed++
		return
	}
	sample := measure.Sample{Answer: answer, Truth: slices.Index(c.Question.Labels(), c.Gold)}
	t.samples = append(t.samples, sample)
	if c.Jev == "" {
		return
	}
	t.recorded++
	if c.Jev == c.Gold {
		t.jevRight++
	}
	if sample.Right() {
		t.weRight++
	}
}

func (t *tally) figures(target float64) Figures {
	figures := Figures{Report: measure.Summarize(t.samples), Failed: t.failed, Floor: measure.FloorFor(t.samples, target)}
	if t.recorded > 0 {
		figures.Jev = &Recorded{measure.NewAccuracy(t.jevRight, t.recorded), float64(t.weRight) / float64(t.recorded)}
	}
	return figures
}

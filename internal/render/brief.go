package render

import (
	"fmt"

	"github.com/charmbracelet/x/ansi"

	"sayso/protocol"
)

const (
	briefCells      = 5
	briefLabelWidth = 24
)

// Brief draws an answer and its confidence for one line of a list. All answers to a question are equally wide.
func (s Style) Brief(answer protocol.Answer) string {
	return s.brief(answer, answer.Confidence(), fmt.Sprintf("%3.0f%%", 100*answer.Confidence()))
}

// Height is like [Style.Brief], with what a ranking goes by: the probability of yes, or the place on the scale.
func (s Style) Height(answer protocol.Answer) string {
	if answer.Type == protocol.TypeScore {
		return s.brief(answer, answer.Score/float64(max(len(answer.Outcomes)-1, 1)), fmt.Sprintf("%.2f", answer.Score))
	}
	yes := answer.Probability(protocol.Yes)
	return s.brief(answer, yes, fmt.Sprintf("%.2f", yes))
}

func (s Style) brief(answer protocol.Answer, fraction float64, figure string) string {
	widest := 0
	for _, outcome := range answer.Outcomes {
		widest = max(widest, ansi.StringWidth(Line(outcome.Label)))
	}
	tint, mark := s.Green, "● "
	if answer.Action == protocol.Escalate {
		tint, mark = s.Yellow, "○ "
	}
	return tint(mark+Pad(Line(answer.Label()), min(widest, briefLabelWidth))) + " " + s.Dim(Bar(fraction, briefCells)+" "+figure)
}

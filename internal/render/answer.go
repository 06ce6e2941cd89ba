package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"sayso/protocol"
)

const (
	barCells    = 20
	minBarCells = 8
	barMargins  = len("  " + "  " + " 100%")
)

// Answer draws the verdict, a bar for every probability and, if the answer is
// unsure, a hint. An empty hint gives the usual one for the type.
func (s Style) Answer(answer protocol.Answer, hint string) string {
	if answer.Err != nil {
		return s.Red(s.Wrap("✗ "+Line(answer.Err.Error()), 0))
	}
	tint, mark := s.Green, "● "
	if !answer.Sure || answer.NothingFits() {
		tint, mark = s.Yellow, "○ "
	}
	detail := fmt.Sprintf("confidence %.0f%%", 100*answer.Confidence())
	if answer.Type == protocol.TypeScore {
		detail = fmt.Sprintf("%.2f on a scale of 0-%d, %s", answer.Score, len(answer.Outcomes)-1, detail)
	}
	lines := []string{s.Wrap(tint(mark+Line(answer.Label()))+"  "+detail, 0)}
	lines = append(lines, s.bars(answer, tint)...)
	switch {
	case !answer.Sure:
		lines = append(lines, s.Yellow(s.Wrap("unsure: "+cmp.Or(hint, usualHint(answer.Type)), 2)))
	case answer.NothingFits():
		lines = append(lines, s.Yellow(s.Wrap("nothing fits: add the missing option", 2)))
	}
	return strings.Join(lines, "\n")
}

func (s Style) bars(answer protocol.Answer, tint func(string) string) []string {
	order, widest := make([]int, len(answer.Outcomes)), 0
	for i, outcome := range answer.Outcomes {
		order[i], widest = i, max(widest, ansi.StringWidth(Line(outcome.Label)))
	}
	// A choice is ranked. A scale keeps its order, which is its meaning.
	if answer.Type == protocol.TypeChoice {
		slices.SortStableFunc(order, func(a, b int) int {
			return cmp.Compare(answer.Outcomes[b].Probability, answer.Outcomes[a].Probability)
		})
	}
	cells := min(max(s.Width-barMargins-widest, minBarCells), barCells)
	columns := max(min(widest, s.Width-barMargins-cells), 1)
	lines := make([]string, len(order))
	for line, i := range order {
		outcome, paint := answer.Outcomes[i], s.Dim
		if i == answer.Best {
			paint = tint
		}
		lines[line] = fmt.Sprintf("  %s  %s %3.0f%%", Pad(Line(outcome.Label), columns), paint(Bar(outcome.Probability, cells)), 100*outcome.Probability)
	}
	return lines
}

func usualHint(kind protocol.Type) string {
	switch kind {
	case protocol.TypeChoice:
		return "describe the options, or give more context"
	case protocol.TypeScore:
		return "use fewer levels, or ones that differ more"
	default:
		return "give more context, or ask about one thing that the text shows"
	}
}

// Footer says how long a response took, which model gave it, and what was judged ("" for no state).
func (s Style) Footer(response protocol.Response, took time.Duration, judged string) string {
	parts := []string{Duration(took), Line(response.Model)}
	if response.Cached {
		parts = append(parts, "cached")
	}
	if judged == "" {
		parts = append(parts, "no state")
	} else {
		parts = append(parts, "judged against "+Line(judged))
	}
	return s.Dim(s.Wrap(strings.Join(parts, " · "), 2))
}

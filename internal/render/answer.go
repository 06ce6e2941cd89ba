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
	if advice := Advice(answer, hint); advice != "" {
		lines = append(lines, s.Yellow(s.Wrap(advice, 2)))
	}
	return strings.Join(lines, "\n")
}

// Advice says what to do about an answer that is unsure or that nothing fits, and is "" for any other.
func Advice(answer protocol.Answer, hint string) string {
	switch {
	case !answer.Sure:
		return "unsure: " + cmp.Or(hint, usualHint(answer.Type))
	case answer.NothingFits():
		return "nothing fits: add the missing option"
	default:
		return ""
	}
}

// Wording returns the words that stand for a question, and falls back on the id of one whose words were private.
func Wording(question protocol.Question) string {
	return cmp.Or(question.Instructions.String(), question.True.String(), "("+question.ID+")")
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

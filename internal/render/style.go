package render

import (
	"math"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

const defaultWidth = 80

// Style is what an output can show.
type Style struct {
	Terminal bool // a person is reading
	Live     bool // a line can be redrawn
	Color    bool
	Width    int
}

// StyleOf looks at an output and the environment.
func StyleOf(file *os.File) Style {
	style := Style{Terminal: term.IsTerminal(int(file.Fd())), Width: defaultWidth}
	if !style.Terminal {
		return style
	}
	style.Live = os.Getenv("TERM") != "dumb"
	style.Color = style.Live && os.Getenv("NO_COLOR") == ""
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		style.Width = width
	}
	return style
}

func (s Style) paint(code, text string) string {
	if !s.Color || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Green marks what is sure or fine.
func (s Style) Green(text string) string { return s.paint("32", text) }

// Yellow marks what is unsure.
func (s Style) Yellow(text string) string { return s.paint("33", text) }

// Red marks a failure.
func (s Style) Red(text string) string { return s.paint("31", text) }

// Bold marks a heading.
func (s Style) Bold(text string) string { return s.paint("1", text) }

// Dim marks detail.
func (s Style) Dim(text string) string { return s.paint("2", text) }

// Wrap breaks text to the width, and indents every line.
func (s Style) Wrap(text string, indent int) string {
	margin := strings.Repeat(" ", indent)
	return margin + strings.ReplaceAll(ansi.Wrap(text, max(s.Width-indent, 10), ""), "\n", "\n"+margin)
}

// Bar returns a bar of so many cells, filled to a fraction.
func Bar(fraction float64, cells int) string {
	filled := min(max(int(math.Round(fraction*float64(cells))), 0), cells)
	return strings.Repeat("█", filled) + strings.Repeat("░", cells-filled)
}

// Pad cuts or pads text to exactly so many columns.
func Pad(text string, columns int) string {
	text = Cut(text, columns)
	return text + strings.Repeat(" ", max(columns-ansi.StringWidth(text), 0))
}

// Cut shortens text that is wider than so many columns.
func Cut(text string, columns int) string { return ansi.Truncate(text, columns, "…") }

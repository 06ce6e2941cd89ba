package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"sayso/internal/measure"
	"sayso/internal/render"
)

// grid is a table of figures: aligned for a terminal, tab-separated for a pipe. Its cells must be safe to print.
type grid struct {
	header []string
	rows   [][]string
	text   []int // the columns that hold words; they stand left, and give way on a narrow terminal
}

func (g *grid) add(cells ...string) { g.rows = append(g.rows, cells) }

func (g *grid) draw(style render.Style) string {
	rows := g.rows
	if g.header != nil {
		rows = append([][]string{g.header}, rows...)
	}
	widths := g.widths(rows, style.Width)
	lines := make([]string, len(rows))
	for r, row := range rows {
		if !style.Terminal {
			lines[r] = strings.Join(row, "\t")
			continue
		}
		cells := make([]string, len(row))
		for c, cell := range row {
			if cells[c] = render.Pad(cell, widths[c]); !slices.Contains(g.text, c) {
				cells[c] = strings.Repeat(" ", widths[c]-ansi.StringWidth(cell)) + cell
			}
		}
		if lines[r] = strings.TrimRight(strings.Join(cells, "  "), " "); r == 0 && g.header != nil {
			lines[r] = style.Dim(lines[r])
		}
	}
	return strings.Join(lines, "\n")
}

func (g *grid) widths(rows [][]string, limit int) []int {
	const narrowest = 12
	var widths []int
	total := -2
	for _, row := range rows {
		for c, cell := range row {
			if c == len(widths) {
				widths, total = append(widths, 0), total+2
			}
			// No column can be wider than the terminal, which also bounds the loop below.
			width := max(widths[c], min(ansi.StringWidth(cell), max(limit, 40)))
			widths[c], total = width, total+width-widths[c]
		}
	}
	for ; total > limit && len(g.text) > 0 && len(widths) > 0; total-- {
		widest := slices.MaxFunc(g.text, func(a, b int) int { return widths[a] - widths[b] })
		if widths[widest] <= narrowest {
			break
		}
		widths[widest]--
	}
	return widths
}

// printSections prints the sections that are not empty, with a blank line between them.
func (a *app) printSections(sections ...string) error {
	return a.printf("%s\n", strings.Join(slices.DeleteFunc(sections, func(s string) bool { return s == "" }), "\n\n"))
}

// sentence fits prose to a terminal, and leaves it on one line for a pipe.
func (a *app) sentence(format string, args ...any) string {
	return fitted(a.out, fmt.Sprintf(format, args...))
}

func fitted(style render.Style, text string) string {
	if !style.Terminal {
		return text
	}
	return style.Wrap(text, 0)
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func decimals(value float64) string { return fmt.Sprintf("%.3f", value) }

// accuracyCell is a dash where there is nothing to be accurate about.
func accuracyCell(accuracy measure.Accuracy) string {
	if accuracy.Count == 0 {
		return "-"
	}
	return percent(accuracy.Value)
}

func intervalCell(accuracy measure.Accuracy) string {
	if accuracy.Count == 0 {
		return "-"
	}
	return fmt.Sprintf("%.0f-%.0f%%", 100*accuracy.Low, 100*accuracy.High)
}

func withInterval(accuracy measure.Accuracy) string {
	return fmt.Sprintf("%s (95%% interval %s to %s)", percent(accuracy.Value), percent(accuracy.Low), percent(accuracy.High))
}

func floorAdvice(floor *measure.Floor) string {
	return fmt.Sprintf("--gate %.2f automates %s of the rows, with accuracy %s", floor.Floor, percent(floor.Share), withInterval(floor.Accuracy))
}

// reliabilityPlot draws how often the answers in each bin were right, against what they claimed.
func (a *app) reliabilityPlot(bins []measure.Bin) string {
	const cells = 20
	plot := grid{header: []string{"probability", "answers", "stated", "right"}}
	if a.out.Terminal {
		plot.header, plot.text = append(plot.header, "█ right, ┃ stated"), []int{4}
	}
	for _, bin := range bins {
		row := []string{fmt.Sprintf("%.0f-%.0f%%", 100*bin.From, 100*bin.To), fmt.Sprint(bin.Count), percent(bin.Stated), percent(bin.Observed)}
		if a.out.Terminal {
			bar, mark := []rune(render.Bar(bin.Observed, cells)), min(max(int(math.Round(bin.Stated*cells)), 0), cells)
			tint := a.out.Green
			if seen := measure.NewAccuracy(int(math.Round(bin.Observed*float64(bin.Count))), bin.Count); bin.Stated > seen.High+0.02 || bin.Stated < seen.Low-0.02 {
				tint = a.out.Yellow // further apart than chance explains
			}
			row = append(row, tint(string(bar[:mark]))+"┃"+tint(string(bar[mark:])))
		}
		plot.add(row...)
	}
	return plot.draw(a.out)
}

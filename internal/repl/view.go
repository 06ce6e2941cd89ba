package repl

import (
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"sayso/internal/render"
)

const (
	prompt    = "› "
	boxMargin = 2 // the left edge and a space
	boxEdges  = 2 // the rows above and below
)

// View draws a box that is open on the right. Most terminals rewrap their lines when they narrow,
// and a full-width edge above the cursor would then leave pieces of itself in the scrollback.
func (s *screen) View() tea.View {
	var (
		rows []string
		x, y int
	)
	switch {
	case s.leaving, s.suspended:
		return tea.NewView("")
	case s.confirming != nil:
		rows = s.confirmation()
		x = ansi.StringWidth(rows[0]) + 1
	default:
		rows, x, y = s.inputBox()
	}
	for i, row := range rows {
		rows[i] = render.Cut(row, s.session.style.Width)
	}
	view := tea.NewView(strings.Join(rows, "\n"))
	view.Cursor = tea.NewCursor(min(x, s.session.style.Width-1), y)
	return view
}

// maxFrameRows leaves room above the frame to print in.
func (s *screen) maxFrameRows() int { return min(max(s.height-2, boxEdges+1), 16) }

func (s *screen) box(title string, rows []string, status string) []string {
	dim := s.session.style.Dim
	boxed := []string{dim("╭─ ") + title}
	for _, row := range rows {
		boxed = append(boxed, dim("│ ")+row)
	}
	return append(boxed, dim("╰─ ")+status)
}

func (s *screen) inputBox() (rows []string, x, y int) {
	style, margin := s.session.style, boxMargin+ansi.StringWidth(prompt)
	rows, x, y = s.editor.layout(max(style.Width-margin-1, 2))
	for i := range rows {
		rows[i] = "  " + rows[i]
	}
	rows[0] = prompt + rows[0][2:]
	room := s.maxFrameRows() - boxEdges
	top := max(y+1-room, 0)
	rows = s.box(style.Dim(render.Line(s.session.info.Name)), rows[top:min(top+room, len(rows))], s.stateLine())
	below := s.suggestions()
	if activity := s.activity(); activity != "" {
		below = append([]string{"   " + activity}, below...)
	}
	if room = s.maxFrameRows() - len(rows); len(below) > room && room > 0 {
		below[room-1] = style.Dim(fmt.Sprintf("  and %d more", len(below)-room+1))
	}
	return append(rows, below[:min(len(below), room)]...), x + margin, y - top + 1
}

// stateLine names the state, and spends any room that is left on a hint.
func (s *screen) stateLine() string {
	style, st := s.session.style, s.session.state
	room := style.Width - boxMargin - 1
	line, hint := "no state", " · /load, /run or paste some"
	if st.text != "" {
		size := " · " + st.size()
		line, hint = render.Cut(render.Line(st.name), max(room-ansi.StringWidth(size), 8))+size, " · tab completes"
	}
	if ansi.StringWidth(line+hint) > room {
		return line
	}
	return line + style.Dim(hint)
}

func (s *screen) activity() string {
	style := s.session.style
	done, total := s.download.done.Load(), s.download.total.Load()
	switch {
	case s.interrupted:
		return style.Yellow("ctrl-c again to exit")
	case done < total && (s.warming || s.job != nil):
		return style.Dim(fmt.Sprintf("downloading the model: %d of %d MB", done/1e6, total/1e6))
	case s.job == nil:
		return ""
	}
	elapsed, spinner := time.Since(s.job.started), []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	line := fmt.Sprintf("%c %s %d s · ctrl-c cancels", spinner[int(elapsed/tickEvery)%len(spinner)], s.job.doing, int(elapsed.Seconds()))
	if len(s.waiting) > 0 {
		line += fmt.Sprintf(" · %d waiting", len(s.waiting))
	}
	return style.Dim(line)
}

func (s *screen) suggestions() []string {
	var rows []string
	if typingCommand(s.editor.text) {
		for _, c := range commandsStarting(s.editor.text) {
			rows = append(rows, c.row(s.session.style))
		}
	}
	for _, name := range s.completions {
		rows = append(rows, "  "+name)
	}
	return rows
}

func (s *screen) confirmation() []string {
	inner := s.session.style
	inner.Width -= boxMargin
	choices := s.confirming.choices(inner)
	command := strings.Split(inner.Wrap(printable(s.confirming.line), 2), "\n")
	if len(command) > s.maxFrameRows()-boxEdges-len(choices) {
		command = []string{inner.Dim("  (the long one above)")}
	}
	keys := inner.Dim("press a number, or enter for yes")
	if s.strayKeys {
		keys = inner.Yellow("press 1 for yes or 3 for no")
	}
	return s.box(inner.Bold("Run a shell command?"), append(command, choices...), keys)
}

// download is the progress of a model's files, which another goroutine reports.
type download struct{ done, total atomic.Int64 }

func (d *download) report(_ string, done, total int64) {
	d.total.Store(total)
	d.done.Store(done)
}

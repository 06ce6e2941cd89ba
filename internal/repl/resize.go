package repl

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// settled is how long after one resize the frame is sure to have been drawn again.
const settled = 250 * time.Millisecond

// resize takes the new size. A terminal that rewraps a long typed line pushes the cursor
// further from the top of the frame than Bubble Tea believes, so the cursor is moved back.
// In any doubt it is left alone: a stray row of the box is better than a lost row of an answer.
func (s *screen) resize(width, height int) {
	if width > 0 && width < s.session.style.Width && time.Since(s.resized) > settled && rewraps() {
		if view := s.View(); view.Cursor != nil {
			extra := max(view.Cursor.X-1, 0) / width
			for _, row := range strings.Split(view.Content, "\n")[:view.Cursor.Y] {
				extra += max(ansi.StringWidth(row)-1, 0) / width
			}
			fmt.Fprint(s.session.options.Out, strings.Repeat(ansi.CursorUp(1), extra))
		}
	}
	s.session.style.Width, s.height, s.resized = width, height, time.Now()
}

// rewraps reports whether the terminal is known to rewrap its lines. xterm cuts them.
func rewraps() bool {
	return slices.ContainsFunc([]string{"TMUX", "VTE_VERSION", "WT_SESSION", "KITTY_WINDOW_ID", "ITERM_SESSION_ID"}, func(variable string) bool {
		return os.Getenv(variable) != ""
	})
}

package repl

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"sayso"
)

const tickEvery = 100 * time.Millisecond

// screen is the Bubble Tea model.
type screen struct {
	ctx      context.Context
	send     func(tea.Msg)
	session  *session
	history  *history
	working  sync.WaitGroup
	download download
	height   int
	resized  time.Time

	editor      editor
	completions []string
	interrupted bool // ctrl-c was pressed on an empty line, and nothing since

	waiting    []input       // entered, but not started yet
	confirming *shellCommand // on screen in place of the input box
	strayKeys  bool          // words were typed at the confirmation, so enter may not mean yes
	job        *job
	warming    bool
	ticking    bool

	unprinted []string // lines for the scrollback
	printing  bool
	leaving   bool
	suspended bool
}

// input is a line, or a paste that is to become the state.
type input struct {
	text    string
	isPaste bool
}

// job is the work in flight.
type job struct {
	doing   string
	started time.Time
	cancel  func()
}

// Messages to the screen.
type (
	warning  string
	finished struct{ outcome outcome }
	warmed   struct {
		client *sayso.Client
		err    error
	}
	printed struct{}
	tick    struct{}
)

func (s *screen) Init() tea.Cmd {
	s.print(s.session.greeting())
	s.warming = true
	client := s.session.client
	s.working.Go(func() { s.send(warmed{client, client.Warm(s.ctx)}) })
	return nil
}

func (s *screen) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		s.resize(message.Width, message.Height)
	case tea.ResumeMsg:
		s.suspended = false
	case tea.KeyPressMsg:
		cmd = s.press(message)
	case tea.PasteMsg:
		s.paste(message.Content)
	case warning:
		s.print(s.session.warning(string(message)))
	case warmed:
		// A question in flight is about to report the same failure.
		if s.warming = false; message.err != nil && s.job == nil && message.client == s.session.client {
			s.print(s.session.warning(message.err.Error()))
		}
	case finished:
		s.job = nil
		s.print(message.outcome())
	case printed:
		s.printing = false
	case tick:
		s.ticking = false
	}
	s.startWaiting()
	return s, tea.Batch(cmd, s.flush(), s.animate())
}

// startWaiting takes up the input that was typed ahead, in order.
func (s *screen) startWaiting() {
	for len(s.waiting) > 0 && s.job == nil && s.confirming == nil && !s.leaving {
		next := s.waiting[0]
		s.waiting = s.waiting[1:]
		if next.isPaste {
			s.take(s.session.paste(next.text))
			continue
		}
		s.print("\n" + s.session.style.Bold(hang(s.session.style, prompt, printable(next.text))))
		s.take(s.session.enter(next.text))
	}
}

func (s *screen) take(next step) {
	s.print(next.text)
	s.confirming, s.strayKeys, s.leaving = next.confirm, false, next.exit
	if next.work == nil {
		return
	}
	ctx, cancel := context.WithCancel(s.ctx)
	s.job = &job{doing: next.doing, started: time.Now(), cancel: cancel}
	s.working.Go(func() {
		defer cancel()
		s.send(finished{next.work(ctx)})
	})
}

func (s *screen) print(text string) {
	if text != "" {
		s.unprinted = append(s.unprinted, strings.Split(ansi.Hardwrap(text, s.session.style.Width, true), "\n")...)
	}
}

// flush prints one batch at a time, since commands run in any order. A batch must
// fit above the frame, or Bubble Tea scrolls the frame itself into the scrollback.
func (s *screen) flush() tea.Cmd {
	switch {
	case s.printing || s.height == 0:
		return nil
	case len(s.unprinted) > 0:
		n := min(len(s.unprinted), max(s.height-s.maxFrameRows()-1, 1))
		batch := cmp.Or(strings.Join(s.unprinted[:n], "\n"), " ") // an empty one would be dropped
		s.unprinted, s.printing = s.unprinted[n:], true
		return tea.Sequence(tea.Println(batch), func() tea.Msg { return printed{} })
	case s.leaving:
		return tea.Quit
	}
	return nil
}

func (s *screen) animate() tea.Cmd {
	if s.ticking || s.job == nil && !s.warming {
		return nil
	}
	s.ticking = true
	return tea.Tick(tickEvery, func(time.Time) tea.Msg { return tick{} })
}

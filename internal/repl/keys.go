package repl

import (
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
)

// maxPastedLine is the length past which one pasted line is text to judge, and no part of a question.
const maxPastedLine = 1000

func (s *screen) press(key tea.KeyPressMsg) tea.Cmd {
	name, again := key.String(), s.interrupted
	s.interrupted, s.completions = false, nil
	switch {
	case s.leaving:
	case name == "ctrl+z" && runtime.GOOS != "windows":
		s.suspended = true
		return tea.Suspend
	case s.confirming != nil:
		s.confirm(name, key.Text)
	case (name == "ctrl+c" || name == "esc") && s.job != nil:
		s.job.cancel()
		s.job.doing, s.waiting = "cancelling", nil
	case name == "ctrl+c" && s.editor.text != "":
		s.editor.load(entry{})
		s.history.back = 0
	case name == "ctrl+c":
		s.interrupted, s.leaving = true, again
	case name == "ctrl+d" && s.editor.text == "":
		s.waiting = append(s.waiting, input{text: "/exit"})
	case name == "enter" || name == "ctrl+j" || name == "ctrl+m":
		s.submit()
	case name == "tab":
		s.completions = complete(&s.editor)
	case name == "up" || name == "ctrl+p":
		s.editor.load(s.history.move(1, s.editor.entry))
	case name == "down" || name == "ctrl+n":
		s.editor.load(s.history.move(-1, s.editor.entry))
	case !s.editor.edit(name):
		s.editor.insert(printable(key.Text))
	}
	return nil
}

func (s *screen) confirm(name, text string) {
	switch name {
	case "enter", "ctrl+j", "ctrl+m":
		if !s.strayKeys {
			text = "1"
		}
	case "ctrl+c", "ctrl+d", "esc":
		text, s.waiting = "3", nil
	}
	if next, offered := s.session.decide(*s.confirming, text); offered {
		s.take(next)
	} else if strings.ContainsFunc(text, unicode.IsLetter) {
		s.strayKeys = true // whoever types "no" and enter must not get a yes
	}
}

func (s *screen) submit() {
	if text, continued := continueLine(s.editor.text); continued {
		s.editor.load(entry{text, s.editor.pasted})
		return
	}
	line := entry{strings.TrimSpace(s.editor.text), s.editor.pasted}
	if s.editor.load(entry{}); line.text != "" {
		s.history.add(line)
		s.waiting = append(s.waiting, input{text: line.text})
	}
}

// continueLine turns a backslash at the end into a line break. A shell command keeps both, and so stays one command.
func continueLine(text string) (string, bool) {
	rest, continued := strings.CutSuffix(text, `\`)
	if !continued {
		return text, false
	}
	if name, _ := splitCommand(strings.TrimSpace(text)); name == "/run" {
		rest = text
	}
	return rest + "\n", true
}

func (s *screen) paste(text string) {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	s.interrupted, s.completions = false, nil
	if line := strings.Trim(text, "\n"); !strings.Contains(line, "\n") && utf8.RuneCountInString(line) <= maxPastedLine {
		s.editor.insert(printable(line))
		s.editor.pasted = s.editor.text != ""
		return
	}
	if strings.TrimSpace(s.editor.text) == "/set" {
		s.editor.load(entry{})
	}
	s.waiting = append(s.waiting, input{text: text, isPaste: true})
}

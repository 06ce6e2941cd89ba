package repl

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// editor is the text being typed. The Bubbles inputs would do this, but they link a clipboard
// package that searches PATH five times at every start of the binary, the hook's included.
type editor struct {
	entry
	cursor int // in bytes
}

func (e *editor) load(line entry) { e.entry, e.cursor = line, len(line.text) }

func (e *editor) insert(text string) { e.replace(e.cursor, e.cursor, text) }

func (e *editor) replace(from, to int, text string) {
	e.text, e.cursor = e.text[:from]+text+e.text[to:], from+len(text)
	e.pasted = e.pasted && e.text != ""
}

// edit applies one of the usual editing keys, and reports whether key was one.
func (e *editor) edit(key string) bool {
	switch key {
	case "left", "ctrl+b":
		e.cursor = e.previous()
	case "right", "ctrl+f":
		e.cursor = e.next()
	case "alt+left", "ctrl+left", "alt+b":
		e.cursor = e.wordStart()
	case "alt+right", "ctrl+right", "alt+f":
		e.cursor = e.wordEnd()
	case "home", "ctrl+a":
		e.cursor = 0
	case "end", "ctrl+e":
		e.cursor = len(e.text)
	case "backspace", "shift+backspace", "ctrl+h":
		e.replace(e.previous(), e.cursor, "")
	case "delete", "ctrl+d":
		e.replace(e.cursor, e.next(), "")
	case "ctrl+w", "alt+backspace", "ctrl+backspace":
		e.replace(e.wordStart(), e.cursor, "")
	case "alt+d":
		e.replace(e.cursor, e.wordEnd(), "")
	case "ctrl+u":
		e.replace(0, e.cursor, "")
	case "ctrl+k":
		e.replace(e.cursor, len(e.text), "")
	case "alt+enter", "shift+enter":
		e.insert("\n")
	default:
		return false
	}
	return true
}

func (e *editor) next() int {
	cluster, _ := ansi.FirstGraphemeCluster(e.text[e.cursor:], ansi.GraphemeWidth)
	return e.cursor + len(cluster)
}

func (e *editor) previous() int {
	for at := 0; ; {
		cluster, _ := ansi.FirstGraphemeCluster(e.text[at:], ansi.GraphemeWidth)
		if at+len(cluster) >= e.cursor {
			return at
		}
		at += len(cluster)
	}
}

func isWordRune(r rune) bool { return !unicode.IsSpace(r) }

func (e *editor) wordStart() int {
	return len(strings.TrimRightFunc(strings.TrimRightFunc(e.text[:e.cursor], unicode.IsSpace), isWordRune))
}

func (e *editor) wordEnd() int {
	return len(e.text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(e.text[e.cursor:], unicode.IsSpace), isWordRune))
}

// layout breaks the text into rows of at most so many columns, and says where the cursor is.
func (e *editor) layout(columns int) (rows []string, x, y int) {
	start, used := 0, 0
	for at := 0; ; {
		cluster, width := ansi.FirstGraphemeCluster(e.text[at:], ansi.GraphemeWidth)
		if used+width > columns && used > 0 {
			rows, start, used = append(rows, e.text[start:at]), at, 0
		}
		if at <= e.cursor {
			x, y = used, len(rows)
		}
		switch cluster {
		case "":
			return append(rows, e.text[start:]), x, y
		case "\n":
			rows, start, used = append(rows, e.text[start:at]), at+1, 0
		default:
			used += width
		}
		at += len(cluster)
	}
}

package repl

import (
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"sayso/internal/config"
)

// special is what a shell would take for syntax in a path.
const special = " \"'`$&|;<>()[]{}*?#!\\"

// complete extends the word before the cursor as far as its candidates agree, and returns them if several remain.
func complete(e *editor) []string {
	before := e.text[:e.cursor]
	name, _ := splitCommand(before)
	start := wordStart(before)
	if name == "/load" && start > 0 {
		start = len(before) - len(strings.TrimLeft(before[strings.IndexAny(before, " \n"):], " \n"))
	}
	switch word := before[start:]; {
	case typingCommand(before):
		var names []string
		for _, c := range commandsStarting(before) {
			names = append(names, c.name)
		}
		extend(e, 0, "", names)
		return nil // the list under the box shows them already
	case name == "/model":
		var names []string
		for _, candidate := range append(config.Providers(), "base", "large") {
			if strings.HasPrefix(candidate, word) {
				names = append(names, candidate)
			}
		}
		return extend(e, start, "", names)
	case name == "" && strings.HasPrefix(word, "@"), start == 0 && strings.HasPrefix(word, "!"):
		return completePath(e, start+1)
	case name == "/load" || name == "/run":
		return completePath(e, start)
	}
	return nil
}

func typingCommand(text string) bool {
	return strings.LastIndexByte(text, '/') == 0 && !strings.ContainsAny(text, " \n")
}

// wordStart returns where the last word begins. An escaped space is part of it.
func wordStart(text string) int {
	return strings.LastIndexAny(strings.ReplaceAll(text, `\ `, "__"), " \n") + 1
}

func completePath(e *editor, start int) []string {
	dir, prefix := filepath.Split(unescape(e.text[start:e.cursor]))
	entries, _ := os.ReadDir(filepath.Clean(expandHome(dir))) // a folder that cannot be read has nothing to offer
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, prefix) || prefix == "" && name[0] == '.' || printable(name) != name || strings.Contains(name, "\n") {
			continue
		}
		if info, err := os.Stat(filepath.Join(expandHome(dir), name)); err == nil && info.IsDir() {
			name += "/"
		}
		names = append(names, name)
	}
	return extend(e, start, dir, names)
}

func extend(e *editor, start int, dir string, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	shared := names[0]
	for _, name := range names {
		for !strings.HasPrefix(name, shared) || !utf8.ValidString(shared) {
			shared = shared[:len(shared)-1]
		}
	}
	e.replace(start, e.cursor, escape(dir+shared))
	if len(names) > 1 {
		return names
	}
	if !strings.HasSuffix(shared, "/") {
		e.insert(" ")
	}
	return nil
}

// escapes reports whether a backslash protects r. On Windows it separates folders, so only a space is escaped.
func escapes(r rune) bool {
	return r == ' ' || filepath.Separator == '/' && strings.ContainsRune(special, r)
}

func escape(path string) string {
	var escaped strings.Builder
	for _, r := range path {
		if escapes(r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

func unescape(path string) string {
	var plain strings.Builder
	for i := 0; i < len(path); i++ {
		if path[i] == '\\' && i+1 < len(path) && escapes(rune(path[i+1])) {
			i++
		}
		plain.WriteByte(path[i])
	}
	return plain.String()
}

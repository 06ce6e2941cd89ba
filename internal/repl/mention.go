package repl

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// mentions matches a quotation, to pass over it, or the space before an @ and the path after it.
var mentions = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"[^"]*"|` + "`[^`]*`" + `|(^|\s)@("[^"]+"|(?:\\ |\S)+)`)
})

// mention is an @FILE in a line.
type mention struct {
	start, end int
	file       state
}

// pullFiles reads the files that a line mentions, and returns the question without their marks.
func pullFiles(line string) (question string, pulled state, err error) {
	var found []mention
	for _, match := range mentions().FindAllStringSubmatchIndex(line, -1) {
		if match[4] < 0 {
			continue
		}
		path := withoutPunctuation(line[match[4]:match[5]])
		file, err := readFile(pathIn(path))
		if _, missing := errors.AsType[missingFile](err); missing {
			err = fmt.Errorf("%w, and a word in double quotes is not read as one", err)
		}
		if err != nil {
			return "", state{}, err
		}
		found = append(found, mention{match[4] - 1, match[4] + len(path), file})
	}
	for _, m := range slices.Backward(found) {
		line = line[:m.start] + standIn(line[:m.start], line[m.end:], m.file.name, len(found) > 1) + line[m.end:]
	}
	if strings.TrimSpace(line) == "" {
		return "", state{}, errors.New("the line has a file and no question; add one, or keep the file with /load")
	}
	return line, together(found), nil
}

// withoutPunctuation drops what ends the sentence rather than the path.
func withoutPunctuation(path string) string {
	if _, err := os.Stat(expandHome(pathIn(path))); err == nil {
		return path
	}
	return path[:max(len(strings.TrimRight(path, "?.,;:!)")), 1)]
}

// standIn returns the word that takes a mention's place: none where it stands outside the sentence.
func standIn(before, after, name string, several bool) string {
	words := slices.DeleteFunc(strings.Fields(strings.ToLower(before)), func(word string) bool { return word[0] == '@' })
	last := strings.Trim(after, " ?.!") == ""
	if len(words) == 0 {
		return ""
	}
	previous := words[len(words)-1]
	needed := slices.Contains(strings.Fields("in of about to from with for on by is does or and vs"), previous)
	whole := strings.Contains(before, "?") || slices.Contains(words, "this") || slices.Contains(words, "it")
	switch {
	case strings.HasSuffix(previous, "?") && (last || !several), last && whole && !needed:
		return ""
	case several:
		return name
	default:
		return "this"
	}
}

func together(found []mention) state {
	if len(found) == 1 {
		return found[0].file
	}
	var (
		all          state
		texts, names []string
	)
	for _, m := range found {
		texts, names = append(texts, m.file.name+":\n"+m.file.text), append(names, m.file.name)
		all.files = append(all.files, m.file.files...)
	}
	all.text, all.name, all.source = strings.Join(texts, "\n\n"), strings.Join(names, ", "), strings.Join(all.files, ", ")
	return all
}

package folder

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

func readPatterns(files fs.FS, name string, domain []string) []gitignore.Pattern {
	text, _ := Read(files, name) // most folders have none
	var patterns []gitignore.Pattern
	for line := range strings.SplitSeq(text, "\n") {
		if strings.TrimSpace(line) == "" || strings.HasPrefix(line, "#") {
			continue
		}
		// To git "dir/**" is what dir holds. The library takes it for dir too, and a later "!dir/keep" could then bring nothing back.
		if strings.HasSuffix(line, "/**") {
			line += "/*"
		}
		patterns = append(patterns, gitignore.ParsePattern(strings.ReplaceAll(line, "[!", "[^"), domain))
	}
	return patterns
}

// inherited returns the patterns that a repository's upper folders set for the folder at
// root, and the way down to it. A folder that is itself ignored was asked for on purpose, and inherits none.
func inherited(root string) (patterns []gitignore.Pattern, way []string) {
	top, err := filepath.Abs(root)
	if root == "" || err != nil {
		return nil, nil
	}
	for ; ; top, way = filepath.Dir(top), append([]string{filepath.Base(top)}, way...) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			break
		}
		if top == filepath.Dir(top) {
			return nil, nil
		}
	}
	files := os.DirFS(top)
	patterns = readPatterns(files, ".git/info/exclude", nil)
	for i := range way {
		patterns = append(patterns, readPatterns(files, path.Join(path.Join(way[:i]...), ".gitignore"), way[:i])...)
	}
	if len(way) > 0 && gitignore.NewMatcher(patterns).Match(way, true) {
		return nil, nil
	}
	return patterns, way
}

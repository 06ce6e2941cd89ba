// Package folder lists and reads the text files that a tool may look at.
package folder

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"sayso/internal/redact"
	"sayso/internal/statetext"
)

// MaxFileBytes is the most of one file that is read.
const MaxFileBytes = 1 << 20

// List returns the paths of a folder's files in order. It leaves out what .gitignore files
// name, .git itself, symbolic links, files that exist to hold secrets, and subfolders that cannot be read.
func List(ctx context.Context, files fs.FS) ([]string, error) {
	var paths []string
	var visit func(dir []string, ignored []gitignore.Pattern) error
	visit = func(dir []string, ignored []gitignore.Pattern) error {
		entries, err := fs.ReadDir(files, path.Join(".", path.Join(dir...)))
		if err != nil && len(dir) == 0 {
			return err
		}
		ignored = append(slices.Clip(ignored), readPatterns(files, dir, ".gitignore")...)
		matcher := gitignore.NewMatcher(ignored)
		for _, entry := range entries {
			parts := append(slices.Clip(dir), entry.Name())
			switch name := path.Join(parts...); {
			case entry.Name() == ".git", redact.SecretFile(name), matcher.Match(parts, entry.IsDir()):
			case entry.IsDir():
				if err := visit(parts, ignored); err != nil {
					return err
				}
			case entry.Type().IsRegular():
				paths = append(paths, name)
			}
		}
		return context.Cause(ctx)
	}
	err := visit(nil, readPatterns(files, nil, ".git/info/exclude"))
	return paths, err
}

func readPatterns(files fs.FS, dir []string, name string) []gitignore.Pattern {
	text, _ := Read(files, path.Join(path.Join(dir...), name)) // most folders have none
	var patterns []gitignore.Pattern
	for line := range strings.SplitSeq(text, "\n") {
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, gitignore.ParsePattern(line, dir))
		}
	}
	return patterns
}

// Read returns the text of a file, up to MaxFileBytes of it. A binary file is an error.
func Read(files fs.FS, name string) (string, error) {
	info, err := fs.Stat(files, name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() { // opening a pipe would wait for ever
		return "", errors.New(name + " is not a regular file")
	}
	file, err := files.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, min(info.Size(), MaxFileBytes)+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, MaxFileBytes)); err != nil {
		return "", err
	}
	return statetext.Decode(data.Bytes())
}

// IsNote reports whether a path names a Markdown or plain-text file.
func IsNote(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".txt"}, strings.ToLower(path.Ext(name)))
}

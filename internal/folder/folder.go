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

// maxFileBytes is the most of one file that is read.
const maxFileBytes = 1 << 20

// List returns the paths of a folder's files in order. It leaves out what .gitignore files
// name, .git itself, symbolic links, files that exist to hold secrets, and subfolders that cannot be read.
func List(ctx context.Context, files fs.FS) ([]string, error) { return ListAt(ctx, files, "") }

// ListAt is List for a folder that is at root on disk, where .gitignore files above it count too.
func ListAt(ctx context.Context, files fs.FS, root string) ([]string, error) {
	ignored, way := inherited(root)
	var paths []string
	var visit func(parts []string, ignored []gitignore.Pattern) error
	visit = func(parts []string, ignored []gitignore.Pattern) error {
		dir := path.Join(".", path.Join(parts[len(way):]...))
		entries, err := fs.ReadDir(files, dir)
		if err != nil && dir == "." {
			return err
		}
		ignored = append(slices.Clip(ignored), readPatterns(files, path.Join(dir, ".gitignore"), parts)...)
		matcher := gitignore.NewMatcher(ignored)
		for _, entry := range entries {
			below := append(slices.Clip(parts), entry.Name())
			switch name := path.Join(dir, entry.Name()); {
			case entry.Name() == ".git", redact.SecretFile(name), matcher.Match(below, entry.IsDir()):
			case entry.IsDir():
				if err := visit(below, ignored); err != nil {
					return err
				}
			case entry.Type().IsRegular():
				paths = append(paths, name)
			}
		}
		return context.Cause(ctx)
	}
	err := visit(way, append(ignored, readPatterns(files, ".git/info/exclude", way)...))
	return paths, err
}

// Read returns the text of a file, up to maxFileBytes of it. A binary file is an error.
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
	data := bytes.NewBuffer(make([]byte, 0, min(info.Size(), maxFileBytes)+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, maxFileBytes)); err != nil {
		return "", err
	}
	text, err := statetext.Decode(data.Bytes())
	if info.Size() > maxFileBytes { // the last word may be half of a secret
		text = text[:strings.LastIndexAny(text, " \t\n,;")+1]
	}
	return text, err
}

// IsNote reports whether a path names a Markdown or plain-text file.
func IsNote(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".txt"}, strings.ToLower(path.Ext(name)))
}

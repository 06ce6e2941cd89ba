package collide

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"sayso"
	"sayso/internal/chunk"
	"sayso/internal/folder"
)

// A pair is judged on how its notes begin, which keeps thousands of pairs affordable.
const excerptBytes, redactedBytes = 600, 8000

// Note is one side of a pair.
type Note struct {
	Path    string `json:"path"`
	Excerpt string `json:"excerpt"`
}

func readNotes(ctx context.Context, client *sayso.Client, input Input) ([]Note, error) {
	paths, err := folder.List(ctx, input.Files)
	if err != nil {
		return nil, err
	}
	var notes []Note
	for _, path := range paths {
		if !folder.IsNote(path) || client.MaySend(filepath.Join(input.Root, path)) != nil {
			continue
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		text, _ := folder.Read(input.Files, path) // a binary or unreadable file is no note
		if rest, hasFrontMatter := strings.CutPrefix(text, "---\n"); hasFrontMatter {
			if _, body, closed := strings.Cut(rest, "\n---\n"); closed {
				text = body
			}
		}
		// Redaction comes before the cut, since half of a secret cannot be recognised.
		opening := client.Redact(chunk.Head(strings.TrimLeft(text, "# \t\r\n"), redactedBytes))
		if pieces := chunk.Split(strings.Join(strings.Fields(opening), " "), excerptBytes); len(pieces) > 0 {
			notes = append(notes, Note{path, strings.Clone(strings.TrimSpace(pieces[0]))})
		}
	}
	if len(notes) < 2 {
		return nil, errors.New("the folder has fewer than two .md or .txt notes that may be read; point to your notes")
	}
	return notes, nil
}

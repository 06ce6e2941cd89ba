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
const excerptBytes = 600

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
		text, _ := folder.Read(input.Files, path) // a binary or unreadable file is no note
		if rest, hasFrontMatter := strings.CutPrefix(text, "---\n"); hasFrontMatter {
			if _, body, closed := strings.Cut(rest, "\n---\n"); closed {
				text = body
			}
		}
		// Ending at a line or a word keeps redaction from meeting half of a secret.
		if pieces := chunk.Split(chunk.Head(strings.TrimLeft(text, "# \n"), 2*excerptBytes), excerptBytes); len(pieces) > 0 {
			notes = append(notes, Note{path, strings.Join(strings.Fields(pieces[0]), " ")})
		}
	}
	if len(notes) < 2 {
		return nil, errors.New("the folder has fewer than two .md or .txt notes that may be read; point to your notes")
	}
	return notes, nil
}

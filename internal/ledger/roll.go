package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// segmentsPerBound is how many segments the size bound is cut into.
const segmentsPerBound = 8

// segments returns the paths of the rolled files, oldest first. Each is named
// for its last record, padded so that names sort in order.
func (c chain) segments() ([]string, error) {
	entries, err := os.ReadDir(c.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	pattern := c.name + "-" + strings.Repeat("[0-9]", 12) + ".jsonl"
	var paths []string
	for _, entry := range entries {
		if matched, _ := filepath.Match(pattern, entry.Name()); matched {
			paths = append(paths, filepath.Join(c.dir, entry.Name()))
		}
	}
	return paths, err
}

func (a *appender) full(bodyLength int) bool {
	return a.maxBytes > 0 && a.size > 0 && a.size+int64(bodyLength+sealLength) > a.maxBytes/segmentsPerBound
}

// roll turns the active file into a segment and starts a new one.
func (a *appender) roll() error {
	if err := errors.Join(a.flush(), a.file.Close()); err != nil {
		a.file = nil
		return err
	}
	// Windows refuses the rename while a reader has the file open; a later append tries again.
	segment := filepath.Join(a.dir, fmt.Sprintf("%s-%012d.jsonl", a.name, a.last.Seq))
	if os.Rename(a.activePath(), segment) != nil {
		a.maxBytes = 0
	}
	if err := a.open(); err != nil || a.maxBytes == 0 {
		return err
	}
	return a.dropOldest()
}

// dropOldest deletes segments until a full active file fits under the bound.
// The note goes in first, so that a crash never leaves a gap unexplained.
func (a *appender) dropOldest() error {
	segments, err := a.segments()
	if err != nil {
		return err
	}
	excess, room := len(segments), a.maxBytes-a.maxBytes/segmentsPerBound
	for ; excess > 0; excess-- {
		info, err := os.Stat(segments[excess-1])
		if err != nil {
			return err
		}
		if room -= info.Size(); room < 0 {
			break
		}
	}
	if excess == 0 {
		return nil
	}
	through, err := lastLink(segments[excess-1])
	if err != nil {
		return err
	}
	a.add(fmt.Appendf(note(kindDropped), `,"through":{"seq":%d,"hash":%q},"max_bytes":%d`, through.Seq, through.Hash, a.maxBytes))
	if err := a.flush(); err != nil {
		return err
	}
	for _, segment := range segments[:excess] {
		if os.Remove(segment) != nil {
			break // in use on Windows; the next roll takes it
		}
	}
	return nil
}

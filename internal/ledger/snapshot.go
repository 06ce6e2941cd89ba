package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"
)

// snapshot is a chain as it stood at one moment. Its files stay readable while others append and roll.
type snapshot struct {
	parts   []part // oldest first
	head    link
	headErr error
}

type part struct {
	*os.File
	size int64
}

func (l *Ledger) snapshot(c chain) (*snapshot, error) {
	var s *snapshot
	take := func() (err error) {
		s, err = c.snapshot()
		return err
	}
	if _, err := os.Stat(c.dir); errors.Is(err, fs.ErrNotExist) {
		return &snapshot{headErr: err}, nil
	}
	// A ledger that cannot be locked, such as a read-only copy, can still be read.
	if l.locked(take) != nil {
		if err := take(); errors.Is(err, errNewer) {
			return nil, err
		} else if err != nil {
			return nil, fmt.Errorf("cannot read the ledger: %w; check SAYSO_HOME and its permissions", err)
		}
	}
	return s, nil
}

func (c chain) snapshot() (*snapshot, error) {
	s := &snapshot{}
	if s.head, s.headErr = c.readHead(); errors.Is(s.headErr, errNewer) {
		return nil, s.headErr
	}
	paths, err := c.segments()
	if err != nil {
		return nil, err
	}
	for _, path := range append(paths, c.activePath()) {
		if err := s.add(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			s.close()
			return nil, err
		}
	}
	return s, nil
}

// add opens one more file, leaving out a line that a killed process did not finish.
func (s *snapshot) add(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	end, err := readTail(file)
	s.parts = append(s.parts, part{file, end.size - end.fragment})
	return err
}

func (s *snapshot) close() {
	for _, part := range s.parts {
		part.Close()
	}
}

// newestFirst yields a chain's lines. A line is valid only until the next is asked for.
func (l *Ledger) newestFirst(c chain) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		s, err := l.snapshot(c)
		if err != nil {
			yield(nil, err)
			return
		}
		defer s.close()
		for _, part := range slices.Backward(s.parts) {
			for line, err := range backwards(part, part.size) {
				if !yield(line, err) || err != nil {
					return
				}
			}
		}
	}
}

// backwards yields the lines in the first size bytes, last first, each with its line break if it has one.
func backwards(file io.ReaderAt, size int64) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		const firstChunk, largestChunk = 4 << 10, 1 << 20
		var unread []byte
		for chunk := int64(firstChunk); size > 0; chunk = min(2*chunk, largestChunk) {
			// Reading at least what is held already keeps a very long line from costing its square.
			count := min(max(chunk, int64(len(unread))), size)
			size -= count
			buffer := make([]byte, count, count+int64(len(unread)))
			if _, err := file.ReadAt(buffer, size); err != nil {
				yield(nil, fmt.Errorf("cannot read the ledger: %w", err))
				return
			}
			for unread = append(buffer, unread...); len(unread) > 0; {
				start := bytes.LastIndexByte(unread[:len(unread)-1], '\n') + 1
				if start == 0 && size > 0 {
					break
				}
				if !yield(unread[start:], nil) {
					return
				}
				unread = unread[:start]
			}
		}
	}
}

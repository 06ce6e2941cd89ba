package ledger

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sayso/internal/config"
)

// chain is NAME.jsonl, the segments that it rolled into, and NAME.head, which
// holds its last link. Writing one needs the ledger's lock.
type chain struct {
	dir, name string
	maxBytes  int64 // 0 means that it never rolls
}

func (c chain) activePath() string { return filepath.Join(c.dir, c.name+".jsonl") }
func (c chain) headPath() string   { return filepath.Join(c.dir, c.name+".head") }

type head struct {
	Version int `json:"v"`
	link
}

var (
	errNewer   = errors.New("the ledger was written by a newer sayso; upgrade, or use another SAYSO_HOME")
	errBadHead = errors.New("not a head file")
)

func (c chain) readHead() (link, error) {
	data, err := os.ReadFile(c.headPath())
	if err != nil {
		return link{Hash: noHash}, err
	}
	var h head
	err = json.Unmarshal(data, &h)
	switch {
	case h.Version > version:
		return link{Hash: noHash}, errNewer
	case err != nil || h.Seq < 0 || !isHash(h.Hash):
		return link{Hash: noHash}, errBadHead
	}
	return h.link, nil
}

// writeHead overwrites the file with one small write, which a killed process cannot leave half done.
func (c chain) writeHead(last link) error {
	file, err := os.OpenFile(c.headPath(), os.O_WRONLY|os.O_CREATE, config.FileMode)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, `{"v":%d,"seq":%d,"hash":%q}`+"\n", version, last.Seq, last.Hash)
	return errors.Join(err, file.Close())
}

// appender adds lines to a chain. Lines reach the file before the head names
// them, so after a crash the file may be ahead of the head but never behind it.
type appender struct {
	chain
	file    *os.File
	size    int64 // of the file with pending added
	last    link
	pending []byte
}

// batch holds the bodies of the lines to append, end to end. Reusing one spares a bulk run most of its garbage.
type batch struct {
	bodies []byte
	ends   []int
	lines  []byte // room for the sealed lines
}

// end takes bodies with one more appended.
func (b *batch) end(bodies []byte) { b.bodies, b.ends = bodies, append(b.ends, len(bodies)) }

func (b *batch) reset() { b.bodies, b.ends = b.bodies[:0], b.ends[:0] }

func (c chain) append(b *batch) (err error) {
	a := &appender{chain: c, pending: slices.Grow(b.lines[:0], len(b.bodies)+len(b.ends)*sealLength)}
	defer func() {
		if b.lines = a.pending; a.file != nil {
			err = errors.Join(err, a.file.Close())
		}
	}()
	if err := a.open(); err != nil {
		return err
	}
	start := 0
	for _, end := range b.ends {
		if a.full(end - start) {
			if err := a.roll(); err != nil {
				return err
			}
		}
		a.add(b.bodies[start:end])
		start = end
	}
	return a.flush()
}

// open finds the link to continue from, and removes a line that a killed process left unfinished.
func (a *appender) open() error {
	headLink, headErr := a.readHead()
	if headErr != nil && !errors.Is(headErr, fs.ErrNotExist) && !errors.Is(headErr, errBadHead) {
		return headErr
	}
	var err error
	if a.file, err = os.OpenFile(a.activePath(), os.O_RDWR|os.O_CREATE, config.FileMode); err != nil {
		return err
	}
	end, err := readTail(a.file)
	if err != nil {
		return err
	}
	// Following the head where the file is behind it keeps a cut visible for good.
	a.last, a.size = headLink, end.size
	if end.last.Seq > headLink.Seq {
		a.last = end.last
	}
	switch {
	case end.fragment > 0 && end.last.Seq >= headLink.Seq:
		a.size -= end.fragment
		err = a.file.Truncate(a.size)
	case end.open:
		a.pending = append(a.pending, '\n')
		a.size++
	}
	if err == nil && headErr != nil {
		err = a.restoreHead()
	}
	return err
}

// restoreHead writes a head where there is none, as before the first record.
// After it, the loss is noted in the chain: deleting the head must not hide a cut.
func (a *appender) restoreHead() error {
	segments, err := a.segments()
	if err != nil {
		return err
	}
	if a.last.Seq == 0 && len(segments) > 0 {
		if a.last, err = lastLink(segments[len(segments)-1]); err != nil {
			return err
		}
	}
	if err := os.WriteFile(a.headPath(), nil, config.FileMode); err != nil {
		return err
	}
	if a.last.Seq > 0 {
		a.add(note(kindHeadLost))
	}
	return a.flush()
}

// note starts the body of a line about the chain itself.
func note(kind string) []byte {
	return fmt.Appendf(nil, `{"v":%d,"kind":%q,"time":%q`, version, kind, timestamp(time.Now()))
}

func (a *appender) add(body []byte) {
	before := len(a.pending)
	a.pending, a.last = seal(a.pending, body, a.last)
	a.size += int64(len(a.pending) - before)
}

func (a *appender) flush() error {
	if _, err := a.file.WriteAt(a.pending, a.size-int64(len(a.pending))); err != nil {
		return err
	}
	a.pending = a.pending[:0]
	return a.writeHead(a.last)
}

// tail describes the end of one of a chain's files.
type tail struct {
	size     int64
	last     link  // of the last line that has one
	open     bool  // the last line has no line break
	fragment int64 // that line's length, if it has no link either
}

func readTail(file *os.File) (tail, error) {
	info, err := file.Stat()
	if err != nil {
		return tail{}, err
	}
	end := tail{size: info.Size(), last: link{Hash: noHash}}
	for line, err := range backwards(file, end.size) {
		if err != nil {
			return end, err
		}
		open := !bytes.HasSuffix(line, []byte("\n"))
		end.open = end.open || open
		if s, ok := unseal(line); ok {
			end.last = s.link
			break
		} else if open {
			end.fragment = int64(len(line))
		}
	}
	return end, nil
}

func lastLink(path string) (link, error) {
	file, err := os.Open(path)
	if err != nil {
		return link{}, err
	}
	defer file.Close()
	end, err := readTail(file)
	return end.last, err
}

// Package outfile writes a result to a file that appears whole or not at all.
package outfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"
)

// File is an output that takes its name on Commit.
type File struct {
	*bufio.Writer
	path    string
	replace bool
	began   time.Time
	file    *os.File
	direct  bool // a device or a pipe, which cannot be replaced
}

// Create starts an output. It refuses a path that is one of the inputs, or that exists unless replace is set.
func Create(path string, replace bool, inputs ...fs.FileInfo) (*File, error) {
	out := &File{path: path, replace: replace, began: time.Now()}
	existing, err := os.Stat(path)
	if err != nil {
		return out.open(0o666)
	}
	if out.direct = !existing.Mode().IsRegular(); out.direct {
		return out.open(0)
	}
	for _, input := range inputs {
		if os.SameFile(existing, input) {
			return nil, fmt.Errorf("%s is also an input; write to another file", path)
		}
	}
	if !replace {
		return nil, out.exists()
	}
	if out.path, err = filepath.EvalSymlinks(path); err != nil {
		return nil, err
	}
	return out.open(existing.Mode().Perm())
}

func (f *File) open(mode fs.FileMode) (_ *File, err error) {
	if f.direct {
		f.file, err = os.OpenFile(f.path, os.O_WRONLY, 0)
	} else {
		draft := filepath.Join(filepath.Dir(f.path), f.draftPrefix()+rand.Text()[:8]+".part")
		f.file, err = os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w; name a file in a folder that you can write to", f.path, errors.Unwrap(err))
	}
	f.Writer = bufio.NewWriterSize(f.file, 64<<10)
	return f, nil
}

func (f *File) exists() error {
	return fmt.Errorf("%s exists; add --force to replace it, or name another file", f.path)
}

// Commit puts the file in place.
func (f *File) Commit() error {
	if f.direct {
		return f.Flush()
	}
	if err := cmp.Or(f.Flush(), f.file.Sync(), f.file.Close()); err != nil {
		return fmt.Errorf("cannot write %s: %w", f.path, err)
	}
	if _, err := os.Stat(f.path); err == nil && !f.replace {
		return f.exists() // it appeared during the run
	}
	if err := atomic.ReplaceFile(f.file.Name(), f.path); err != nil {
		return err
	}
	f.removeLeftDrafts()
	return nil
}

// draftPrefix is the same for every draft of one output, and short whatever the output's name.
func (f *File) draftPrefix() string {
	return fmt.Sprintf(".sayso-%08x-", crc32.ChecksumIEEE([]byte(filepath.Base(f.path))))
}

// removeLeftDrafts clears up after killed runs. A draft written to since this run began may be a live run's.
func (f *File) removeLeftDrafts() {
	dir := filepath.Dir(f.path)
	drafts, _ := fs.Glob(os.DirFS(dir), f.draftPrefix()+"*.part")
	for _, name := range drafts {
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && info.ModTime().Before(f.began) {
			_ = os.Remove(filepath.Join(dir, name))
		}
	}
}

// Discard removes the draft. After Commit it does nothing.
func (f *File) Discard() {
	_ = f.file.Close()
	if !f.direct {
		_ = os.Remove(f.file.Name())
	}
}

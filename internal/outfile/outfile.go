// Package outfile writes a result to a file that appears whole or not at all.
package outfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// File is an output that takes its name on Commit.
type File struct {
	*bufio.Writer
	path    string
	replace bool
	file    *os.File
	direct  bool // a device or a pipe, which cannot be replaced
}

// Create starts an output. It refuses a path that is one of the inputs, or that exists unless replace is set.
func Create(path string, replace bool, inputs ...fs.FileInfo) (*File, error) {
	out := &File{path: path, replace: replace}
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
		draft := filepath.Join(filepath.Dir(f.path), ".sayso-"+rand.Text()[:8]+".part")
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
	return atomic.ReplaceFile(f.file.Name(), f.path)
}

// Discard removes the draft. After Commit it does nothing.
func (f *File) Discard() {
	_ = f.file.Close()
	if !f.direct {
		_ = os.Remove(f.file.Name())
	}
}

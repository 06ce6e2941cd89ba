// Package prepared keeps the result of a slow conversion in a file that later
// runs map into memory.
//
// A prepared file is written once and never modified, because a mapped file
// that changes kills the process. It is the payload followed by a trailer, so
// the payload starts on a page boundary.
package prepared

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/edsrzf/mmap-go"
	"github.com/gofrs/flock"
)

// The trailer is the magic and then the payload's length.
const (
	magic       = "sayso\x00p1"
	trailerSize = len(magic) + 8
)

var errIncomplete = errors.New("the prepared file is incomplete")

// Key names a prepared file. Whatever changes the payload must change the key.
type Key struct {
	Kind    string // what the payload is, such as "tokenizer"
	Version int    // of the payload's layout
	Digest  string // of the files that it was made from
}

// File is a prepared file, mapped read-only.
type File struct {
	// Data is the payload. It is page-aligned, and invalid after Close.
	Data    []byte
	mapping mmap.MMap
}

// Open maps the file for key in dir. If that is absent or cut short, build
// writes the payload first. Of several processes that race, one builds and the
// others wait for it, or for ctx to end.
func Open(ctx context.Context, dir string, key Key, build func(io.Writer) error) (*File, error) {
	path := filepath.Join(dir, fmt.Sprintf("%s-v%d-%s.bin", key.Kind, key.Version, key.Digest))
	if file, err := mapFile(path); !needsBuild(err) {
		return file, err
	}

	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, unwritable(err)
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 25*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, unwritable(err)
	}
	defer lock.Close()

	if file, err := mapFile(path); !needsBuild(err) {
		return file, err
	}
	if err := write(ctx, path, build); err != nil {
		return nil, err
	}
	return mapFile(path)
}

// Close unmaps the file. Closing twice is harmless.
func (f *File) Close() error {
	if f.mapping == nil {
		return nil
	}
	f.Data = nil
	return f.mapping.Unmap()
}

func needsBuild(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, errIncomplete)
}

func mapFile(path string) (*File, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() < int64(trailerSize) {
		return nil, errIncomplete
	}
	mapping, err := mmap.Map(source, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot map %s into memory: %w", path, err)
	}
	size := len(mapping) - trailerSize
	if string(mapping[size:]) != string(trailer(int64(size))) {
		return nil, errors.Join(errIncomplete, mapping.Unmap())
	}
	return &File{Data: mapping[:size:size], mapping: mapping}, nil
}

// write runs under the lock, so one temporary name serves, and the next build
// overwrites whatever a killed one left.
func write(ctx context.Context, path string, build func(io.Writer) error) error {
	temp, err := os.Create(path + ".tmp")
	if err != nil {
		return unwritable(err)
	}
	defer os.Remove(temp.Name())
	defer temp.Close()

	out := &payloadWriter{ctx: ctx, file: temp}
	buffered := bufio.NewWriterSize(out, 1<<20)
	if err := build(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	if _, err := out.Write(trailer(out.size)); err != nil {
		return err
	}
	if err := errors.Join(temp.Sync(), temp.Close()); err != nil {
		return unwritable(err)
	}
	if err := os.Rename(temp.Name(), path); err != nil {
		return unwritable(err)
	}
	return nil
}

// payloadWriter counts what is written, and stops a build whose context has ended.
type payloadWriter struct {
	ctx  context.Context
	file *os.File
	size int64
}

func (w *payloadWriter) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := w.file.Write(p)
	w.size += int64(n)
	if err != nil {
		return n, unwritable(err)
	}
	return n, nil
}

func trailer(size int64) []byte {
	return binary.LittleEndian.AppendUint64([]byte(magic), uint64(size))
}

func unwritable(err error) error {
	return fmt.Errorf("cannot save the prepared model: %w; set SAYSO_MODELS to a writable folder with free space", err)
}

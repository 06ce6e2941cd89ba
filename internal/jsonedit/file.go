package jsonedit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// File replaces a file's contents by what edit makes of them, all at once or
// not at all. The file keeps its mode, its encoding and any symlink to it.
// A missing file reads as empty, and is made with the given mode.
func File(path string, mode fs.FileMode, edit func(document []byte) ([]byte, error)) error {
	if err := editFile(path, mode, edit); err != nil {
		return fmt.Errorf("cannot change %s (%w); correct it, then try again", path, err)
	}
	return nil
}

func editFile(path string, mode fs.FileMode, edit func([]byte) ([]byte, error)) error {
	stored, err := os.ReadFile(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err != nil && !isNew {
		return err
	}
	codec := encoding.Nop
	if bytes.HasPrefix(stored, []byte{0xFF, 0xFE}) { // as Windows PowerShell saves text
		codec = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	document, err := codec.NewDecoder().Bytes(stored)
	if err != nil {
		return err
	}
	edited, err := edit(document)
	if err != nil || bytes.Equal(edited, document) {
		return err
	}
	if edited, err = codec.NewEncoder().Bytes(edited); err != nil {
		return err
	}
	if isNew {
		return create(path, mode, edited)
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(edited))
}

func create(path string, mode fs.FileMode, data []byte) error {
	// Whoever may read the file may enter its folder.
	if err := os.MkdirAll(filepath.Dir(path), mode|mode&0o444>>2); err != nil {
		return err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return err
	}
	return os.Chmod(path, mode)
}

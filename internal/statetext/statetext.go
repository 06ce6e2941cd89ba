// Package statetext reads the text to be judged from a file or a pipe.
package statetext

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sayso/protocol"
)

// MaxBytes is the most that a state within the limit can take up, with a byte-order mark and a last line break.
const MaxBytes = protocol.MaxStateChars*utf8.UTFMax + 8

// Errors that a caller may want to word for itself.
var (
	ErrEmpty  = errors.New("is empty")
	ErrSilent = errors.New("stayed silent")
)

// Decode turns bytes into the text that they hold: without a byte-order mark,
// with \n for line breaks, and without the breaks at the end. It has no size limit.
func Decode(data []byte) (string, error) {
	text, err := DecodeScript(data)
	if !strings.Contains(text, "\n") { // elsewhere a lone \r redraws a line, as in a progress bar
		text = strings.TrimRight(strings.ReplaceAll(text, "\r", "\n"), "\n")
	}
	return text, err
}

// DecodeScript is like [Decode], but a lone \r never ends a line, since it does not for a shell.
func DecodeScript(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return "", err
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", protocol.Errorf(protocol.ErrInvalid, "holds binary data, not text; convert it to UTF-8 text first")
	}
	return strings.TrimRight(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n"), nil
}

// ReadFile returns a file's text as a state.
func ReadFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return Read(path, file)
}

// Read returns r's text as a state, reading no further than the limit. Errors begin with name.
func Read(name string, r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", name, err)
	}
	text, err := Decode(data)
	switch chars := utf8.RuneCountInString(text); {
	case err != nil:
		return "", fmt.Errorf("%s %w", name, err)
	case len(data) > MaxBytes:
		return "", protocol.StateTooLarge(name, sizeOf(r))
	case chars > protocol.MaxStateChars:
		return "", protocol.StateTooLarge(name, fmt.Sprintf("%d characters", chars))
	case strings.TrimSpace(text) == "":
		return "", fmt.Errorf("%s %w", name, ErrEmpty)
	}
	return text, nil
}

func sizeOf(r io.Reader) string {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
			return fmt.Sprintf("%d bytes", info.Size())
		}
	}
	return fmt.Sprintf("more than %d bytes", MaxBytes)
}

// Patient returns a reader that gives up on r when ctx ends, or with ErrSilent when
// one read takes longer than patience (0 waits for ever). r is then left with a read pending.
func Patient(ctx context.Context, r io.Reader, patience time.Duration) io.Reader {
	return patient{ctx, r, patience}
}

type patient struct {
	ctx      context.Context
	r        io.Reader
	patience time.Duration
}

func (p patient) Read(into []byte) (int, error) {
	var (
		n      int
		err    error
		silent <-chan time.Time
	)
	own, done := make([]byte, len(into)), make(chan struct{}) // a pending read must not write into the caller's buffer
	go func() {
		defer close(done)
		n, err = p.r.Read(own)
	}()
	if p.patience > 0 {
		silent = time.After(p.patience)
	}
	select {
	case <-done:
		return copy(into, own[:n]), err
	case <-silent:
		return 0, ErrSilent
	case <-p.ctx.Done():
		return 0, context.Cause(p.ctx)
	}
}

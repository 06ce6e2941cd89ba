package repl

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"sayso/internal/config"
	"sayso/internal/redact"
)

const (
	historyHeader = "# sayso history 1\n" // then one quoted line for each entry
	historyLines  = 1000
	lockPatience  = time.Second
)

// entry is a line of input.
type entry struct {
	text   string
	pasted bool // some of it was, so it stays off the disk
}

// history is the earlier lines, and the place that the user has gone back to.
type history struct {
	path     string // empty once the file has proved unusable
	redactor *redact.Redactor
	warn     func(string)

	entries []entry
	back    int   // how many entries
	draft   entry // what was being typed
}

func openHistory(home config.Home, redactor *redact.Redactor, warn func(string)) *history {
	h := &history{path: filepath.Join(home.State, "history"), redactor: redactor, warn: warn}
	lines, err := readHistory(h.path)
	h.giveUpOn(err)
	for _, line := range lines {
		if text, err := strconv.Unquote(strings.TrimSpace(line)); err == nil {
			h.entries = append(h.entries, entry{text: printable(text)})
		}
	}
	return h
}

func readHistory(path string) ([]string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
		return nil, nil
	}
	lines, ours := strings.CutPrefix(strings.ReplaceAll(string(data), "\r\n", "\n"), historyHeader)
	if err == nil && !ours {
		err = fmt.Errorf("%s is not in a format that this version knows; upgrade sayso or delete the file", path)
	}
	if err != nil {
		return nil, err
	}
	return strings.FieldsFunc(lines, func(r rune) bool { return r == '\n' }), nil
}

func (h *history) giveUpOn(err error) {
	if err != nil {
		h.path = ""
		h.warn(fmt.Sprintf("the history will not be saved: %v", err))
	}
}

func (h *history) add(e entry) {
	h.back = 0
	if n := len(h.entries); n > 0 && h.entries[n-1] == e {
		return
	}
	h.entries = append(h.entries, e)
	if name, _ := splitCommand(e.text); h.path != "" && name != "/exit" && !e.pasted && !holdsState(e.text) && h.redactor.Text(e.text) == e.text {
		h.giveUpOn(h.save(e.text))
	}
}

// save adds a line to what is in the file now, which another run may have added to.
func (h *history) save(text string) error {
	if err := os.MkdirAll(filepath.Dir(h.path), config.DirMode); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	lock := flock.New(h.path + ".lock")
	if _, err := lock.TryLockContext(ctx, lockPatience/100); err != nil {
		return fmt.Errorf("cannot lock %s: %w", h.path, err)
	}
	defer lock.Close()
	lines, err := readHistory(h.path)
	if err != nil {
		return err
	}
	lines = slices.Concat(lines[max(len(lines)+1-historyLines, 0):], []string{strconv.Quote(text), ""})
	return atomic.WriteFile(h.path, strings.NewReader(historyHeader+strings.Join(lines, "\n")))
}

// move goes back so many entries, or forward if that is negative, and returns what to edit.
func (h *history) move(by int, current entry) entry {
	if h.back == 0 {
		h.draft = current
	}
	if h.back = min(max(h.back+by, 0), len(h.entries)); h.back == 0 {
		return h.draft
	}
	return h.entries[len(h.entries)-h.back]
}

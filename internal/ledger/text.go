package ledger

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sayso/internal/config"
	"sayso/protocol"
)

// The side store is two files outside the chain. When the newer is full it replaces the older.
const (
	textFile    = "text.jsonl"
	oldTextFile = "text.old.jsonl"

	// textFilesPerBound makes the two together an eighth of the ledger's bound.
	textFilesPerBound = 16
)

// Text is what --keep-text stored for a decision, redacted.
type Text struct {
	Version   int                `json:"v"`
	ID        string             `json:"id"`
	State     protocol.Content   `json:"state,omitzero"`
	About     protocol.Content   `json:"about,omitzero"`
	Questions protocol.Questions `json:"questions,omitzero"` // only private ones; the record has the others
}

func (e *encoder) keepsText(d *Decision) bool {
	return e.options.KeepText && !errors.Is(d.Err, protocol.ErrTooLarge) && !errors.Is(d.Err, protocol.ErrInvalid)
}

func (e *encoder) texts(ids []string, decisions []Decision) [][]byte {
	var lines [][]byte
	for i := range decisions {
		d := &decisions[i]
		if !e.keepsText(d) {
			continue
		}
		request := protocol.Request{State: d.Request.State, About: d.Request.About, Origin: d.Request.Origin}
		if d.Request.Origin.Private {
			request.Questions = d.Request.Questions
		}
		request = e.redact(request)
		kept := Text{Version: version, ID: ids[i], State: request.State, About: request.About}
		if len(request.Questions) > 0 {
			kept.Questions = request.Questions
		}
		lines = append(lines, append(marshalOr(kept, "{}"), '\n'))
	}
	return lines
}

func (l *Ledger) appendTexts(lines [][]byte) error {
	for len(lines) > 0 {
		written, err := l.fillTextFile(lines)
		if lines = lines[written:]; err == nil && len(lines) > 0 {
			err = os.Rename(filepath.Join(l.options.Dir, textFile), filepath.Join(l.options.Dir, oldTextFile))
		}
		if err != nil {
			return fmt.Errorf("the text was not kept: %w; make SAYSO_HOME writable, or leave out --keep-text", err)
		}
	}
	return nil
}

// fillTextFile writes the lines that fit, and at least one to an empty file.
func (l *Ledger) fillTextFile(lines [][]byte) (written int, err error) {
	file, err := os.OpenFile(filepath.Join(l.options.Dir, textFile), os.O_RDWR|os.O_CREATE|os.O_APPEND, config.FileMode)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	var pending []byte
	last := []byte{'\n'}
	if _, err := file.ReadAt(last, max(info.Size()-1, 0)); err == nil && last[0] != '\n' {
		pending = append(pending, '\n') // a killed process left its line unfinished
	}
	for _, line := range lines {
		size := info.Size() + int64(len(pending))
		if size > 0 && size+int64(len(line)) > l.options.MaxBytes/textFilesPerBound {
			break
		}
		pending = append(pending, line...)
		written++
	}
	_, err = file.Write(pending)
	return written, err
}

// attachTexts sets Text on each record whose text is still in the side store.
func (l *Ledger) attachTexts(records []Record) error {
	wanted := make(map[string]*Record)
	for i := range records {
		if records[i].TextKept {
			wanted[records[i].ID] = &records[i]
		}
	}
	for _, name := range []string{textFile, oldTextFile} {
		if err := attachFrom(filepath.Join(l.options.Dir, name), wanted); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot read the kept text: %w; fix the file's permissions, or delete it", err)
		}
	}
	return nil
}

func attachFrom(path string, wanted map[string]*Record) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	for line, err := range backwards(file, info.Size()) {
		if err != nil || len(wanted) == 0 {
			return err
		}
		var text Text
		if record := wanted[string(idOf(line))]; record != nil && json.Unmarshal(line, &text) == nil {
			record.Text = &text
			delete(wanted, record.ID)
		}
	}
	return nil
}

package tape

import (
	"crypto/rand"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"sayso/internal/fingerprint"
	"sayso/protocol"
)

// Recorder adds one run to a tape. It is safe for concurrent use, and several
// processes may record to one file.
type Recorder struct {
	mu     sync.Mutex
	file   *os.File
	run    string
	hasher *fingerprint.Hasher
}

// Create opens a tape for recording. An existing tape is added to; any other file is refused.
func Create(path string) (*Recorder, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot record the tape: %w; give --record-tape a path that can be written", err)
	}
	if err := prepare(file); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot record to %s: %w; give --record-tape a new file", path, err), file.Close())
	}
	run := rand.Text()[:16]
	return &Recorder{file: file, run: run, hasher: fingerprint.New([]byte(run))}, nil
}

// prepare checks that the file is a tape, and ends a line that a killed run left unfinished.
func prepare(file *os.File) error {
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return err
	}
	start := make([]byte, len(signature))
	if _, err := file.ReadAt(start, 0); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if string(start) != signature {
		return errors.New("it exists and is not a tape")
	}
	last := make([]byte, 1)
	if _, err := file.ReadAt(last, info.Size()-1); err != nil || last[0] == '\n' {
		return err
	}
	_, err = file.WriteString("\n")
	return err
}

// Record stores the response to a request. The request is the caller's own,
// before redaction, since that is what a replay is asked.
func (r *Recorder) Record(info protocol.Info, request protocol.Request, response protocol.Response) error {
	entry := line{
		Version: version, Run: r.run, Provider: info.Provider, Asked: info.Name, Model: response.Model,
		MaxOptions: info.MaxOptions, MaxLevels: info.MaxLevels, Learns: info.Learns,
		Answers:     make([]*answer, len(response.Answers)),
		InputTokens: response.Usage.InputTokens, OutputTokens: response.Usage.OutputTokens,
	}
	for i, a := range response.Answers {
		if a.Err == nil {
			entry.Answers[i] = &answer{Probabilities: a.Probabilities(), Best: a.Best, Score: a.Score}
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	entry.Key = key(r.hasher, info.Provider, info.Name, request)
	data, err := json.Marshal(entry)
	if err == nil {
		_, err = r.file.Write(append(data, '\n'))
	}
	if err != nil {
		return fmt.Errorf("cannot record the tape: %w; free some space and record again", err)
	}
	return nil
}

// Close closes the tape's file.
func (r *Recorder) Close() error { return r.file.Close() }

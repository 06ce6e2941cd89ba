// Package calibrate fits corrections to a model's probabilities from labelled
// answers, stores them, and applies each to exactly what it was fitted on.
package calibrate

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"sayso/internal/config"
	"sayso/internal/fingerprint"
	"sayso/protocol"
)

// fileName is the file in the home that holds the fits.
const fileName = "calibration.json"

const version = 1

type file struct {
	Version int      `json:"version"`
	Fits    []Stored `json:"fits"`
}

// Stored is a fit with its [Key], and what it belongs to in words for a reader of the file.
type Stored struct {
	Key      string `json:"key"`
	Model    string `json:"model"`
	Question string `json:"question"`
	Labels   int    `json:"labels"`
	Fit
}

// Key names what produces a question's answers: the provider, its address and
// revision, the model version that answered, the question and its examples.
func Key(hasher *fingerprint.Hasher, info protocol.Info, model string, question protocol.Question) string {
	return hasher.Strings("calibration", info.Provider, info.Endpoint, info.Revision, model).Question(question).Sum()
}

// Fits holds a home's fits. The zero value has none. It is safe for concurrent use.
type Fits struct {
	secret []byte
	byKey  map[string]Fit
}

// Load reads the fits in dir. It asks for the home's secret only if there are any.
// With an error it returns no fits, which are still usable.
func Load(dir string, secret func() ([]byte, error)) (Fits, error) {
	stored, err := read(dir)
	if err != nil || len(stored) == 0 {
		return Fits{}, err
	}
	fits := Fits{byKey: make(map[string]Fit, len(stored))}
	if fits.secret, err = secret(); err != nil {
		return Fits{}, err
	}
	for _, fit := range stored {
		fits.byKey[fit.Key] = fit.Fit
	}
	return fits, nil
}

// Apply returns the calibrated form of a raw answer, or the answer itself where nothing was fitted.
func (f Fits) Apply(info protocol.Info, model string, question protocol.Question, raw protocol.Answer) protocol.Answer {
	if len(f.byKey) == 0 {
		return raw
	}
	if fit, found := f.byKey[Key(fingerprint.New(f.secret), info, model, question)]; found {
		return fit.Apply(raw)
	}
	return raw
}

var errNewer = errors.New("was written by a newer sayso; upgrade, or delete the file and run sayso learn")

func read(dir string) ([]Stored, error) {
	path := filepath.Join(dir, fileName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the calibration: %w; fix the file's permissions, or delete it", err)
	}
	var stored file
	err = json.Unmarshal(data, &stored)
	switch {
	case stored.Version > version:
		return nil, fmt.Errorf("%s %w", path, errNewer)
	case err != nil || stored.Version < 1 || slices.ContainsFunc(stored.Fits, func(s Stored) bool { return len(s.Bias) == 0 }):
		return nil, fmt.Errorf("%s is damaged; run sayso learn to write it again", path)
	}
	return stored.Fits, nil
}

// Save replaces the fits in dir.
func Save(dir string, fits []Stored) error {
	if _, err := read(dir); errors.Is(err, errNewer) {
		return err
	}
	data, err := json.Marshal(file{version, fits}, jsontext.Multiline(true))
	if err != nil {
		return err
	}
	if err = os.MkdirAll(dir, config.DirMode); err == nil {
		err = atomic.WriteFile(filepath.Join(dir, fileName), bytes.NewReader(append(data, '\n')))
	}
	if err != nil {
		return fmt.Errorf("cannot save the calibration: %w; check that the folder is writable", err)
	}
	return nil
}

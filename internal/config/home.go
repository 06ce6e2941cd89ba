// Package config finds sayso's folders, reads the user's and the project's
// files, and resolves settings from them and the environment.
package config

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

// Modes of everything in the home: only the owner may look.
const (
	DirMode  = 0o700
	FileMode = 0o600
)

// Home is where sayso keeps what it stores, model files aside. The folders may
// not exist yet: whoever writes into one creates it with DirMode.
type Home struct {
	Config string // the user's file, keys, calibration
	State  string // ledger, history, the secret
	Cache  string // whatever can be deleted at no loss
}

// FindHome returns dir as the home, else SAYSO_HOME, else the system's own folders.
func FindHome(dir string) (Home, error) {
	if dir = cmp.Or(dir, os.Getenv("SAYSO_HOME")); dir != "" {
		dir, err := filepath.Abs(dir)
		return Home{Config: dir, State: dir, Cache: dir}, err
	}
	config, configErr := os.UserConfigDir()
	cache, cacheErr := os.UserCacheDir()
	state, stateErr := userStateDir()
	if err := cmp.Or(configErr, cacheErr, stateErr); err != nil {
		return Home{}, fmt.Errorf("no home folder (%w); set SAYSO_HOME", err)
	}
	return Home{Config: filepath.Join(config, "sayso"), State: filepath.Join(state, "sayso"), Cache: filepath.Join(cache, "sayso")}, nil
}

func userStateDir() (string, error) {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return os.UserConfigDir()
	}
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}

// UserFile returns the path of the user's settings file.
func (h Home) UserFile() string { return filepath.Join(h.Config, fileName) }

// Secret returns this home's random key, making it on first use. Fingerprints
// and cache keys are keyed with it, so that a short text cannot be found by guessing.
func (h Home) Secret() ([]byte, error) {
	path := filepath.Join(h.State, "secret")
	secret, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		secret, err = createSecret(path)
	}
	if err == nil && len(secret) == 0 {
		err = fmt.Errorf("%s is empty; delete it to have a new one made", path)
	}
	return secret, err
}

func createSecret(path string) ([]byte, error) {
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		return nil, err
	}
	// Processes that start together must end up with the same secret.
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	if secret, err := os.ReadFile(path); err == nil {
		return secret, nil
	}
	secret := rand.Text() + rand.Text()
	return []byte(secret), atomic.WriteFile(path, strings.NewReader(secret))
}

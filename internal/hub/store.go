// Package hub keeps the files of local models, and fetches them from the
// Hugging Face Hub on first use.
//
// A store is a folder that can be copied to another machine:
//
//	base/, large/, embedder/   the built-in models
//	OWNER--NAME[@REVISION]/    other Hub models
//	prepared/MODEL/            what is made from a model, and can be made again
package hub

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Store is a folder of models. Its methods may be called from several
// goroutines and processes at once.
type Store struct {
	Dir      string         // "" means DefaultDir
	Endpoint string         // "" means HF_ENDPOINT, else the Hub itself
	Offline  bool           // return a *MissingError in place of downloading
	Progress func(Progress) // called often during a download; may be nil

	stall, backoff time.Duration // zero means the default
}

// Files is a model that is ready to load.
type Files struct {
	Name        string // "base", "large", "embedder", a Hub id or a folder
	ID          string // the Hub id; "" for a folder
	Dir         string // holds config.json, tokenizer.json and model.safetensors
	Digest      string // identifies the contents of those three
	PreparedDir string // where to keep files converted from them
}

// Progress reports on one model's download, in bytes.
type Progress struct {
	Model       string
	Done, Total int64
}

// MissingError says that a model would have to be downloaded.
type MissingError struct{ Model string }

func (e *MissingError) Error() string {
	return fmt.Sprintf("the model %s is not downloaded; run `sayso models pull %s`", e.Model, e.Model)
}

// DefaultDir is SAYSO_MODELS, else a folder in the user's cache.
func DefaultDir() (string, error) {
	if dir := os.Getenv("SAYSO_MODELS"); dir != "" {
		return dir, nil
	}
	return cacheDir()
}

func cacheDir() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no folder to keep models in: %w; set SAYSO_MODELS to one", err)
	}
	return filepath.Join(cache, "sayso", "models"), nil
}

// Resolve returns the files of a built-in model, a folder, or a Hub model given
// as OWNER/NAME[@REVISION], tried in that order. "" means Base. It downloads
// what is absent or damaged, and otherwise never uses the network.
func (s *Store) Resolve(ctx context.Context, name string) (Files, error) {
	model, err := s.locate(name)
	if err != nil {
		return Files{}, err
	}
	return s.resolve(ctx, model)
}

// ResolvePair returns a judge and the embedder that works with it.
//
// A stored judge's folder holds hard links to the embedder, so that a copy of
// that one folder is all that another machine needs. A judge given as a folder
// therefore uses the embedder inside or beside it, before the store's.
func (s *Store) ResolvePair(ctx context.Context, name string) (judge, embedder Files, err error) {
	if judge, err = s.Resolve(ctx, name); err != nil {
		return Files{}, Files{}, err
	}
	if judge.Name == Embedder {
		return Files{}, Files{}, errors.New("the embedder cannot answer questions by itself; use --model base or large")
	}
	if judge.ID == "" {
		for _, parent := range []string{judge.Dir, filepath.Dir(judge.Dir)} {
			if embedder, err := s.embedderIn(ctx, filepath.Join(parent, Embedder)); err == nil {
				return judge, embedder, nil
			}
		}
	}
	if embedder, err = s.Resolve(ctx, Embedder); err != nil {
		if judge.ID == "" && ctx.Err() == nil {
			err = fmt.Errorf("%w, or copy the %s folder from another machine's store into %s", err, Embedder, judge.Dir)
		}
		return Files{}, Files{}, err
	}
	if judge.ID != "" {
		linkFiles(embedder.Dir, filepath.Join(judge.Dir, Embedder))
	}
	return judge, embedder, nil
}

// embedderIn accepts dir only if it holds the pinned embedder.
func (s *Store) embedderIn(ctx context.Context, dir string) (Files, error) {
	model, err := s.locate(Embedder)
	if err != nil {
		return Files{}, err
	}
	model.dir, model.stored = dir, dir == model.dir
	return model.check(ctx)
}

// linkFiles makes the model in from appear in to. It is a convenience, which a
// read-only store or a file system without hard links goes without.
func linkFiles(from, to string) {
	for _, file := range anyModelFiles() {
		original, link := filepath.Join(from, file.Name), filepath.Join(to, file.Name)
		want, _ := os.Stat(original)
		if have, err := os.Stat(link); err == nil && os.SameFile(have, want) {
			continue
		}
		// Linking beside the target first keeps a copy that cannot be replaced by a link.
		_ = os.MkdirAll(to, 0o755)
		if os.Link(original, link+".new") == nil {
			_ = os.Rename(link+".new", link)
			_ = os.Remove(link + ".new")
		}
	}
}

// location is where a model's files are, or will be.
type location struct {
	source
	root   string // of the store
	dir    string
	stored bool // dir belongs to the store, not to the user
}

func (s *Store) root() (string, error) {
	dir := s.Dir
	if dir == "" {
		var err error
		if dir, err = DefaultDir(); err != nil {
			return "", err
		}
	}
	return filepath.Abs(dir)
}

func (s *Store) locate(name string) (location, error) {
	root, err := s.root()
	if err != nil {
		return location{}, err
	}
	if name == "" {
		name = Base
	}
	if pin, ok := findPinned(name); ok {
		return location{pin, root, filepath.Join(root, pin.folder()), true}, nil
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		dir, err := filepath.Abs(name)
		return location{source{Name: name, Files: anyModelFiles()}, root, dir, false}, err
	}
	if src, ok := parseHubID(name); ok {
		model := location{src, root, filepath.Join(root, src.folder()), true}
		model.loadSource()
		return model, nil
	}
	if strings.ContainsAny(name, `/\`) {
		return location{}, fmt.Errorf("the model %q is not a folder; name one that holds %s, %s and %s",
			name, configFile, tokenizerFile, weightsFile)
	}
	return location{}, fmt.Errorf("unknown model %q; use base, large, a Hugging Face id such as OWNER/NAME, or a folder", name)
}

// loadSource fills in what a Hub name resolved to, if it ever has.
func (m *location) loadSource() {
	if src, err := readSource(m.dir); err == nil {
		m.Commit, m.Files = src.Commit, src.Files
	}
}

func (s *Store) resolve(ctx context.Context, model location) (Files, error) {
	files, err := model.check(ctx)
	switch {
	case !errors.Is(err, errIncomplete):
		return files, err
	case !model.stored:
		return Files{}, fmt.Errorf("%w; a model folder holds %s, %s and %s", err, configFile, tokenizerFile, weightsFile)
	case s.Offline:
		return Files{}, &MissingError{model.Name}
	}
	return s.install(ctx, model)
}

package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Entry describes a model in a listing.
type Entry struct {
	Name       string `json:"name"`
	ID         string `json:"id"`
	Revision   string `json:"revision"`
	Dir        string `json:"folder"`
	Size       int64  `json:"size"`      // of the download
	DiskSize   int64  `json:"disk_size"` // of what is here, prepared files included
	Downloaded bool   `json:"downloaded"`
}

// List returns the built-in models, downloaded or not, then the other Hub
// models in the store. It changes nothing and hashes nothing.
func (s *Store) List() ([]Entry, error) {
	root, err := s.root()
	if err != nil {
		return nil, err
	}
	folders, err := os.ReadDir(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the model store: %w; check SAYSO_MODELS", err)
	}
	sources := pinned()
	for _, folder := range folders {
		if src, err := readSource(filepath.Join(root, folder.Name())); err == nil && src.folder() == folder.Name() {
			sources = append(sources, src)
		}
	}
	entries := make([]Entry, len(sources))
	for i, src := range sources {
		entries[i] = location{src, root, filepath.Join(root, src.folder()), true}.entry()
	}
	return entries, nil
}

func (m location) entry() Entry {
	entry := Entry{Name: m.Name, ID: m.ID, Revision: m.Commit, Dir: m.dir, Size: m.size(), Downloaded: true}
	for _, file := range m.Files {
		if info, err := os.Stat(filepath.Join(m.dir, file.Name)); err != nil || info.Size() != file.Size {
			entry.Downloaded = false
		}
	}
	for _, dir := range m.ownedDirs() {
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			if info, err := file.Info(); err == nil && info.Mode().IsRegular() && file.Name() != hashesFile {
				entry.DiskSize += info.Size()
			}
		}
	}
	return entry
}

// ownedDirs lists the folders that the store made for this model.
func (m location) ownedDirs() []string {
	if m.stored {
		return append(m.preparedDirs(), m.dir)
	}
	return m.preparedDirs()
}

// Pull downloads a model, with the embedder if it is a judge. Files that are
// already here are hashed again, and replaced if they are damaged.
func (s *Store) Pull(ctx context.Context, name string) (Files, error) {
	model, err := s.locate(name)
	if err != nil {
		return Files{}, err
	}
	embedder, err := s.locate(Embedder)
	if err != nil {
		return Files{}, err
	}
	for _, dir := range slices.Concat(model.preparedDirs(), embedder.preparedDirs()) {
		_ = os.Remove(filepath.Join(dir, hashesFile))
	}
	if model.Name == Embedder {
		return s.resolve(ctx, model)
	}
	judge, _, err := s.ResolvePair(ctx, name)
	return judge, err
}

// Remove deletes a model and what was prepared from it, and returns the bytes
// that those took. A user's folder loses nothing but its prepared files.
func (s *Store) Remove(ctx context.Context, name string) (int64, error) {
	model, err := s.locate(name)
	if err != nil {
		return 0, err
	}
	if !slices.ContainsFunc(model.ownedDirs(), exists) {
		return 0, fmt.Errorf("nothing is stored for the model %s; `sayso models` lists what is", model.Name)
	}
	size := model.entry().DiskSize
	if model.stored {
		lock, err := s.lock(ctx, model)
		if err != nil {
			return 0, err
		}
		defer lock.Close()
	}
	if err := s.removeFiles(model); err != nil {
		return 0, fmt.Errorf("cannot remove the model %s: %w; check its permissions, and stop any program that uses it", model.Name, err)
	}
	return size, nil
}

func (s *Store) removeFiles(model location) (err error) {
	for _, dir := range model.preparedDirs() {
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
	}
	if !model.stored {
		return nil
	}
	judges := []Entry{{Dir: model.dir}}
	if model.Name == Embedder { // its space is free only once every judge's links are gone
		if judges, err = s.List(); err != nil {
			return err
		}
	}
	for _, judge := range judges {
		if err := removeModelFiles(filepath.Join(judge.Dir, Embedder)); err != nil {
			return err
		}
	}
	return removeModelFiles(model.dir)
}

// removeModelFiles deletes only what the store writes, since SAYSO_MODELS may
// name a folder that holds other things. A link to a folder is not followed.
func removeModelFiles(dir string) error {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		for _, name := range []string{configFile, tokenizerFile, weightsFile, sourceFile} {
			for _, path := range []string{filepath.Join(dir, name), filepath.Join(dir, name+partSuffix)} {
				if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
					return err
				}
			}
		}
	}
	_ = os.Remove(dir) // fails, rightly, if something else is in it
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const (
	preparedFolder = "prepared"
	hashesFile     = "hashes.json"
	hashesFormat   = 1
)

var errIncomplete = errors.New("incomplete model")

// hashes remembers what a model's files hashed to, so that a start costs a stat
// of each in place of reading it.
type hashes struct {
	Format int          `json:"format"`
	Files  []hashedFile `json:"files"`
}

type hashedFile struct {
	fileSpec
	Modified int64 `json:"modified"`
}

// check returns the model's files, or errIncomplete if one is absent or is not
// what its source says.
func (m location) check(ctx context.Context) (Files, error) {
	if len(m.Files) == 0 {
		return Files{}, errIncomplete
	}
	found := make([]hashedFile, len(m.Files))
	for i, want := range m.Files {
		info, err := os.Stat(filepath.Join(m.dir, want.Name))
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			return Files{}, fmt.Errorf("%w: %s has no %s", errIncomplete, m.dir, want.Name)
		} else if err != nil {
			return Files{}, unreadable(err)
		}
		if !info.Mode().IsRegular() || want.Hash != "" && info.Size() != want.Size {
			return Files{}, m.damaged(want)
		}
		found[i] = hashedFile{fileSpec{Name: want.Name, Size: info.Size()}, info.ModTime().UnixNano()}
	}

	preparedDir := m.preparedDir()
	known := readHashes(preparedDir)
	var all strings.Builder
	for i, want := range m.Files {
		hash, err := m.hash(ctx, want, found[i], known)
		if err != nil {
			return Files{}, err
		}
		if want.Hash != "" && hash != want.Hash {
			return Files{}, m.damaged(want)
		}
		found[i].Hash = hash
		all.WriteString(hash)
	}
	digest := shortHash(all.String())
	if !slices.Equal(found, known) {
		removeStale(preparedDir, digest)
		// Failing to remember costs only time, at the next start.
		_ = writeJSON(filepath.Join(preparedDir, hashesFile), hashes{hashesFormat, found})
	}
	return Files{Name: m.Name, ID: m.ID, Dir: m.dir, Digest: digest, PreparedDir: preparedDir}, nil
}

func (m location) damaged(file fileSpec) error {
	return fmt.Errorf("%w: %s is damaged", errIncomplete, filepath.Join(m.dir, file.Name))
}

func unreadable(err error) error {
	return fmt.Errorf("cannot read the model: %w; check its permissions", err)
}

func (m location) hash(ctx context.Context, want fileSpec, found hashedFile, known []hashedFile) (string, error) {
	for _, old := range known {
		if old.Name == found.Name && old.Size == found.Size && old.Modified == found.Modified {
			return old.Hash, nil
		}
	}
	hash, err := hashFile(ctx, filepath.Join(m.dir, want.Name), want)
	if err != nil && ctx.Err() == nil {
		err = unreadable(err)
	}
	return hash, err
}

func readHashes(dir string) []hashedFile {
	var record hashes
	data, err := os.ReadFile(filepath.Join(dir, hashesFile))
	if err != nil || json.Unmarshal(data, &record) != nil || record.Format != hashesFormat {
		return nil
	}
	return record.Files
}

// removeStale deletes what was prepared from a folder's earlier contents.
func removeStale(preparedDir, digest string) {
	entries, _ := os.ReadDir(preparedDir)
	for _, entry := range entries {
		if name := entry.Name(); strings.Contains(name, ".bin") && !strings.Contains(name, digest) {
			_ = os.Remove(filepath.Join(preparedDir, name))
		}
	}
}

// hashFile hashes path in the way that want.Hash was made.
func hashFile(ctx context.Context, path string, want fileSpec) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	if len(want.Hash) == 2*sha1.Size {
		sum = sha1.New()
		fmt.Fprintf(sum, "blob %d\x00", want.Size)
	}
	for ctx.Err() == nil {
		if _, err := io.CopyN(sum, file, 8<<20); errors.Is(err, io.EOF) {
			return hex.EncodeToString(sum.Sum(nil)), nil
		} else if err != nil {
			return "", err
		}
	}
	return "", ctx.Err()
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// preparedDirs lists the places for this model's prepared files, best first:
// the store, and the user's cache for when the store is read-only.
func (m location) preparedDirs() []string {
	byPath := "folder-" + shortHash(m.dir)
	dirs := []string{filepath.Join(m.root, preparedFolder, byPath)}
	if m.stored {
		dirs[0] = filepath.Join(m.root, preparedFolder, m.folder())
	}
	if cache, err := cacheDir(); err == nil {
		dirs = append(dirs, filepath.Join(cache, preparedFolder, byPath))
	}
	return dirs
}

// preparedDir picks the first writable place. With none it picks the store,
// which may already hold all that is needed, as in a container image.
func (m location) preparedDir() string {
	dirs := m.preparedDirs()
	for _, dir := range dirs {
		if writable(dir) {
			return dir
		}
	}
	return dirs[0]
}

func writable(dir string) bool {
	if makeDir(dir) != nil {
		return false
	}
	file, err := os.OpenFile(filepath.Join(dir, hashesFile), os.O_WRONLY|os.O_CREATE, 0o644)
	return err == nil && file.Close() == nil
}

// makeDir creates dir readable by all, so that users can share a store. The
// program's folder in the user's cache also holds private files, and stays private.
func makeDir(dir string) error {
	if cache, err := cacheDir(); err == nil && strings.HasPrefix(dir, cache) {
		if err := os.MkdirAll(filepath.Dir(cache), 0o700); err != nil {
			return err
		}
	}
	return os.MkdirAll(dir, 0o755)
}

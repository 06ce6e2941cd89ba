package config

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	fileName    = "config.json"
	projectDir  = ".sayso"
	fileVersion = 1 // a file without "version" is version 1
)

// Config is a home with the two settings files that apply in one working folder.
type Config struct {
	Home    Home
	Dir     string // the working folder, absolute
	User    File
	Project File // its Path is empty outside a project
}

// Equal reports whether two readings are of the same folder, and found the same.
func (c Config) Equal(other Config) bool {
	same := func(a, b File) bool {
		return a.Path == b.Path && bytes.Equal(a.data, b.data) && (a.err == nil) == (b.err == nil)
	}
	return c.Dir == other.Dir && same(c.User, other.User) && same(c.Project, other.Project)
}

// File is one settings file. Each package decodes the keys that it owns.
type File struct {
	Path string
	data []byte
	err  error
}

// Load reads the user's file and the nearest project's file at or above dir
// ("" is the working folder). A file that cannot be used fails when it is decoded.
func Load(home Home, dir string) (Config, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Config{}, fmt.Errorf("cannot find the working folder: %w", err)
	}
	// Climbing from a symlink would miss the project that really holds the folder.
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	config := Config{Home: home, Dir: dir, User: ReadFile(home.UserFile())}
	for ; ; dir = filepath.Dir(dir) {
		if file := ReadFile(ProjectFile(dir)); file.exists() && !sameFile(file.Path, config.User.Path) {
			config.Project = file
			return config, nil
		}
		if filepath.Dir(dir) == dir {
			return config, nil
		}
	}
}

// ProjectFile returns the path of the settings file of a project whose root is dir.
func ProjectFile(dir string) string { return filepath.Join(dir, projectDir, fileName) }

// ProjectRoot returns the folder that holds .sayso, or "" outside a project.
func (c Config) ProjectRoot() string {
	if c.Project.Path == "" {
		return ""
	}
	return filepath.Dir(filepath.Dir(c.Project.Path))
}

// ReadFile reads one settings file, which need not exist.
func ReadFile(path string) File {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return File{Path: path}
	}
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return File{Path: path, data: append([]byte{}, data...), err: err}
}

// exists reports whether there is such a file, usable or not.
func (f File) exists() bool { return f.data != nil }

// Decode fills the struct that into points to, ignoring keys that it lacks.
// An absent or blank file leaves it unchanged.
func (f File) Decode(into any) error {
	if f.err != nil {
		return fmt.Errorf("cannot read the settings: %w", f.err)
	}
	if len(bytes.TrimSpace(f.data)) == 0 {
		return nil
	}
	var header struct {
		Version int `json:"version"`
	}
	err := json.Unmarshal(f.data, &header)
	if header.Version > fileVersion {
		return fmt.Errorf("%s has version %d and this sayso reads version %d; upgrade sayso", f.Path, header.Version, fileVersion)
	}
	if err == nil {
		err = json.Unmarshal(f.data, into)
	}
	if err != nil {
		return fmt.Errorf("%s is not valid (%w); correct it", f.Path, err)
	}
	return nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

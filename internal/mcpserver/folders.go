package mcpserver

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ownFolders returns the folders that are readable whatever the client's roots.
func ownFolders(options Options) (folders []string, err error) {
	if dir, err := realFolder(options.WorkDir); err == nil && !tooWide(dir) {
		folders = append(folders, dir)
	}
	for _, given := range options.AllowDirs {
		if given == "" {
			return nil, errors.New("--allow-dir is empty; name a folder")
		}
		dir, err := realFolder(expandHome(given))
		if err != nil {
			return nil, fmt.Errorf("cannot allow %s: %w; give --allow-dir a folder that exists", given, err)
		}
		folders = appendNew(folders, dir)
	}
	return folders, nil
}

func appendNew(folders []string, dir string) []string {
	if slices.Contains(folders, dir) {
		return folders
	}
	return append(folders, dir)
}

// tooWide reports whether dir is one that a desktop client starts servers in by accident.
func tooWide(dir string) bool {
	if filepath.Dir(dir) == dir {
		return true
	}
	home, err := realFolder(expandHome("~"))
	return err == nil && within(dir, home)
}

func realFolder(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return "", errors.New("it is not a folder")
	}
	return path, nil
}

// expandHome does what a shell would have done; clients start servers without one.
func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")) {
		return home + path[1:]
	}
	return path
}

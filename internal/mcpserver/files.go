package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sayso/internal/redact"
	"sayso/internal/statetext"
)

// place is a file or folder that may be read.
type place struct {
	folder string // the readable folder that holds it
	path   string // absolute, with links resolved
	named  string // absolute, as the caller named it
}

func within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// locate finds a path in the readable folders. A relative one is tried in each in turn.
// What it says of a path outside them does not depend on whether that exists.
func (c *call) locate(ctx context.Context, given string) (place, error) {
	folders, err := c.readable(ctx)
	if err != nil {
		return place{}, err
	}
	if len(folders) == 0 {
		return place{}, errors.New("this server may read no folder; pass the text itself if the tool takes it, or ask the user to start `sayso mcp` with --allow-dir FOLDER")
	}
	holder := func(path string) int {
		return slices.IndexFunc(folders, func(folder string) bool { return within(folder, path) })
	}
	outside := false
	for _, base := range folders {
		named := filepath.Clean(expandHome(given))
		if !filepath.IsAbs(named) {
			named = filepath.Join(base, named)
		}
		path, exists := resolve(named)
		switch i := holder(path); {
		case i < 0:
			outside = true
		case !exists:
		case redact.SecretFile(named) || redact.SecretFile(path) || c.holdsKeys(path):
			return place{}, fmt.Errorf("%s exists to hold secrets, so it is never read; choose another", given)
		default:
			return place{folders[i], path, named}, nil
		}
	}
	if !outside {
		return place{}, fmt.Errorf("there is no %s among the folders that this server may read (%s); check the path", given, strings.Join(folders, ", "))
	}
	return place{}, fmt.Errorf("%s is outside the folders that this server may read (%s); ask the user to start `sayso mcp` with --allow-dir FOLDER", given, strings.Join(folders, ", "))
}

// resolve follows the links in as much of an absolute path as exists.
func resolve(path string) (resolved string, exists bool) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved, true
	}
	if parent := filepath.Dir(path); parent != path {
		resolved, _ = resolve(parent)
		return filepath.Join(resolved, filepath.Base(path)), false
	}
	return path, false
}

func (s *Server) holdsKeys(path string) bool {
	keys, _ := resolve(s.options.KeysDir)
	return s.options.KeysDir != "" && within(strings.ToLower(keys), strings.ToLower(path))
}

// open returns the place's folder and its name there. A link swapped in since locate cannot lead out of that folder.
func (p place) open() (root *os.Root, name string, err error) {
	if name, err = filepath.Rel(p.folder, p.path); err == nil {
		root, err = os.OpenRoot(p.folder)
	}
	return root, name, err
}

// readFile returns a file's bytes, and the path to check against never_send.
func (c *call) readFile(ctx context.Context, given string, maxBytes int64) (data []byte, path string, err error) {
	found, err := c.locate(ctx, given)
	if err != nil {
		return nil, "", err
	}
	root, name, err := found.open()
	if err != nil {
		return nil, "", err
	}
	defer root.Close()
	switch info, err := root.Stat(name); {
	case err != nil:
		return nil, "", err
	case !info.Mode().IsRegular(): // opening a pipe would wait for ever
		return nil, "", fmt.Errorf("%s is not a regular file; name a file", given)
	case info.Size() > maxBytes:
		return nil, "", fmt.Errorf("%s is over the limit of %d MB; split it", given, maxBytes>>20)
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	data, err = io.ReadAll(io.LimitReader(file, maxBytes))
	return data, found.named, err
}

// fill reads the file that stands in for a text argument, if one is named, and returns its path.
func (c *call) fill(ctx context.Context, text *string, argument, file string) (path string, err error) {
	switch {
	case file == "":
		return "", nil
	case *text != "":
		return "", fmt.Errorf("both %q and a file for it are given; use one", argument)
	}
	data, path, err := c.readFile(ctx, file, maxMessageMB<<20)
	if err != nil {
		return "", err
	}
	if *text, err = statetext.Decode(data); err != nil {
		return "", fmt.Errorf("%s %w", file, err)
	}
	if strings.TrimSpace(*text) == "" {
		return "", fmt.Errorf("%s is empty; check what should have filled it", file)
	}
	return path, nil
}

// require is fill for an argument that the tool cannot do without.
func (c *call) require(ctx context.Context, text *string, argument, file string) (path string, err error) {
	if file == "" && strings.TrimSpace(*text) == "" {
		return "", fmt.Errorf(`there is nothing to judge; give %q or "file"`, argument)
	}
	return c.fill(ctx, text, argument, file)
}

// paths leaves out the empty ones.
func paths(all ...string) []string {
	return slices.DeleteFunc(all, func(path string) bool { return path == "" })
}

// locateFolder is locate for a folder, by default the first readable one. The policy of its project then holds too.
func (c *call) locateFolder(ctx context.Context, given string) (place, error) {
	found, err := c.locate(ctx, cmp.Or(given, "."))
	if err != nil {
		return place{}, err
	}
	if _, err := realFolder(found.path); err != nil {
		return place{}, fmt.Errorf("%s is not a folder; name one", given)
	}
	return found, c.client.Restrict(found.path)
}

// folder is an open folder that a tool cannot leave.
type folder struct {
	*os.Root
	path  string
	files fs.FS
}

func (c *call) openFolder(ctx context.Context, given string) (folder, error) {
	found, err := c.locateFolder(ctx, given)
	if err != nil {
		return folder{}, err
	}
	outer, name, err := found.open()
	if err != nil {
		return folder{}, err
	}
	defer outer.Close()
	root, err := outer.OpenRoot(name)
	if err != nil {
		return folder{}, err
	}
	opened := folder{root, found.path, root.FS()}
	if keys, exists := resolve(c.options.KeysDir); exists && within(found.path, keys) {
		opened.files = hiding{opened.files, func(name string) bool { return c.holdsKeys(filepath.Join(found.path, name)) }}
	}
	return opened, nil
}

// hiding is a file system in which some paths cannot be opened.
type hiding struct {
	fs.FS
	hidden func(name string) bool
}

func (h hiding) Open(name string) (fs.File, error) {
	if h.hidden(name) {
		return nil, fs.ErrPermission
	}
	return h.FS.Open(name)
}

// Stat does not open the file, as [fs.Stat] otherwise would, which on a pipe waits for ever.
func (h hiding) Stat(name string) (fs.FileInfo, error) { return fs.Stat(h.FS, name) }

package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// sessionless is the first version of the protocol in which a server cannot call its client.
	sessionless = "2026-07-28"

	rootsKey      = "roots"
	rootsPatience = 5 * time.Second
)

// errNeedRoots ends a call that the client is to repeat with its roots.
var errNeedRoots = errors.New("the client's roots are needed")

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

// applyPolicy brings in the policy of every folder before text can leave the process, whether or not the call names a file.
func (c *call) applyPolicy(ctx context.Context) error {
	if info, err := c.client.Info(); err != nil || !info.Remote() {
		return nil // the tool reports a bad setting, if it needs the model at all
	}
	_, err := c.readable(ctx)
	return err
}

// readable returns the folders that this call may read, the client's first, and holds the call to their policies.
func (c *call) readable(ctx context.Context) ([]string, error) {
	if c.allowed != nil {
		return c.allowed, nil
	}
	roots, err := c.roots(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.restrict(roots); err != nil {
		return nil, err
	}
	c.allowed = []string{}
	if c.options.Trusted {
		c.allowed = append(c.allowed, roots...)
	}
	for _, dir := range c.folders {
		c.allowed = appendNew(c.allowed, dir)
	}
	return c.allowed, nil
}

// roots asks anew for each call, since they change as the user opens folders.
func (c *call) roots(ctx context.Context) (folders []string, err error) {
	if offers := c.request.ClientCapabilities(); offers == nil || offers.RootsV2 == nil {
		return nil, nil
	}
	listed, answered := c.request.Params.InputResponses[rootsKey].(*mcp.ListRootsResult)
	switch {
	case answered:
	case c.request.ProtocolVersion() >= sessionless:
		return nil, errNeedRoots
	default:
		ctx, cancel := context.WithTimeout(ctx, rootsPatience)
		defer cancel()
		if listed, err = c.request.Session.ListRoots(ctx, nil); err != nil {
			return nil, c.withoutRoots(err)
		}
	}
	for _, root := range listed.Roots {
		if dir, err := rootFolder(root); err == nil { // the others are not folders of this machine
			folders = appendNew(folders, dir)
		}
	}
	return folders, nil
}

// withoutRoots lets a call go on in the server's own folders, unless an unknown root might forbid sending.
func (c *call) withoutRoots(cause error) error {
	if info, err := c.client.Info(); err == nil && !info.Remote() {
		return nil
	}
	return fmt.Errorf("nothing was sent: the client offers roots but did not list them (%w), so their data policy is unknown; try again", cause)
}

func rootFolder(root *mcp.Root) (string, error) {
	if root == nil {
		return "", errors.New("no root")
	}
	uri, err := url.Parse(root.URI)
	if err != nil || uri.Scheme != "file" || uri.Host != "" && uri.Host != "localhost" || uri.Path == "" {
		return "", errors.New("not a local file")
	}
	if drive := uri.Path[1:]; filepath.VolumeName(drive) != "" { // file:///C:/work
		return realFolder(drive)
	}
	return realFolder(uri.Path)
}

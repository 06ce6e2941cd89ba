//nolint:staticcheck // the protocol deprecates roots, but they are how today's clients name their project
package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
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

func rootsRequest() *mcp.CallToolResult {
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{rootsKey: &mcp.ListRootsParams{}}}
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
	if refusal, ok := errors.AsType[*jsonrpc.Error](cause); ok && refusal.Code == jsonrpc.CodeMethodNotFound {
		return nil // it has none after all
	}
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

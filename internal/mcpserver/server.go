// Package mcpserver offers sayso's tools to agents over the Model Context Protocol.
package mcpserver

import (
	"context"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso"
	"sayso/internal/version"
	"sayso/protocol"
	"sayso/tools/review"
)

// maxMessageMB bounds one message, and one text file that a tool reads whole.
const maxMessageMB = 16

// Options set up a server.
type Options struct {
	WorkDir   string   // readable, unless it is the home folder or above it
	AllowDirs []string // readable in any case
	KeysDir   string   // where saved keys are; never readable

	// Trusted says that the client may do what the user can: run commands, and widen the readable folders with its roots.
	Trusted bool

	// Escape adds "none of these" to choices, if the user's settings say so.
	Escape func(...protocol.Question) ([]protocol.Question, error)
	// GitDiff returns what changed in a repository since a commit.
	GitDiff func(ctx context.Context, repo, base string) (review.Input, error)
}

// Server answers any number of clients and calls at once, through one client and so under one spending cap.
type Server struct {
	mcp     *mcp.Server
	client  *sayso.Client
	options Options
	folders []string // from the options, with links resolved
	life    context.Context
}

const instructions = `sayso judges text with a small decision model: it answers yes/no, pick-one and level questions with probabilities, and writes no prose.
Use it for many small judgments, or for a second opinion; do the writing and explaining yourself.
Its scores are a model's judgment, not a proof. Where a result says that it is unsure, look for yourself.
Where a tool takes a file, pass the path and do not paste the text.`

// New returns a server. When ctx ends, so do its calls.
func New(ctx context.Context, client *sayso.Client, options Options) (*Server, error) {
	folders, err := ownFolders(options)
	if err != nil {
		return nil, err
	}
	s := &Server{client: client, options: options, folders: folders, life: ctx}
	if err := s.restrict(folders); err != nil {
		return nil, err
	}
	s.mcp = mcp.NewServer(&mcp.Implementation{Name: "sayso", Version: version.String()}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	s.addQuestions()
	s.addSkills()
	s.addKit()
	return s, nil
}

// Folders returns the folders that are readable whatever the client's roots.
func (s *Server) Folders() []string { return s.folders }

func (s *Server) restrict(folders []string) error {
	for _, dir := range folders {
		if err := s.client.Restrict(dir); err != nil {
			return err
		}
	}
	return nil
}

// withhold leaves a tool out of the list, and tells a client that calls it anyway why.
func (s *Server) withhold(name, why string) {
	s.mcp.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if list, ok := result.(*mcp.ListToolsResult); ok && list != nil {
				list.Tools = slices.DeleteFunc(list.Tools, func(tool *mcp.Tool) bool { return tool.Name == name })
			}
			return result, err
		}
	})
	s.mcp.AddTool(&mcp.Tool{Name: name, InputSchema: &jsonschema.Schema{Type: "object"}},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return failure(why), nil })
}

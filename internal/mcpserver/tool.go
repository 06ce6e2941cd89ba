package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso"
)

// tool is what a client's model is told about a tool, beside its schemas.
type tool struct {
	name, title, description string

	optional []string // arguments that the tool's own Input requires, but that a file can stand in for
	runs     bool     // it runs commands
}

// call is one call of a tool.
type call struct {
	*Server
	request *mcp.CallToolRequest
	progress

	allowed []string // nil until the roots are known
}

// add registers a tool. The SDK's typed registration passes arguments through
// a map, which would lose the order of a question's options.
func add[In, Out any](s *Server, t tool, run func(context.Context, *call, In) (Out, error)) {
	input := inputSchema[In](t.optional)
	info, err := s.client.Info()
	s.mcp.AddTool(&mcp.Tool{
		Name: t.name, Title: t.title, Description: t.description,
		InputSchema: input, OutputSchema: outputSchema[Out](),
		Annotations: &mcp.ToolAnnotations{
			Title: t.title, ReadOnlyHint: !t.runs, IdempotentHint: !t.runs, DestructiveHint: &t.runs,
			OpenWorldHint: new(t.runs || err != nil || info.Remote()),
		},
	}, s.handler(input, func(ctx context.Context, c *call) (any, error) {
		var in In
		if err := decode(c.request.Params.Arguments, &in); err != nil {
			return nil, err
		}
		if err := c.applyPolicy(ctx); err != nil {
			return nil, err
		}
		return run(ctx, c, in)
	}))
}

// partial is an error that comes with a result worth returning.
type partial struct{ error }

func (p partial) Unwrap() error { return p.error }

func (s *Server) handler(input *jsonschema.Schema, run func(context.Context, *call) (any, error)) mcp.ToolHandler {
	validate := validator(input)
	return func(ctx context.Context, request *mcp.CallToolRequest) (result *mcp.CallToolResult, _ error) {
		defer func() { // one bad call must not take the agent's other tools away
			if cause := recover(); cause != nil {
				result = failure(fmt.Sprintf("sayso has a bug: %v; please report it", cause))
			}
		}()
		if err := validate(request.Params.Arguments); err != nil {
			return failure(err.Error()), nil
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.life, cancel)()

		ctx, meter := sayso.Meter(ctx)
		out, err := run(ctx, &call{Server: s, request: request, progress: newProgress(ctx, request)})
		_, keep := errors.AsType[partial](err)
		switch {
		case errors.Is(err, errNeedRoots):
			return rootsRequest(), nil
		case err == nil:
			return success(out, meter())
		case keep:
			return halfDone(explain(err, input), out, meter())
		case ctx.Err() != nil:
			return failure("the call was cancelled, or the server is stopping"), nil
		default:
			return failure(explain(err, input)), nil
		}
	}
}

// explain words an error for a caller that has arguments where the command has flags.
func explain(err error, input *jsonschema.Schema) string {
	message := err.Error()
	if errors.Is(err, sayso.ErrBudget) {
		return message + ". The cap holds for all of this server's calls, and only the user can raise it, by restarting `sayso mcp` with that flag"
	}
	words := strings.SplitAfter(message, " ")
	for i, word := range words {
		flag, isFlag := strings.CutPrefix(strings.TrimRight(word, " ,;."), "--")
		for _, name := range []string{strings.ReplaceAll(flag, "-", "_"), flag + "s", flag + "_seconds"} {
			if isFlag && input.Properties[name] != nil {
				words[i] = strings.Replace(word, "--"+flag, `"`+name+`"`, 1)
			}
		}
	}
	return strings.Join(words, "")
}

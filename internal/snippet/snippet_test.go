package snippet_test

import (
	"bytes"
	"context"
	"go/format"
	"io"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"

	"sayso"
	"sayso/internal/plain"
	"sayso/internal/render"
	"sayso/internal/snippet"
	"sayso/protocol"
)

// paste reads a snippet as a shell does, and returns what its one program would get. It runs no program.
func paste(t *rapid.T, text string) (args []string, stdin []byte) {
	script, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	runner, err := interp.New(interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc {
		return func(ctx context.Context, given []string) (err error) {
			if args != nil {
				t.Errorf("a second program in %s", text)
			}
			if args = given; interp.HandlerCtx(ctx).Stdin != nil {
				stdin, err = io.ReadAll(interp.HandlerCtx(ctx).Stdin)
			}
			return err
		}
	}))
	if err == nil {
		err = runner.Run(context.Background(), script)
	}
	if err != nil {
		t.Fatal(err)
	}
	return args, stdin
}

func requestOf(t *rapid.T, args []string, stdin []byte) protocol.Request {
	if stdin != nil {
		request, _, err := protocol.UnmarshalRequest(stdin)
		if err != nil {
			t.Fatal(err)
		}
		return request
	}
	var entries []string
	for flag := range slices.Chunk(args[3:len(args)-2], 2) {
		entries = append(entries, flag[1])
	}
	question, err := plain.Typed(protocol.Type(args[1]), args[2], entries)
	if err != nil || strings.HasPrefix(args[2], "-") {
		t.Fatalf("%q is no command: %v", args, err)
	}
	return protocol.Request{State: protocol.Text(args[len(args)-1]), Questions: []protocol.Question{question}}
}

func TestSnippetsKeepTextAsText(t *testing.T) {
	client := sayso.New(&sayso.Options{Provider: "local", Home: t.TempDir(), Dir: t.TempDir()})
	defer client.Close()
	pieces := rapid.SampledFrom([]string{"a", "é", " b ", "'", `"`, "`x`", "$(x)", "$x", `\`, "!x", "-", "=", ",", "|", "%s", "*", "\n", "\nJSON\n", "\t", "\x1b"})
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.TrimSpace(strings.Join(rapid.SliceOfN(pieces, 0, 4).Draw(t, "pieces"), "") + "z")
	})
	rapid.Check(t, func(t *rapid.T) {
		asked, one, other := text.Draw(t, "question"), text.Draw(t, "one")+"1", text.Draw(t, "other")
		questions := []protocol.Question{protocol.Noul(asked), protocol.Score(asked, one, other), protocol.Choice(asked, one).WithOption(other, one)}
		request := protocol.Request{State: protocol.Text(text.Draw(t, "state")), Questions: []protocol.Question{rapid.SampledFrom(questions).Draw(t, "kind")}}
		want, _ := protocol.MarshalRequest(request, "m")

		command, commandErr := snippet.Command(request, sayso.Options{})
		curl, curlErr := snippet.Curl(request, client)
		if commandErr != nil || curlErr != nil {
			t.Fatal(commandErr, curlErr)
		}
		for _, pasted := range []string{command, curl} {
			args, stdin := paste(t, pasted)
			if got, _ := protocol.MarshalRequest(requestOf(t, args, stdin), "m"); !bytes.Equal(got, want) || render.Block(pasted) != pasted {
				t.Fatalf("%s\nasks %s\nwant %s", pasted, got, want)
			}
		}
		program := snippet.Go(request, sayso.Options{Provider: "local"})
		if formatted, err := format.Source([]byte(program)); err != nil || string(formatted) != program {
			t.Fatalf("%s\nis not formatted Go: %v", program, err)
		}
	})
}

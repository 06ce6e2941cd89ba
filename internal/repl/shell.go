package repl

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"mvdan.cc/sh/v3/syntax"

	"sayso/internal/child"
	"sayso/internal/render"
	"sayso/internal/statetext"
	"sayso/protocol"
)

const previewLines = 3

// shellCommand is a command that the user typed.
type shellCommand struct {
	line    string
	program string   // set only if the line is one simple command, and so can be trusted by its program
	words   []string // its literal words, some of which may name files
}

func parseShell(line string) shellCommand {
	command := shellCommand{line: line}
	// A comment is kept so that it counts against the line: the parser lets a backslash continue one, and shells do not.
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(line), "")
	if err != nil {
		return command
	}
	// The parser does not know what cmd.exe makes of a line.
	simple := len(file.Stmts) == 1 && runtime.GOOS != "windows"
	for node := range syntax.Preorder(file) {
		simple = simple && isInert(node)
		if word, ok := node.(*syntax.Word); ok {
			command.words = append(command.words, pathIn(line[word.Pos().Offset():word.End().Offset()]))
		}
	}
	if simple {
		if name := file.Stmts[0].Cmd.(*syntax.CallExpr).Args[0].Lit(); !strings.ContainsAny(name, `*?[{\`) {
			command.program = name
		}
	}
	return command
}

// isInert reports whether a piece of syntax can only give a program its arguments.
func isInert(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Stmt:
		return !node.Background && !node.Negated && node.Cmd != nil
	case *syntax.ParamExp:
		return node.Short && node.Index == nil
	case *syntax.SglQuoted:
		return !node.Dollar // shells disagree on where $'…' ends
	case *syntax.File, *syntax.CallExpr, *syntax.Word, *syntax.Lit, *syntax.DblQuoted:
		return true
	default:
		return false
	}
}

// files returns the files that the command names, so that never_send holds for "cat FILE" as it does for /load.
func (c shellCommand) files() []string {
	var files []string
	for _, word := range c.words {
		matches, _ := filepath.Glob(expandHome(word)) // a word that is no pattern matches nothing
		for _, path := range matches {
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				files = append(files, path)
			}
		}
	}
	return files
}

func (s *session) run(line string) step {
	command := parseShell(line)
	if slices.Contains(s.trusted, command.program) {
		return s.start(command)
	}
	return step{confirm: &command}
}

// choices returns the lines that ask whether to run the command.
func (c shellCommand) choices(style render.Style) []string {
	second := style.Dim(hang(style, "   ", "always asked, since this is not one simple command"))
	if c.program != "" {
		second = hang(style, "2  ", "yes, and stop asking for "+render.Cut(render.Line(c.program), maxNameColumns)+" in this run (trusts it with any arguments)")
	}
	return strings.Split("1  yes\n"+second+"\n3  no", "\n")
}

// hang wraps text behind a label.
func hang(style render.Style, label, text string) string {
	indent := ansi.StringWidth(label)
	return label + style.Wrap(text, indent)[indent:]
}

// decide takes the reply to a confirmation, and reports whether it was one of those offered.
func (s *session) decide(command shellCommand, reply string) (step, bool) {
	switch {
	case reply == "1":
		return s.start(command), true
	case reply == "2" && command.program != "":
		s.trusted = append(s.trusted, command.program)
		return s.start(command), true
	case reply == "3":
		return step{text: s.note("not run")}, true
	}
	return step{}, false
}

func (s *session) start(command shellCommand) step {
	return step{doing: "running", work: func(ctx context.Context) outcome {
		files := command.files()
		result, err := child.Command{Line: command.line, Keep: statetext.MaxBytes}.Run(ctx)
		output := state{name: "$ " + command.line, source: "command", files: files}
		if result.Status != 0 {
			output.name = fmt.Sprintf("%s, exit %d", render.Cut(render.Line(output.name), maxNameColumns-10), result.Status)
		}
		if err == nil {
			output.text, err = outputText(result)
		}
		return func() string {
			if err != nil {
				return s.replace(output, err)
			}
			return s.preview(output.text) + s.replace(output, nil)
		}
	}}
}

func outputText(result child.Result) (string, error) {
	const name = "the command's output"
	if result.Size > len(result.Output) {
		return "", protocol.StateTooLarge(name, render.Count(result.Size, "byte"))
	}
	text, err := statetext.Read(name, bytes.NewReader(result.Output))
	if text = ansi.Strip(text); errors.Is(err, statetext.ErrEmpty) || err == nil && text == "" {
		err = fmt.Errorf("the command printed nothing (exit %d), so there is nothing to load", result.Status)
	}
	return text, err
}

// preview shows how a command's output ends.
func (s *session) preview(text string) string {
	var shown strings.Builder
	lines := strings.Split(text, "\n")
	for _, line := range lines[max(len(lines)-previewLines, 0):] {
		shown.WriteString(s.style.Dim(render.Cut("  ┆ "+printable(line), s.style.Width)) + "\n")
	}
	return shown.String()
}

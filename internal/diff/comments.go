package diff

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// commentSyntax is how a language marks comments. In one that is not known, every line is code.
type commentSyntax struct{ line, open, shut string }

func syntaxOf(name string) commentSyntax {
	base := strings.ToLower(path.Base(name))
	switch kind := strings.TrimPrefix(path.Ext(base), "."); {
	case listed(kind, "go c h cc cpp cxx hpp m cs java kt kts scala groovy gradle swift rs js jsx mjs cjs ts tsx dart php proto zig sol scss less"):
		return commentSyntax{"//", "/*", "*/"}
	case listed(kind, "py pyi rb sh bash zsh fish pl r ex exs jl ps1 yml yaml toml tf ini cfg conf mk cmake nix txt gitignore"),
		listed(base, "makefile dockerfile gemfile rakefile codeowners"):
		return commentSyntax{line: "#"}
	case listed(kind, "sql"):
		return commentSyntax{"--", "/*", "*/"}
	case listed(kind, "lua hs elm"):
		return commentSyntax{line: "-- "}
	case listed(kind, "css"):
		return commentSyntax{"", "/*", "*/"}
	case listed(kind, "html htm xml svg vue svelte"):
		return commentSyntax{"", "<!--", "-->"}
	default:
		return commentSyntax{}
	}
}

// directive matches a comment that a compiler or a checker obeys.
var directive = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(#!|//go:|// \+build|//export |#cgo |/\*!)|(?i:\b(nolint|nosec|noqa|nosemgrep|eslint-|pragma)|@ts-|type: ignore|pylint:|# syntax=)`)
})

// isComment reports whether a line is blank or only a comment. A line that opens a block
// and leaves it open is one too; see [File.ChangesCode].
func (s commentSyntax) isComment(line string) bool {
	line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
	switch {
	case line == "":
		return true
	case s.line != "" && strings.HasPrefix(line, s.line):
		return !directive().MatchString(line)
	case s.open == "":
		return false
	}
	inBlock := strings.HasPrefix(line, s.open) || strings.HasPrefix(line, s.shut) ||
		s.open == "/*" && strings.HasPrefix(line+" ", "* ") && !strings.HasSuffix(line, ";") && !strings.HasSuffix(line, "{")
	_, after, _ := strings.Cut(line, s.shut)
	return inBlock && after == "" && !directive().MatchString(line)
}

// Code returns the lines that are not comments in the file's language, without the space around them.
func (f File) Code(lines []string) []string {
	var code []string
	syntax := syntaxOf(f.Path)
	for _, line := range lines {
		if !syntax.isComment(line) {
			code = append(code, strings.TrimSpace(line))
		}
	}
	return code
}

// ChangesCode reports whether a hunk does more than change comments.
func (f File) ChangesCode(hunk Hunk) bool {
	before, openBefore := f.live(hunk, '-')
	after, openAfter := f.live(hunk, '+')
	return openBefore != openAfter || !slices.Equal(before, after)
}

// live returns the code on one side of a hunk that no block comment hides, and whether a block is left open.
func (f File) live(hunk Hunk, side byte) (code []string, open bool) {
	syntax := syntaxOf(f.Path)
	for _, marked := range hunk.Lines {
		if marked[0] != side && marked[0] != ' ' {
			continue
		}
		line := strings.TrimSpace(marked[1:])
		hidden := open
		if syntax.open != "" && (open || strings.HasPrefix(line, syntax.open)) {
			_, after, shut := strings.Cut(line, syntax.shut)
			open, hidden = !shut, hidden && after == ""
		}
		if !hidden && !syntax.isComment(line) {
			code = append(code, marked[1:])
		}
	}
	return code, open
}

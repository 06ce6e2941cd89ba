// Package diff reads unified diffs, and finds in them the signs of unfinished or untested work.
package diff

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Change is what happened to a file as a whole.
type Change string

// The changes.
const (
	Modified Change = "modified"
	Added    Change = "added"
	Deleted  Change = "deleted"
	Renamed  Change = "renamed"
)

// File is one file's part of a diff. A binary, a pure rename or a change of mode has no hunks.
type File struct {
	Path    string
	OldPath string // differs from Path after a rename
	Change  Change
	Binary  bool
	NewMode string // set if the mode changed, or the file is new
	Hunks   []Hunk
}

// Hunk is a run of changed lines with their context.
type Hunk struct {
	Line    int      // where it starts in the new file
	Heading string   // the function that git names after the line numbers
	Lines   []string // each with its "+", "-" or " "
}

// Added returns the new lines.
func (h Hunk) Added() []string { return h.marked("+") }

// Removed returns the lines that are gone.
func (h Hunk) Removed() []string { return h.marked("-") }

func (h Hunk) marked(mark string) []string {
	var lines []string
	for _, line := range h.Lines {
		if text, ok := strings.CutPrefix(line, mark); ok {
			lines = append(lines, text)
		}
	}
	return lines
}

// Parse reads the output of git diff, git show or diff -u. Blank text is a diff of no files.
//
// People and agents also write diffs by hand, with line counts that are wrong. Parsers that
// trust the counts refuse those or drop lines, so here a hunk ends where its lines do.
func Parse(text string) ([]File, error) {
	if strings.Contains(text, "\x1b[") {
		text = ansi.Strip(text)
	}
	p := parser{
		lines:  strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n"),
		header: regexp.MustCompile(`^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)`),
	}
	for p.at < len(p.lines) {
		if err := p.next(); err != nil {
			return nil, err
		}
	}
	if len(p.files) == 0 && strings.TrimSpace(text) != "" {
		return nil, errors.New("the input is not a unified diff; pass the output of git diff or diff -u")
	}
	return p.files, nil
}

type parser struct {
	lines  []string
	at     int
	header *regexp.Regexp
	files  []File
	open   bool // the last file's git header is still being read
}

func (p *parser) next() error {
	line := p.lines[p.at]
	switch {
	case strings.HasPrefix(line, "diff --cc "), strings.HasPrefix(line, "diff --combined "):
		return errors.New("this is the combined diff of a merge; diff it against one parent, as with git diff HEAD^")
	case strings.HasPrefix(line, "diff --git "):
		path := gitPath(strings.TrimPrefix(line, "diff --git "))
		p.files, p.open = append(p.files, File{Path: path, OldPath: path, Change: Modified}), true
	case p.atFileNames():
		p.readFileNames(cleanPath(line[4:]), cleanPath(p.lines[p.at+1][4:]))
		p.at++
	case strings.HasPrefix(line, "@@") && len(p.files) > 0:
		p.readHunk()
		return nil
	case p.open:
		p.files[len(p.files)-1].readGitHeader(line)
		p.open = line != "" && !strings.HasPrefix(line, "Binary files ")
	case strings.HasPrefix(line, "Binary files ") && strings.HasSuffix(line, " differ"):
		_, path, _ := strings.Cut(strings.TrimSuffix(line, " differ"), " and ")
		p.files = append(p.files, File{Path: cleanPath(path), OldPath: cleanPath(path), Change: Modified, Binary: true})
	}
	p.at++
	return nil
}

func (p *parser) startsWith(ahead int, prefix string) bool {
	return p.at+ahead < len(p.lines) && strings.HasPrefix(p.lines[p.at+ahead], prefix)
}

func (p *parser) atFileNames() bool {
	return p.startsWith(0, "--- ") && p.startsWith(1, "+++ ") && p.startsWith(2, "@@")
}

func (p *parser) readFileNames(before, after string) {
	if !p.open {
		p.files = append(p.files, File{Change: Modified})
	}
	file := &p.files[len(p.files)-1]
	file.Path, file.OldPath, p.open = cmp.Or(after, before), cmp.Or(before, after), false
	if before == "" {
		file.Change = Added
	} else if after == "" {
		file.Change = Deleted
	}
}

func (f *File) readGitHeader(line string) {
	words := strings.SplitN(line, " ", 3)
	if len(words) < 3 {
		return
	}
	switch value := words[2]; words[0] + " " + words[1] {
	case "new file":
		f.Change, f.NewMode = Added, strings.TrimPrefix(value, "mode ")
	case "deleted file":
		f.Change = Deleted
	case "new mode":
		f.NewMode = value
	case "rename from":
		f.Change, f.OldPath = Renamed, unquote(value)
	case "rename to":
		f.Path = unquote(value)
	case "copy to":
		f.Change, f.Path = Added, unquote(value)
	case "Binary files", "GIT binary":
		f.Binary = true
	}
}

func (p *parser) readHunk() {
	var hunk Hunk
	before, after := 0, 0 // lines still due on each side
	if numbers := p.header.FindStringSubmatch(p.lines[p.at]); numbers != nil {
		before, _ = strconv.Atoi(cmp.Or(numbers[1], "1"))
		hunk.Line, _ = strconv.Atoi(numbers[2])
		after, _ = strconv.Atoi(cmp.Or(numbers[3], "1"))
		hunk.Heading = numbers[4]
	}
	for p.at++; p.at < len(p.lines); p.at++ {
		line := cmp.Or(p.lines[p.at], " ") // editors strip the mark of an empty context line
		lastChangeLooksLikeNames := before == 1 && after == 1 && p.startsWith(2, "@@ -") && !p.startsWith(0, "--- a/")
		mailSignature := line == "-- " && before <= 0
		if !strings.Contains(`+- \`, line[:1]) || p.atFileNames() && !lastChangeLooksLikeNames || mailSignature {
			break
		}
		if line[0] == '-' || line[0] == ' ' {
			before--
		}
		if line[0] == '+' || line[0] == ' ' {
			after--
		}
		if line[0] != '\\' {
			hunk.Lines = append(hunk.Lines, line)
		}
	}
	file := &p.files[len(p.files)-1]
	file.Hunks, p.open = append(file.Hunks, hunk), false
}

// gitPath finds the path in "a/PATH b/PATH". The halves are equal unless later lines name them.
func gitPath(both string) string { return cleanPath(strings.TrimSpace(both[len(both)/2:])) }

// cleanPath drops a time stamp, quotes and git's prefix. /dev/null becomes "".
func cleanPath(path string) string {
	path, _, _ = strings.Cut(path, "\t")
	if path = unquote(path); path == "/dev/null" {
		return ""
	}
	if strings.HasPrefix(path, "a/") || strings.HasPrefix(path, "b/") {
		return path[2:]
	}
	return path
}

func unquote(path string) string {
	if plain, err := strconv.Unquote(path); err == nil {
		return plain
	}
	return path
}

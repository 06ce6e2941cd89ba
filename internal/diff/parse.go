// Package diff reads unified diffs, and finds in them the signs of unfinished or untested work.
package diff

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Change is what happened to a file as a whole.
type Change string

// The changes.
const (
	Modified Change = "modified"
	Added    Change = "added"
	Deleted  Change = "deleted"
	Renamed  Change = "renamed"
	Unshown  Change = "unshown" // the diff says that it differs, and not how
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

// Parts returns the file's hunks, or one empty hunk for a change that has no lines.
func (f File) Parts() []Hunk {
	if len(f.Hunks) == 0 {
		return []Hunk{{}}
	}
	return f.Hunks
}

// Locations returns where the file may be on disk, if the diff's paths start from root.
// diff -r and git's --src-prefix put a folder of their own in front.
func (f File) Locations(root string) []string {
	paths := []string{f.Path, f.OldPath}
	if _, inner, nested := strings.Cut(f.Path, "/"); nested && f.Path != f.OldPath && strings.HasSuffix(f.OldPath, "/"+inner) {
		paths = append(paths, inner)
	}
	for i, path := range paths {
		if !filepath.IsAbs(path) {
			paths[i] = filepath.Join(root, path)
		}
	}
	return paths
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
	text = strings.TrimPrefix(text, "\uFEFF")
	if strings.Contains(text, "\x1b[") { // only colours: any other escape is part of a changed line
		text = regexp.MustCompile(`\x1b\[[\d;]*m`).ReplaceAllString(text, "")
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
		p.readFileNames(cleanPaths(line[4:], p.lines[p.at+1][4:]))
		p.at++
	case strings.HasPrefix(line, "@@") && len(p.files) > 0:
		return p.readHunk()
	case strings.HasPrefix(line, "Only in ") && strings.Contains(line, ": "):
		p.addUnshown(strings.Replace(strings.TrimPrefix(line, "Only in "), ": ", "/", 1))
	case strings.HasPrefix(line, "Submodule ") && strings.Contains(line, ".."):
		p.addUnshown(strings.Fields(line)[1])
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

func (p *parser) addUnshown(path string) {
	p.files, p.open = append(p.files, File{Path: path, OldPath: path, Change: Unshown}), false
}

// atHeader reports whether the line starts something other than a hunk's body.
func (p *parser) atHeader() bool {
	return slices.ContainsFunc([]string{"@@", "diff ", "Index: ", "commit ", "From ", "Only in ", "Binary files ", "Submodule "},
		func(prefix string) bool { return p.startsWith(0, prefix) })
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

func (p *parser) readHunk() error {
	var hunk Hunk
	before, after := 0, 0 // lines still due on each side
	start, numbers := p.at, p.header.FindStringSubmatch(p.lines[p.at])
	if numbers != nil {
		before, _ = strconv.Atoi(cmp.Or(numbers[1], "1"))
		hunk.Line, _ = strconv.Atoi(numbers[2])
		after, _ = strconv.Atoi(cmp.Or(numbers[3], "1"))
		hunk.Heading = numbers[4]
	}
	for p.at++; p.at < len(p.lines); p.at++ {
		line := cmp.Or(p.lines[p.at], " ") // editors strip the mark of an empty context line
		lastChangeLooksLikeNames := before == 1 && after == 1 && p.startsWith(2, "@@ -") && !p.startsWith(0, "--- a/")
		mailSignature := line == "-- " && before <= 0
		unmarked := !strings.ContainsAny(line[:1], `+- \`)
		complete := numbers != nil && before <= 0 && after <= 0
		if unmarked && (complete || p.atHeader()) || p.atFileNames() && !lastChangeLooksLikeNames || mailSignature {
			break
		}
		if unmarked { // context that lost its space
			line = " " + line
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
	if !slices.ContainsFunc(hunk.Lines, func(line string) bool { return line[0] != ' ' }) {
		return fmt.Errorf("the hunk at line %d of the diff has no + or - line; pass a whole unified diff, made without --word-diff", start+1)
	}
	return nil
}

// gitPath finds the path in "a/PATH b/PATH". The halves are equal unless later lines name them.
func gitPath(both string) string {
	_, path := cleanPaths(strings.TrimSpace(both[:len(both)/2]), strings.TrimSpace(both[len(both)/2:]))
	return path
}

// cleanPaths also drops the prefixes of git's diff.mnemonicPrefix, such as i/ and w/.
func cleanPaths(before, after string) (string, string) {
	before, after = cleanPath(before), cleanPath(after)
	mnemonic := func(path string) bool {
		return path == "" || len(path) > 2 && path[1] == '/' && strings.ContainsAny(path[:1], "ciwo")
	}
	if mnemonic(before) && mnemonic(after) && before != after {
		return before[min(2, len(before)):], after[min(2, len(after)):]
	}
	return before, after
}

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

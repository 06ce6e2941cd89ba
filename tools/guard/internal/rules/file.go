// Package rules matches commands against the guard's rules.
//
// Rules are plain text, in the format that docs/guard-rules.md describes. The guard runs before every
// command of an agent, so the built-in text is only scanned: a rule is read when its program comes up.
package rules

import (
	_ "embed"
	"errors"
	"fmt"
	"iter"
	"strings"
)

// Verdict is what a rule says of a command.
type Verdict string

// The verdicts, from the mildest.
const (
	Allow Verdict = "allow"
	Ask   Verdict = "ask"
	Block Verdict = "block"
)

// Rule is one objection, or in a user's file one exemption.
type Rule struct {
	ID      string
	Verdict Verdict
	Why     string
	Safer   string
	Hits    []string // commands that it must match
	Misses  []string // commands that it must leave alone

	match, unless []string
	file          *File
}

// File is the text of some rules.
type File struct {
	Name  string
	text  string
	sets  map[string]string
	index []entry
}

var (
	//go:embed builtin/cloud.rules
	cloudRules string
	//go:embed builtin/data.rules
	dataRules string
	//go:embed builtin/files.rules
	fileRules string
	//go:embed builtin/general.rules
	generalRules string
	//go:embed builtin/git.rules
	gitRules string
	//go:embed builtin/secrets.rules
	secretRules string
	//go:embed builtin/system.rules
	systemRules string
)

// Builtin returns the rules that ship with the guard. Their syntax is checked by the tests.
func Builtin() (files []*File) {
	for _, text := range []string{fileRules, gitRules, dataRules, cloudRules, systemRules, secretRules, generalRules} {
		files = append(files, &File{Name: "built-in", text: text})
	}
	return files
}

// Parse checks the syntax of a rules file.
func Parse(name, text string) (*File, error) {
	var tidy strings.Builder
	for line := range strings.Lines(text) {
		tidy.WriteString("\n" + strings.TrimSpace(strings.ReplaceAll(line, "\t", " ")))
	}
	f := &File{Name: name, text: tidy.String()}
	inRule := false
	for number, line := range strings.Split(f.text, "\n") {
		key, value := field(line)
		inRule = inRule || key == "rule"
		if err := f.checkLine(key, value, inRule); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	for _, r := range f.Rules() {
		if len(r.match) == 0 || r.Verdict != Allow && (r.Why == "" || r.Safer == "") {
			return nil, fmt.Errorf("%s: rule %s is incomplete; give it a match line and, unless it allows, why and safer lines", name, r.ID)
		}
	}
	return f, nil
}

func (f *File) checkLine(key, value string, inRule bool) error {
	switch key {
	case "":
	case "version":
		if value != "1" {
			return fmt.Errorf("version %s is not known to this release; upgrade sayso", value)
		}
	case "set":
		if name, words := field(value); !strings.HasPrefix(name, "$") || words == "" || strings.ContainsAny(words, "$ ") {
			return errors.New("a set is malformed; write set $NAME a|b|c, with no set inside it")
		}
	case "rule":
		if _, verdict := field(value); Verdict(verdict) != Allow && Verdict(verdict) != Ask && Verdict(verdict) != Block {
			return errors.New("a rule has no verdict; write rule NAME ask, block or allow")
		}
	case "match", "unless", "why", "safer", "hit", "miss":
		if !inRule || value == "" {
			return fmt.Errorf("%s is empty or outside a rule; put it, with its text, below a rule line", key)
		}
		if key == "match" || key == "unless" {
			return f.checkPattern(value)
		}
	default:
		return fmt.Errorf("%q is not a keyword; use rule, why, safer, match, unless, hit, miss or set", key)
	}
	return nil
}

// field splits a line into its first word and the rest. A comment has neither.
func field(line string) (key, value string) {
	if strings.HasPrefix(line, "#") {
		return "", ""
	}
	key, value, _ = strings.Cut(line, " ")
	return key, strings.TrimSpace(value)
}

// values yields the rest of each line of text that starts with prefix.
func values(text, prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			_, rest, ok := strings.Cut(text, prefix)
			if !ok {
				return
			}
			line, _, _ := strings.Cut(rest, "\n")
			if text = rest[len(line):]; !yield(strings.TrimSpace(line)) {
				return
			}
		}
	}
}

// blocks returns the text of each rule, from its name on.
func (f *File) blocks() []string { return strings.Split(f.text, "\nrule ")[1:] }

// Rules reads every rule of the file.
func (f *File) Rules() []*Rule {
	var rules []*Rule
	for _, block := range f.blocks() {
		rules = append(rules, f.rule(block))
	}
	return rules
}

// entry is a rule that has not been read yet, under the first term of one of its patterns.
type entry struct{ programs, block string }

// about reads the rules that have a pattern for this program.
func (f *File) about(program string) (rules []*Rule) {
	if f.index == nil {
		for _, block := range f.blocks() {
			for pattern := range values(block, "\nmatch ") {
				programs, _ := field(pattern)
				f.index = append(f.index, entry{programs, block})
			}
		}
	}
	read := ""
	for _, e := range f.index {
		if e.block != read && f.namesProgram(e.programs, program) {
			rules, read = append(rules, f.rule(e.block)), e.block
		}
	}
	return rules
}

func (f *File) rule(block string) *Rule {
	head, body, _ := strings.Cut(block, "\n")
	id, verdict := field(strings.TrimSpace(head))
	r := &Rule{ID: id, Verdict: Verdict(verdict), file: f}
	for line := range strings.SplitSeq(body, "\n") {
		switch key, value := field(line); key {
		case "why":
			r.Why = value
		case "safer":
			r.Safer = value
		case "match":
			r.match = append(r.match, value)
		case "unless":
			r.unless = append(r.unless, value)
		case "hit":
			r.Hits = append(r.Hits, value)
		case "miss":
			r.Misses = append(r.Misses, value)
		}
	}
	return r
}

// set returns the alternatives that "$name" stands for. Several lines with one name add up.
func (f *File) set(name string) string {
	words, ok := f.sets[name]
	if ok {
		return words
	}
	for line := range values(f.text, "\nset ") {
		if key, value := field(line); key == name {
			words += "|" + value
		}
	}
	if f.sets == nil {
		f.sets = map[string]string{}
	}
	f.sets[name] = strings.TrimPrefix(words, "|")
	return f.sets[name]
}

package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"sayso/tools/guard/internal/place"
	"sayso/tools/guard/internal/shell"
)

// subject is a command, prepared for matching.
type subject struct {
	shell.Command
	dir      string
	places   place.Map
	lower    []string // Args in lower case
	operands []operand
	options  []int // indexes into Args
}

type operand struct {
	index int
	// maybeValue is set after an option, whose value this may be. No table says which options take one,
	// so a pattern may either match such an operand or pass over it.
	maybeValue bool
}

func newSubject(cmd shell.Command, dir string, places place.Map) *subject {
	s := &subject{Command: cmd, dir: dir, places: places, lower: make([]string, len(cmd.Args))}
	ended, afterOption := isEffect(cmd.Name), false
	for i, arg := range cmd.Args {
		s.lower[i] = strings.ToLower(arg)
		if !ended && len(arg) > 1 && arg[0] == '-' {
			s.options = append(s.options, i)
			ended, afterOption = arg == "--", arg != "--" && !strings.Contains(arg, "=")
			continue
		}
		s.operands = append(s.operands, operand{i, afterOption})
		afterOption = false
	}
	return s
}

func isEffect(name string) bool { return strings.HasPrefix(name, ":") }

// anyOf reports whether test holds for one of the term's alternatives.
func (f *File) anyOf(term string, test func(alternative string) bool) bool {
	for alternative := range strings.SplitSeq(term, "|") {
		if len(alternative) > 1 && alternative[0] == '$' {
			if f.anyOf(f.set(alternative), test) {
				return true
			}
		} else if test(alternative) {
			return true
		}
	}
	return false
}

func (f *File) names(term, word string) bool {
	return f.anyOf(term, func(alternative string) bool { return glob(alternative, word) })
}

func (f *File) namesProgram(term, program string) bool {
	return isEffect(term) == isEffect(program) && f.names(term, program)
}

// glob matches like path.Match, except that * also matches a slash, and % is a * for words
// that are plainly not file names or prose.
func glob(pattern, word string) bool {
	if !strings.ContainsAny(pattern, "*?[%") {
		return strings.EqualFold(pattern, word)
	}
	if c := pattern[0]; 'a' <= c && c <= 'z' && (word == "" || word[0] != c) {
		return false
	}
	if strings.Contains(pattern, "%") && strings.ContainsAny(word, "./ \n=") {
		return false
	}
	pattern = strings.ToLower(strings.ReplaceAll(pattern, "%", "*"))
	ok, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(word, "/", "\x00"))
	return ok
}

// matches reports whether a pattern describes the command. lenient also accepts abbreviated options,
// which is right only where a match makes the verdict stricter.
func (f *File) matches(pattern string, s *subject, lenient bool) bool {
	program, rest := field(pattern)
	if !f.namesProgram(program, s.Name) {
		return false
	}
	// reached[i] is true if the words so far can end just before operand i.
	reached := make([]bool, len(s.operands)+1)
	reached[0] = true
	for term := range strings.FieldsSeq(rest) {
		negated := term[0] == '!'
		term = strings.TrimPrefix(term, "!")
		var ok bool
		switch {
		case term[0] == '-' && term != "-":
			ok = f.anyOf(term, func(option string) bool { return s.hasOption(option, lenient && !negated) })
		case term[0] == '@':
			ok = f.anyOf(term, s.hasPath)
		case term[0] == '~' || negated:
			ok = slices.ContainsFunc(s.operands, func(o operand) bool { return f.names(strings.TrimPrefix(term, "~"), s.lower[o.index]) })
		default:
			ok = f.advance(reached, term, s)
		}
		if ok == negated {
			return false
		}
	}
	return true
}

// advance moves reached past one positional term, and reports whether any way through is left.
func (f *File) advance(reached []bool, term string, s *subject) bool {
	for i, o := range s.operands {
		reached[i+1] = reached[i+1] || reached[i] && (o.maybeValue && term != "<end>" || term == "...")
	}
	switch term {
	case "...":
		return true
	case "<end>":
		return reached[len(s.operands)]
	}
	for i, o := range slices.Backward(s.operands) {
		reached[i+1] = reached[i] && f.names(term, s.lower[o.index])
	}
	reached[0] = false
	return slices.Contains(reached, true)
}

func (s *subject) hasPath(class string) bool {
	is := place.Class(strings.TrimPrefix(class, "@"))
	if isEffect(s.Name) { // its path is already resolved
		return slices.ContainsFunc(s.Args, func(p string) bool { return is(s.places, p) })
	}
	return slices.ContainsFunc(s.operands, func(o operand) bool { return is(s.places, place.Join(s.dir, s.Args[o.index])) })
}

// hasOption looks for "-f", "--force", "-force" or, with a glob for its value, "--method=delete".
func (s *subject) hasOption(option string, lenient bool) bool {
	want, wantValue, valued := strings.Cut(option, "=")
	for _, i := range s.options {
		name, value, attached := strings.Cut(s.lower[i], "=")
		switch arg := s.Args[i]; {
		case len(want) == 2 && want != "--":
			at := strings.IndexByte(arg, want[1])
			if at < 1 || strings.ContainsFunc(arg[1:at], func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' }) {
				continue
			}
			value = strings.TrimPrefix(strings.ToLower(arg[at+1:]), "=")
			attached = value != ""
		case !glob(want, name) && (!lenient || !abbreviates(name, want)):
			continue
		}
		if !attached && i+1 < len(s.Args) {
			value = s.lower[i+1]
		}
		if !valued || glob(wantValue, value) {
			return true
		}
	}
	return false
}

// abbreviates reports whether name is a long option cut short within its only word, as git and getopt accept.
func abbreviates(name, option string) bool {
	return len(name) >= len("--abc") && strings.HasPrefix(name, "--") && strings.HasPrefix(option, name) && !strings.ContainsAny(option[2:], "-*")
}

// rehearsal reports whether the command only shows its help, or what it would do.
func (s *subject) rehearsal() bool {
	rehearses := false
	for _, i := range s.options {
		if i > 0 && slices.Contains([]string{"-m", "--message", "-e", "--exclude", "-o"}, s.Args[i-1]) {
			continue // the value of another option
		}
		switch name, value, _ := strings.Cut(s.lower[i], "="); name {
		case "--help", "-help", "--dry-run", "--dryrun", "-dry-run", "--what-if", "-whatif", "--generate-cli-skeleton":
			rehearses = value != "false" && value != "none"
		case "--no-dry-run":
			rehearses = false
		}
	}
	return rehearses
}

func (f *File) checkPattern(pattern string) error {
	for term := range strings.FieldsSeq(pattern) {
		term = strings.TrimPrefix(strings.TrimPrefix(term, "!"), "~")
		for alternative := range strings.SplitSeq(term, "|") {
			_, badGlob := path.Match(alternative, "")
			switch {
			case alternative == "" || badGlob != nil:
				return fmt.Errorf("the term %q is malformed; give each alternative a word or a glob", term)
			case term[0] == '@' && place.Class(strings.TrimPrefix(alternative, "@")) == nil:
				return fmt.Errorf("%s is not a class of paths; see docs/guard-rules.md for the list", alternative)
			case len(alternative) > 1 && alternative[0] == '$' && f.set(alternative) == "":
				return fmt.Errorf("the set %s is not defined; add a line: set %[1]s a|b|c", alternative)
			}
		}
	}
	return nil
}

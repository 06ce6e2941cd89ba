package shell

import (
	"path"
	"slices"
	"strings"
)

// oneOf reports whether word is in list, whose items are separated by spaces.
func oneOf(word, list string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == word && item != "" {
			return true
		}
	}
	return false
}

// programName reduces the ways of naming a program to one.
func programName(arg string) string {
	name := strings.ToLower(path.Base(strings.ReplaceAll(arg, `\`, "/")))
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
	if at := strings.IndexByte(name, '@'); at > 0 { // npx tool@version
		name = name[:at]
	}
	if bare := strings.TrimRight(name, "0123456789."); oneOf(bare, "python pypy pip ruby perl php lua") {
		return bare
	}
	if oneOf(name, "grm gfind gsed gxargs gdd gchmod gchown gmv gcp gshred gtimeout gtar") { // GNU tools on macOS
		return name[1:]
	}
	return name
}

type option struct{ name, value string }

// arguments is a command line, split as getopt would.
type arguments struct {
	options  []option
	operands []string
}

// split separates options from operands. valued lists the options that take a value.
func split(args []string, valued string) arguments {
	var a arguments
	for len(args) > 0 {
		var ended bool
		if args, ended = a.readOptions(args, valued); ended {
			a.operands = append(a.operands, args...)
			break
		}
		if len(args) > 0 {
			a.operands, args = append(a.operands, args[0]), args[1:]
		}
	}
	return a
}

// splitLeading is split for programs whose options end at the first operand.
func splitLeading(args []string, valued string) arguments {
	var a arguments
	a.operands, _ = a.readOptions(args, valued)
	return a
}

// readOptions takes options up to the next operand, and reports whether "--" ended them for good.
func (a *arguments) readOptions(args []string, valued string) (rest []string, ended bool) {
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		arg := args[0]
		if args = args[1:]; arg == "--" {
			return args, true
		}
		name, value, attached := strings.Cut(arg, "=")
		if arg[1] != '-' && !oneOf(name, valued) {
			name, value = a.readCluster(arg, valued)
			attached = value != ""
		}
		if !attached && len(args) > 0 && oneOf(name, valued) {
			value, args = args[0], args[1:]
		}
		a.options = append(a.options, option{name, value})
	}
	return args, false
}

// readCluster takes the letters of "-xvf" and returns the last, with any text attached to it.
func (a *arguments) readCluster(arg, valued string) (name, value string) {
	for i := 1; ; i++ {
		if name = "-" + arg[i:i+1]; i == len(arg)-1 || i > 32 || oneOf(name, valued) {
			return name, arg[i+1:]
		}
		a.options = append(a.options, option{name: name})
	}
}

func (a arguments) has(names string) bool {
	return slices.ContainsFunc(a.options, func(o option) bool { return oneOf(o.name, names) })
}

func (a arguments) values(names string) []string {
	var values []string
	for _, o := range a.options {
		if oneOf(o.name, names) {
			values = append(values, o.value)
		}
	}
	return values
}

// after returns list without its first n items.
func after(list []string, n int) []string { return list[min(n, len(list)):] }

func first(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return list[0]
}

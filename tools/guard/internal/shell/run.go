package shell

import (
	"encoding/base64"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"sayso/tools/guard/internal/place"
)

// invocation is one program about to run.
type invocation struct {
	name  string
	args  []string
	stdin string
}

// output is what a program prints when nothing more is known of it.
func (in invocation) output() string { return derived(derived(in.args...), in.stdin) }

// run records a command line and all that it runs in turn, and returns what it prints.
func (w *walker) run(argv []string, stdin string) string {
	if len(argv) == 0 || !w.spend(64+len(stdin)) {
		return ""
	}
	return w.nest(func() string {
		if f := w.functions[argv[0]]; f != nil && !f.active {
			out := w.callFunction(f, argv[1:], stdin)
			if argv[0] != "cd" { // the declaration may not have been reached, so the program counts too
				w.program(argv, stdin)
			}
			return out
		}
		return w.program(argv, stdin)
	})
}

func (w *walker) program(argv []string, stdin string) string {
	in := invocation{programName(argv[0]), argv[1:], stdin}
	if alias, ok := w.scope.vars["alias "+argv[0]]; ok {
		w.isolated(func() string {
			delete(w.scope.vars, "alias "+argv[0])
			w.setArguments(in.args)
			return w.code(first(alias)+` "$@"`, stdin)
		})
	}
	if text, ok := w.files[w.resolve(argv[0])]; ok && strings.Contains(argv[0], "/") {
		w.writtenProgram(text, in)
	}
	if !known(in.name) || strings.ContainsAny(in.name, "*?") || len(in.name) > 2 && strings.Contains(in.name, "[") {
		w.unseen(argv[0])
		return in.output()
	}
	if in.name[0] == ':' { // does nothing, and must not pass for an effect
		return ""
	}
	if out, ok := w.unwrap(in); ok {
		return out
	}
	w.emit(in.name, in.args...)
	for _, model := range []func(invocation) (string, bool){w.builtin, w.printer, w.interpreter, w.fileTool, w.reader, w.network, w.database} {
		if out, ok := model(in); ok {
			return out
		}
	}
	return in.output()
}

// unseen records that text which cannot be read here is about to be executed.
func (w *walker) unseen(text string) {
	if strings.Contains(text, place.Downloaded) {
		w.emit(":run-download")
	} else {
		w.emit(":run-unknown")
	}
}

// code walks text that a shell executes.
func (w *walker) code(text, stdin string) string {
	if strings.Contains(text, place.Downloaded) {
		w.emit(":run-download")
		text = strings.NewReplacer(place.Unknown+place.Downloaded, "x", place.Downloaded, "x").Replace(text)
	}
	return w.script(text, stdin)
}

// child walks text in a new shell.
func (w *walker) child(text, stdin string) string {
	return w.isolated(func() string { return w.code(text, stdin) })
}

// writtenProgram follows a file that the script wrote and now runs, in the language of its first line.
func (w *walker) writtenProgram(text string, in invocation) {
	if text == place.Unknown {
		return
	}
	argv := []string{"sh"}
	if line, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(line, "#!") {
		argv = strings.Fields(line[2:])
	}
	w.run(slices.Concat(argv, []string{"-"}, in.args), text)
}

// builtin follows the commands that change the shell itself.
func (w *walker) builtin(in invocation) (string, bool) {
	switch in.name {
	case "cd", "pushd", "set-location":
		if w.scope.stayed == "" && !w.scope.exitsOnError {
			w.scope.stayed = w.scope.dir
		}
		w.changeDir(first(split(in.args, "").operands))
	case "popd":
		w.scope.dir = place.Unknown
	case "eval", "iex", "invoke-expression":
		if len(in.args) == 0 {
			return w.code(in.stdin, ""), true
		}
		return w.code(strings.Join(splitLeading(in.args, "").operands, " "), in.stdin), true
	case "source", ".":
		return w.code(w.scriptFile(first(in.args), in.stdin), ""), true
	case "trap":
		w.child(first(splitLeading(in.args, "").operands), "")
	case "alias":
		for _, arg := range in.args {
			name, text, _ := strings.Cut(arg, "=")
			w.set("alias "+name, text)
		}
	case "read", "mapfile", "readarray", "getopts":
		w.readVariables(in)
	case "unset":
		for _, name := range split(in.args, "").operands {
			w.set(name, "")
			w.emit(":set", name, "")
		}
	case "shift":
		w.setArguments([]string{derived(w.variable("@")...)})
	case "set":
		a := splitLeading(in.args, "-o")
		w.scope.exitsOnError = a.has("-e") || w.scope.exitsOnError && !slices.Contains(a.operands, "+e")
		if len(a.operands) > 0 {
			w.setArguments(a.operands)
		}
	case "true", "false", "test", "[", "exit", "return", "mkdir", "sleep":
	default:
		return "", false
	}
	return "", true
}

func (w *walker) changeDir(dir string) {
	switch dir {
	case "":
		w.scope.dir = w.places.Home
	case "-":
		w.scope.dir = place.Unknown
	default:
		w.scope.dir = w.resolve(dir)
	}
}

func (w *walker) readVariables(in invocation) {
	value := derived(in.stdin)
	if line := strings.TrimSpace(in.stdin); strings.Contains(line, place.Found) && !strings.Contains(line, "\n") {
		value = line
	}
	for _, name := range split(in.args, "-d -n -N -p -t -u").operands {
		w.set(name, value)
	}
}

// printer follows the programs whose output can be told from their input.
func (w *walker) printer(in invocation) (string, bool) {
	switch in.name {
	case "echo", "printf":
		return w.print(in), true
	case "out-string":
		return in.stdin, true
	case "pwd":
		return w.inherited("PWD"), true
	case "mktemp":
		if a := split(in.args, "-p --tmpdir"); len(a.values("-p --tmpdir")) == 0 {
			return "/tmp/" + place.Found + "/tmp", true
		}
	case "date", "uname", "whoami", "hostname", "nproc", "uuidgen", "basename":
		if !slices.ContainsFunc(in.args, func(arg string) bool { return in.name != "basename" && strings.Contains(arg, "/") }) {
			return place.Found, true // a name, which cannot climb out of its folder
		}
	case "which":
		return "/usr/bin/" + path.Base(first(split(in.args, "").operands)), true
	case "printenv":
		if len(in.args) > 0 {
			return w.print(invocation{name: "echo", args: w.variable(in.args[0])}), true
		}
		return place.Unknown + place.Secret, true
	case "git":
		if slices.Equal(in.args, []string{"rev-parse", "--show-toplevel"}) {
			return w.places.Project, true
		}
	}
	return "true\n", shellSetup(in) // harmless to whatever runs it
}

// shellSetup reports whether a program prints the settings that its manual says to eval.
func shellSetup(in invocation) bool {
	if oneOf(in.name, "ssh-agent dircolors lesspipe resize register-python-argcomplete") {
		return true
	}
	return slices.ContainsFunc(in.args, func(arg string) bool { return oneOf(arg, "completion completions shellenv docker-env") }) && !oneOf(in.name, "cat curl wget grep") ||
		oneOf(in.name, "pyenv rbenv nodenv goenv direnv conda micromamba mise fnm opam starship zoxide docker-machine") &&
			slices.ContainsFunc(in.args, func(arg string) bool { return oneOf(arg, "init virtualenv-init hook env activate export") })
}

func (w *walker) print(in invocation) string {
	args := in.args
	if in.name == "echo" {
		for len(args) > 0 && len(args[0]) > 1 && strings.TrimRight(args[0], "neE") == "-" {
			args = args[1:]
		}
		return w.format("%b\n", []string{strings.Join(args, " ")}) // sh's echo reads escapes even without -e
	}
	a := splitLeading(args, "-v")
	out := w.format(first(a.operands), after(a.operands, 1))
	for _, name := range a.values("-v") {
		w.set(name, out)
	}
	return out
}

func (w *walker) format(format string, args []string) string {
	if wideField(format) {
		return derived(args...)
	}
	var out strings.Builder
	for w.spend(len(format)) {
		text, used, err := expand.Format(&expand.Config{}, format, append([]string{}, args...))
		if err != nil {
			return derived(args...)
		}
		out.WriteString(text)
		if args = after(args, used); used == 0 || len(args) == 0 || !w.spend(16*len(args)) {
			break
		}
	}
	return out.String()
}

// wideField reports whether a printf format pads to a thousand columns or more.
func wideField(format string) bool {
	for _, field := range strings.Split(format, "%")[1:] {
		if len(field)-len(strings.TrimLeft(field, "0123456789+- ")) > 4 {
			return true
		}
	}
	return false
}

// decode undoes the encodings that hide a command from the eye.
func decode(name string, a arguments, text string) (string, bool) {
	packed := strings.Join(strings.Fields(text), "")
	switch {
	case name == "base64" && a.has("-d -D --decode"):
		plain, err := base64.StdEncoding.DecodeString(packed)
		return string(plain), err == nil && packed != ""
	case name == "xxd" && a.has("-r"):
		plain, err := hex.DecodeString(packed)
		return string(plain), err == nil && packed != ""
	}
	return "", false
}

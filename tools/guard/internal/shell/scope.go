package shell

import (
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"sayso/tools/guard/internal/place"
)

// scope is the state that a subshell copies.
type scope struct {
	dir string
	// stayed is where the shell still is if its last cd failed unnoticed, or "".
	stayed       string
	exitsOnError bool
	vars         map[string][]string // a plain variable is a list of one
}

func newScope() scope { return scope{dir: ".", vars: map[string][]string{}} }

// isolated runs f and then forgets its changes, as a subshell does.
func (w *walker) isolated(f func() string) string {
	saved := w.scope
	w.spend(32 * len(saved.vars))
	w.scope.vars = maps.Clone(saved.vars)
	defer func() { w.scope = saved }()
	return f()
}

// perhaps runs f, which the shell may or may not reach. What it changes is no longer known afterwards.
func (w *walker) perhaps(f func() string) string {
	var after scope
	out := w.isolated(func() string {
		defer func() { after = w.scope }()
		return f()
	})
	if after.dir != w.scope.dir {
		w.scope.dir = place.Unknown
	}
	for name, values := range after.vars {
		if before := w.scope.vars[name]; !slices.Equal(before, values) {
			w.scope.vars[name] = []string{derived(slices.Concat(before, values)...)}
		}
	}
	return out
}

func (w *walker) set(name string, values ...string) {
	if len(first(values)) > MaxBytes {
		w.fail(errTooLong)
		values = []string{place.Unknown}
	}
	w.scope.vars[name] = values
}

// setArguments binds $1, $2 and so on.
func (w *walker) setArguments(args []string) {
	w.set("@", args...)
	w.set("*", args...)
	for i := range 9 {
		delete(w.scope.vars, strconv.Itoa(i+1))
		if i < len(args) {
			w.set(strconv.Itoa(i+1), args[i])
		}
	}
}

func (w *walker) assign(a *syntax.Assign) {
	if a.Name == nil || a.Naked {
		w.substitutions(a)
		return
	}
	name := a.Name.Value
	var values []string
	switch {
	case a.Index != nil:
		w.substitutions(a)
		values = []string{place.Unknown}
	case a.Array != nil:
		for _, element := range a.Array.Elems {
			values = append(values, w.fields(element.Value)...)
		}
		if a.Append {
			values = slices.Concat(w.variable(name), values)
		}
	case a.Append:
		values = []string{strings.Join(w.variable(name), "") + w.text(a.Value, expand.Literal)}
	default:
		values = []string{w.text(a.Value, expand.Literal)}
	}
	w.set(name, values...)
	w.emit(":set", name, strings.Join(values, " "))
}

// variable returns the value that the script gave name, or else what the name usually holds.
func (w *walker) variable(name string) []string {
	if values, ok := w.scope.vars[name]; ok {
		return values
	}
	return []string{w.inherited(name)}
}

func (w *walker) inherited(name string) string {
	switch name {
	case "HOME", "USERPROFILE":
		return w.places.Home
	case "PWD":
		return place.Join(w.places.Project, w.scope.dir)
	case "CLAUDE_PROJECT_DIR":
		return w.places.Project
	case "TMPDIR", "TMP", "TEMP":
		return "/tmp"
	case "IFS":
		return " \t\n"
	case "$", "!", "?", "#", "RANDOM", "UID", "PPID":
		return "1000"
	case "SHELL", "BASH":
		return "sh"
	case "EDITOR", "VISUAL":
		return "vi"
	case "PAGER":
		return "less"
	case "PYTHON", "CC", "CXX", "MAKE", "GO", "BROWSER":
		return strings.ToLower(name)
	case "SAYSO_HOME":
		return w.places.Home + "/.sayso"
	}
	if user, ok := strings.CutPrefix(name, "HOME "); ok { // how the expander asks for ~user
		return "/home/" + user
	}
	if credentialName(name) {
		return place.Credential
	}
	return place.Unknown
}

func credentialName(name string) bool {
	words := strings.Split(name, "_")
	last := words[len(words)-1]
	return oneOf(last, "SECRET TOKEN PASSWORD PASSWD PGPASSWORD APIKEY PAT") || last == "KEY" && len(words) > 1
}

// environment shows the scope to the expander, and notes what was not known.
type environment struct {
	w      *walker
	marks  string
	opaque bool // show no values
}

func (e *environment) Get(name string) expand.Variable {
	values := e.w.variable(name)
	if e.opaque && name != "IFS" {
		values = []string{derived(values...)}
	}
	for _, value := range values {
		if !e.w.spend(len(value)) {
			return expand.Variable{Set: true, Kind: expand.String, Str: place.Unknown}
		}
		if name != "PWD" && !known(value) {
			e.marks = derived(e.marks, value)
		}
	}
	if len(values) == 1 && name != "@" && name != "*" {
		return expand.Variable{Set: true, Kind: expand.String, Str: values[0]}
	}
	return expand.Variable{Set: true, Kind: expand.Indexed, List: values}
}

// Set follows ${name:=value}.
func (e *environment) Set(name string, v expand.Variable) error {
	e.w.set(name, v.String())
	return nil
}

func (*environment) Each(func(string, expand.Variable) bool) {}

// substitutions walks every $(…), <(…) and statement below node and returns their outputs. The expander alone
// would skip those on a branch that it does not take.
func (w *walker) substitutions(node syntax.Node) map[syntax.Node]string {
	outputs := map[syntax.Node]string{}
	step := w.step
	run := func(node syntax.Node, stmts []*syntax.Stmt, stdin string) bool {
		outputs[node] = w.isolated(func() string { return w.statements(stmts, stdin) })
		return false
	}
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			return run(node, []*syntax.Stmt{node}, "")
		case *syntax.CmdSubst:
			return run(node, node.Stmts, "")
		case *syntax.ProcSubst:
			if node.Op == syntax.CmdOut {
				return run(node, node.Stmts, place.Unknown)
			}
			return run(node, node.Stmts, "")
		}
		return true
	})
	w.step = step
	return outputs
}

func (w *walker) expander(word *syntax.Word) (*expand.Config, *environment) {
	outputs := w.substitutions(word)
	env := &environment{w: w, opaque: multiplies(word)}
	return &expand.Config{
		Env:     env,
		ExtGlob: true,
		CmdSubst: func(out io.Writer, node *syntax.CmdSubst) error {
			if !w.spend(len(outputs[node])) {
				return errTooLong
			}
			_, err := io.WriteString(out, orUnknown(outputs[node]))
			return err
		},
		ProcSubst: func(node *syntax.ProcSubst) (string, error) {
			name := "/dev/fd/" + strconv.Itoa(len(w.files)+10)
			w.files[name] = outputs[node]
			return name, nil
		},
	}, env
}

// multiplies reports whether word has a ${x//a/b} whose b is not short, so that its size has no useful bound.
func multiplies(word *syntax.Word) (found bool) {
	syntax.Walk(word, func(node syntax.Node) bool {
		if p, ok := node.(*syntax.ParamExp); ok && p.Repl != nil && p.Repl.All && p.Repl.With != nil {
			with := p.Repl.With.Lit()
			found = found || with == "" || len(with) > 16
		}
		_, separate := node.(*syntax.CmdSubst)
		return !found && !separate
	})
	return found
}

// fields expands a word into arguments. Globs stay as they are.
func (w *walker) fields(word *syntax.Word) []string {
	if word == nil {
		return nil
	}
	config, env := w.expander(word)
	if braces(word) > maxBraces {
		w.fail(errTooLong)
		return []string{place.Unknown}
	}
	var fields []string
	for field, err := range expand.FieldsSeq(config, word) {
		if err != nil || !w.spend(16+len(field)) {
			return append(fields, place.Unknown)
		}
		fields = append(fields, field)
	}
	if env.marks != "" && !slices.ContainsFunc(fields, func(field string) bool { return !known(field) }) {
		return []string{strings.Join(fields, " ") + env.marks} // ${x:5} and its like cut the mark off
	}
	return fields
}

func braces(word *syntax.Word) (count int) {
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			count += strings.Count(lit.Value, "{")
		}
	}
	return count
}

// text expands a word into one string.
func (w *walker) text(word *syntax.Word, how func(*expand.Config, *syntax.Word) (string, error)) string {
	if word == nil {
		return ""
	}
	config, env := w.expander(word)
	text, err := how(config, word)
	switch {
	case err != nil || !w.spend(len(text)):
		return place.Unknown
	case known(text):
		return text + env.marks
	}
	return text
}

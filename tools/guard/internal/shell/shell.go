// Package shell works out what a script would run, without running any of it.
//
// It follows text as the shell would: through variables, pipes, substitutions and files that the script
// writes. Text counts as code only when it reaches something that executes it. What cannot be known
// before the script runs is carried as one of the marks of package place.
package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"sayso/tools/guard/internal/place"
)

// MaxBytes is the size of the largest script that is analysed.
const MaxBytes = 256 << 10

const (
	maxNesting = 24       // scripts within scripts, and wrappers within wrappers
	maxWork    = 16 << 20 // bytes of text handled, with a flat charge for each statement
	maxBraces  = 100      // in one word; expanding them takes quadratic time
	maxDepth   = 2000     // statements within statements; each stage of a pipeline is one
	maxFrames  = 4000     // stack frames of the parser
)

var (
	errTooLarge = fmt.Errorf("it is over %d KiB", MaxBytes>>10)
	errTooDeep  = errors.New("it is nested too deeply")
	errUnclosed = errors.New("a here-document is not closed")
	errTooLong  = errors.New("it expands to too much")

	// ErrTimeout means that the context ended first.
	ErrTimeout = errors.New("the time for checking it ran out")
)

// Command is a program with its expanded arguments, or an effect, whose name starts with a colon.
type Command struct {
	Name string // in lower case, without folder or ".exe"
	Args []string
}

// Step is one simple command of a script.
type Step struct {
	Commands []Command // the program and its wrappers, and their effects
	Dir      string    // where it runs, as place.Join gives it
	Source   string    // as written
}

// Analysis is what a script would do.
type Analysis struct {
	Steps []Step
	// Err says why some of the script was not understood. Steps still holds the rest.
	Err error

	file   *syntax.File
	nested []string // comments inside quoted scripts
}

// Analyse lists the steps of a script that starts in places.Project.
func Analyse(ctx context.Context, script string, places place.Map) (a *Analysis) {
	a = &Analysis{}
	if len(script) > MaxBytes {
		a.Err = errTooLarge
		return a
	}
	defer func() {
		// The expander panics on syntax that it does not implement; that must end in a question, not a crash.
		if cause := recover(); cause != nil {
			a.Err = fmt.Errorf("it uses syntax that is not supported (%v)", cause)
		}
	}()
	w := &walker{ctx: ctx, places: places, out: a, scope: newScope(), files: map[string]string{}, functions: map[string]*function{}}
	if showsCredential(w.script(script, "")) {
		a.Steps = append(a.Steps, Step{Commands: []Command{{Name: ":print-credential"}}, Source: w.printsCredential})
	}
	w.uncalledFunctions()
	return a
}

// Uncommented returns the script without its comments, those in the scripts that it quotes included.
func (a *Analysis) Uncommented() string {
	if a.file == nil {
		return ""
	}
	var printed strings.Builder
	_ = syntax.NewPrinter().Print(&printed, a.file) // a Builder does not fail
	text := printed.String()
	for _, comment := range a.nested {
		if strings.Count(text, comment) == 1 { // a second one may be code
			text = strings.Replace(text, comment, "", 1)
		}
	}
	return strings.TrimSpace(text)
}

type walker struct {
	ctx       context.Context
	places    place.Map
	out       *Analysis
	scope     scope
	files     map[string]string // what the script has written, by path
	functions map[string]*function
	declared  []*function
	source    string // the script being walked
	step      int    // the index of the step being filled
	nesting   int
	depth     int
	work      int

	printsCredential string // the first command that does
	listedJobs       bool   // crontab -l has run
}

func (w *walker) fail(err error) { w.out.Err = cmp.Or(w.out.Err, err) }

// spend charges n bytes of work and reports whether the analysis may go on.
func (w *walker) spend(n int) bool {
	w.work += n
	switch {
	case w.work > maxWork:
		w.fail(errTooLong)
	case w.ctx.Err() != nil:
		w.fail(ErrTimeout)
	default:
		return true
	}
	return false
}

// nest runs f one level further in, unless that is too deep.
func (w *walker) nest(f func() string) string {
	if w.nesting >= maxNesting {
		w.fail(errTooDeep)
		return place.Unknown
	}
	w.nesting++
	defer func() { w.nesting-- }()
	return f()
}

// script walks text in the current scope and returns what it prints.
func (w *walker) script(text, stdin string) string {
	if !w.spend(len(text)) {
		return place.Unknown
	}
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	file, err := w.parse(text)
	if err != nil {
		w.fail(err)
	}
	if file == nil {
		return place.Unknown
	}
	if w.out.file == nil {
		w.out.file = file
	}
	source, step := w.source, w.step
	defer func() { w.source, w.step = source, step }()
	w.source = text
	return w.nest(func() string { return w.statements(file.Stmts, stdin) })
}

// parse reads text as Bash or, failing that, as Zsh. With an error it returns the statements
// before the fault, which a shell would run.
func (w *walker) parse(text string) (*syntax.File, error) {
	quoted := w.out.file != nil
	as := func(lang syntax.LangVariant) (*syntax.File, error) {
		parser := syntax.NewParser(syntax.Variant(lang), syntax.KeepComments(quoted))
		return parser.Parse(&watchedReader{w.ctx, strings.NewReader(text)}, "")
	}
	file, err := as(syntax.LangBash)
	if _, ok := errors.AsType[syntax.LangError](err); ok {
		file, err = as(syntax.LangZsh)
	}
	if errors.Is(err, errTooDeep) || errors.Is(err, ErrTimeout) {
		return nil, err
	}
	if err != nil {
		return w.beforeFault(text), fmt.Errorf("it does not parse as shell (%w)", err)
	}
	if quoted && strings.Contains(text, "#") {
		syntax.Walk(file, func(node syntax.Node) bool {
			if comment, ok := node.(*syntax.Comment); ok && comment.Text != "" {
				w.out.nested = append(w.out.nested, "#"+comment.Text)
			}
			return true
		})
	}
	return file, nil
}

func (w *walker) beforeFault(text string) *syntax.File {
	file := &syntax.File{}
	for stmt, err := range syntax.NewParser().StmtsSeq(&watchedReader{w.ctx, strings.NewReader(text)}) {
		if err == nil { // no break: the parser may yield its error twice, and stops by itself
			file.Stmts = append(file.Stmts, stmt)
		}
	}
	return file
}

// watchedReader stops the parser, which has no deadline of its own, when it is late or has recursed too far.
type watchedReader struct {
	ctx context.Context
	r   *strings.Reader
}

func (r *watchedReader) Read(p []byte) (int, error) {
	var frame [1]uintptr
	switch {
	case r.ctx.Err() != nil:
		return 0, ErrTimeout
	case runtime.Callers(maxFrames, frame[:]) > 0:
		return 0, errTooDeep
	}
	return r.r.Read(p)
}

// begin opens a step for a piece of the script.
func (w *walker) begin(node syntax.Node) {
	w.step = len(w.out.Steps)
	w.out.Steps = append(w.out.Steps, Step{Dir: w.scope.dir, Source: w.written(node)})
}

func (w *walker) written(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(w.source))
	return w.source[min(int(node.Pos().Offset()), end):end]
}

func (w *walker) emit(name string, args ...string) {
	if w.spend(64 + 16*len(args)) {
		step := &w.out.Steps[w.step]
		step.Commands = append(step.Commands, Command{name, args})
	}
}

// touch records an effect on each of the paths.
func (w *walker) touch(effect string, paths ...string) {
	for _, p := range paths {
		if p == "" || p == "-" {
			continue
		}
		w.emit(effect, w.resolve(p))
		if w.scope.stayed != "" && strings.HasPrefix(effect, ":delete") {
			w.emit(effect, place.Join(w.scope.stayed, p))
		}
	}
}

func (w *walker) resolve(p string) string { return place.Join(w.scope.dir, p) }

// derived is the output of a program that was given these texts: unknown, but as tainted as they are.
func derived(texts ...string) string {
	out := []byte(place.Unknown)
	for _, mark := range []string{place.Downloaded, place.Secret, place.Credential} {
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, mark) }) {
			out = append(out, mark...)
		}
	}
	return string(out)
}

// showsCredential reports whether text holds a credential itself, and not only something derived from one.
func showsCredential(text string) bool {
	pieces := strings.Split(text, place.Credential)
	for _, before := range pieces[:len(pieces)-1] {
		if strings.TrimRight(before, place.Opaque) == before {
			return true
		}
	}
	return false
}

func known(text string) bool { return !strings.ContainsAny(text, place.Marks) }

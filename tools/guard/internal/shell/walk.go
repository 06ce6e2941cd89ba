package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"sayso/tools/guard/internal/place"
)

// maxRounds is the longest list that a for loop is followed through item by item.
const maxRounds = 16

func (w *walker) statements(stmts []*syntax.Stmt, stdin string) string {
	var out strings.Builder
	for _, stmt := range stmts {
		out.WriteString(w.statement(stmt, stdin))
	}
	return out.String()
}

// statement walks stmt, given what it reads, and returns what it prints.
func (w *walker) statement(stmt *syntax.Stmt, stdin string) string {
	if stmt == nil || !w.spend(128+len(stdin)) {
		return place.Unknown
	}
	if w.depth >= maxDepth {
		w.fail(errTooDeep)
		return place.Unknown
	}
	w.depth++
	defer func() { w.depth-- }()
	if _, chain := stmt.Cmd.(*syntax.BinaryCmd); !chain || len(stmt.Redirs) > 0 {
		w.begin(stmt)
	}
	step := w.step
	for _, r := range stmt.Redirs {
		stdin = w.redirectInput(r, stdin)
	}
	var out string
	if stmt.Background {
		out = w.isolated(func() string { return w.command(stmt.Cmd, stdin) })
	} else {
		out = w.command(stmt.Cmd, stdin)
	}
	if stmt.Cmd == nil {
		out = stdin // $(<file)
	}
	if len(stmt.Redirs) > 0 {
		w.step = len(w.out.Steps) // a step of their own, which no rule about the program can exempt
		w.out.Steps = append(w.out.Steps, Step{Dir: w.scope.dir, Source: w.out.Steps[step].Source})
	}
	for _, r := range stmt.Redirs {
		out = w.redirectOutput(r, out)
	}
	if w.spend(len(out)) && w.printsCredential == "" && showsCredential(out) {
		w.printsCredential = w.out.Steps[step].Source
	}
	return out
}

func (w *walker) command(cmd syntax.Command, stdin string) string {
	switch cmd := cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		return w.call(cmd, stdin)
	case *syntax.BinaryCmd:
		return w.binary(cmd, stdin)
	case *syntax.Block:
		return w.statements(cmd.Stmts, stdin)
	case *syntax.Subshell:
		return w.isolated(func() string { return w.statements(cmd.Stmts, stdin) })
	case *syntax.IfClause:
		return w.branches(cmd, stdin)
	case *syntax.CaseClause:
		return w.cases(cmd, stdin)
	case *syntax.WhileClause:
		return w.repeat(func() string { return w.statements(slices.Concat(cmd.Cond, cmd.Do), stdin) })
	case *syntax.ForClause:
		return w.forLoop(cmd, stdin)
	case *syntax.FuncDecl:
		w.declare(cmd)
	case *syntax.DeclClause:
		for _, a := range slices.Concat(cmd.Assigns, cmd.Args) {
			w.assign(a)
		}
	case *syntax.TimeClause:
		return w.statement(cmd.Stmt, stdin)
	case *syntax.CoprocClause:
		w.isolated(func() string { return w.statement(cmd.Stmt, place.Unknown) })
	default: // tests, arithmetic and the clauses of Zsh run only what they hold
		w.substitutions(cmd)
	}
	return ""
}

func (w *walker) call(call *syntax.CallExpr, stdin string) string {
	var argv []string
	for _, word := range call.Args {
		argv = append(argv, w.fields(word)...)
	}
	run := func() string {
		for _, a := range call.Assigns {
			w.assign(a)
		}
		return w.run(argv, stdin)
	}
	if len(call.Assigns) > 0 && len(argv) > 0 {
		return w.isolated(run)
	}
	return run()
}

func (w *walker) binary(cmd *syntax.BinaryCmd, stdin string) string {
	stayed := w.scope.stayed
	switch cmd.Op {
	case syntax.Pipe, syntax.PipeAll:
		piped := w.isolated(func() string { return w.statement(cmd.X, stdin) })
		step := len(w.out.Steps)
		out := w.isolated(func() string { return w.statement(cmd.Y, piped) })
		if _, simple := cmd.Y.Cmd.(*syntax.CallExpr); simple && step < len(w.out.Steps) {
			w.out.Steps[step].Source = w.written(cmd) // a bare "sh" would not say what it runs
		}
		return out
	case syntax.OrStmt:
		out := w.statement(cmd.X, stdin) + w.perhaps(func() string { return w.statement(cmd.Y, stdin) })
		if call, ok := cmd.Y.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "exit" {
			w.scope.stayed = stayed
		}
		return out
	}
	// In a && b && c, c runs only after b did, so everything after a is one branch.
	first, rest := cmd.X, []*syntax.Stmt{cmd.Y}
	for {
		inner, ok := first.Cmd.(*syntax.BinaryCmd)
		if !ok || inner.Op != syntax.AndStmt || len(first.Redirs) > 0 {
			break
		}
		first, rest = inner.X, append(rest, inner.Y)
	}
	slices.Reverse(rest)
	return w.statement(first, stdin) + w.perhaps(func() string {
		var out strings.Builder
		for _, stmt := range rest {
			w.scope.stayed = stayed
			out.WriteString(w.statement(stmt, stdin))
		}
		return out.String()
	})
}

func (w *walker) branches(clause *syntax.IfClause, stdin string) (out string) {
	for ; clause != nil; clause = clause.Else {
		out += w.statements(clause.Cond, stdin) + w.perhaps(func() string { return w.statements(clause.Then, stdin) })
	}
	return out
}

func (w *walker) cases(clause *syntax.CaseClause, stdin string) (out string) {
	w.substitutions(clause.Word)
	for _, item := range clause.Items {
		for _, pattern := range item.Patterns {
			w.substitutions(pattern)
		}
		out += w.perhaps(func() string { return w.statements(item.Stmts, stdin) })
	}
	return out
}

// repeat walks a loop's body twice: the second round sees what the first one changed.
func (w *walker) repeat(body func() string) string {
	w.perhaps(body)
	return w.perhaps(body)
}

func (w *walker) forLoop(loop *syntax.ForClause, stdin string) (out string) {
	body := func() string { return w.statements(loop.Do, stdin) }
	list, ok := loop.Loop.(*syntax.WordIter)
	if !ok || list.Name == nil { // Zsh can loop over several names
		w.substitutions(loop.Loop)
		return w.repeat(body)
	}
	var items []string
	for _, word := range list.Items {
		items = append(items, w.fields(word)...)
	}
	if len(items) == 0 || len(items) > maxRounds {
		w.set(list.Name.Value, derived(items...))
		return w.repeat(body)
	}
	for _, item := range items {
		w.set(list.Name.Value, item)
		out += w.perhaps(body)
	}
	return out
}

func (w *walker) redirectInput(r *syntax.Redirect, stdin string) string {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		if !r.ClosePos.IsValid() { // the script was cut short, or the rest of it was not meant as text
			w.fail(errUnclosed)
		}
		if delimiter := r.Word.Lit(); r.Hdoc != nil && (delimiter == "" || strings.Contains(delimiter, `\`)) {
			return r.Hdoc.Lit() // a quoted delimiter keeps the text as it is
		}
		return w.text(r.Hdoc, expand.Document)
	case syntax.WordHdoc:
		return w.text(r.Word, expand.Literal) + "\n"
	case syntax.RdrIn, syntax.RdrInOut:
		name := w.text(r.Word, expand.Literal)
		if socket(name) {
			w.emit(":connect")
			return place.Downloaded
		}
		if text := w.read(name); text != place.Unknown {
			return text
		}
		return "" // a local file is trusted like a script that is run by name
	}
	return stdin
}

func (w *walker) redirectOutput(r *syntax.Redirect, out string) string {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc, syntax.RdrIn, syntax.RdrInOut, syntax.DplIn:
		return out
	}
	name := strings.Join(w.fields(r.Word), " ")
	switch {
	case r.Op == syntax.DplOut && strings.Trim(name, "0123456789-") == "":
		return out
	case socket(name):
		w.emit(":connect")
		w.send(out)
	case r.N != nil && r.N.Value != "1":
		w.write(name, place.Unknown, r.Op == syntax.AppOut)
		return out
	default:
		w.write(name, out, r.Op == syntax.AppOut || r.Op == syntax.AppAll)
	}
	return ""
}

func socket(name string) bool {
	return strings.HasPrefix(name, "/dev/tcp/") || strings.HasPrefix(name, "/dev/udp/")
}

type function struct {
	body           *syntax.Stmt
	source         string
	called, active bool
}

func (w *walker) declare(decl *syntax.FuncDecl) {
	f := &function{body: decl.Body, source: w.source}
	w.declared = append(w.declared, f)
	if decl.Name == nil {
		return
	}
	w.functions[decl.Name.Value] = f
	calls, forks := 0, false
	syntax.Walk(decl.Body, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			forks = forks || node.Background
		case *syntax.CallExpr:
			if len(node.Args) == 1 && node.Args[0].Lit() == decl.Name.Value {
				calls++
			}
		}
		return w.spend(16)
	})
	if forks && calls > 1 {
		w.emit(":fork-bomb")
	}
}

func (w *walker) callFunction(f *function, args []string, stdin string) string {
	if f.active {
		return place.Unknown
	}
	source, step, outer := w.source, w.step, w.variable("@")
	f.called, f.active, w.source = true, true, f.source
	defer func() {
		f.active, w.source, w.step = false, source, step
		w.setArguments(outer)
	}()
	w.setArguments(args)
	// Its variables may be local, so none of its changes can be counted on.
	return w.nest(func() string { return w.perhaps(func() string { return w.statement(f.body, stdin) }) })
}

// uncalledFunctions walks the functions that are left for a later command of the same shell to call.
func (w *walker) uncalledFunctions() {
	for len(w.declared) > 0 { // a body may declare more
		f := w.declared[0]
		if w.declared = w.declared[1:]; !f.called {
			w.isolated(func() string { return w.callFunction(f, []string{place.Unknown}, "") })
		}
	}
}

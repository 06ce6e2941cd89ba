package shell

import (
	"cmp"
	"slices"
	"strings"

	"sayso/tools/guard/internal/place"
)

// maxFound is how many patterns a search is followed through before they count as one unknown.
const maxFound = 64

// find prints, and acts on, patterns that stand for the paths it may find.
func (w *walker) find(in invocation) string {
	args := in.args
	for oneOf(first(args), "-H -L -P -E -X -d -s -x -O1 -O2 -O3") {
		args = args[1:]
	}
	start := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" })
	if start < 0 {
		start = len(args)
	}
	roots := args[:start]
	if len(roots) == 0 {
		roots = []string{"."}
	}
	tests, commands := splitActions(args[start:])
	w.emit("find", slices.Concat(roots, tests)...)
	found := foundPaths(roots, tests)
	if slices.Contains(tests, "-delete") {
		w.touch(":delete", found...)
	}
	if len(commands) == 0 && !slices.Contains(tests, "-printf") {
		return strings.Join(found, "\n") + "\n"
	}
	out := place.Unknown
	for _, command := range commands {
		out = derived(out, w.each(command, "{}", found))
	}
	return out
}

// splitActions separates find's tests from the commands of its -exec actions.
func splitActions(args []string) (tests []string, commands [][]string) {
	for len(args) > 0 {
		if !oneOf(strings.TrimSpace(args[0]), "-exec -execdir -ok -okdir") {
			tests, args = append(tests, args[0]), args[1:]
			continue
		}
		end := 1
		for end < len(args) && args[end] != ";" && (args[end] != "+" || args[end-1] != "{}") {
			end++
		}
		commands, args = append(commands, args[1:end]), after(args, end+1)
	}
	return tests, commands
}

func foundPaths(roots, tests []string) []string {
	tails := []string{""} // with no test, everything below the root
	if slices.ContainsFunc(tests, func(test string) bool {
		return strings.HasPrefix(test, "-") && !oneOf(test, "-delete -print -print0 -type -depth -xdev -mount -mindepth -maxdepth")
	}) {
		tails = []string{"/" + place.Found}
	}
	if names := requiredNames(tests); names != nil {
		tails = names
	}
	if len(roots)*len(tails) > maxFound {
		return []string{place.Unknown}
	}
	var found []string
	for _, root := range roots {
		for _, tail := range tails {
			found = append(found, strings.TrimSuffix(root, "/")+"/"+place.Found+tail)
		}
	}
	return found
}

// requiredNames returns the -name patterns, if every alternative has one that is not negated.
func requiredNames(tests []string) (names []string) {
	named, acted := false, false
	for i, test := range tests {
		switch {
		case test == "-o" || test == "-or" || test == ",":
			if !named {
				return nil
			}
			named = false
		case test == "-delete":
			acted = acted || !named && len(names) == 0
		case (test == "!" || test == "-not") && first(after(tests, i+1)) == "(":
			return nil
		case oneOf(test, "-name -iname") && i+1 < len(tests) && (i == 0 || !oneOf(tests[i-1], "! -not")):
			named, names = true, append(names, "/"+tests[i+1])
		}
	}
	if !named || acted {
		return nil
	}
	return names
}

// each runs command once an item, with the item in place of the placeholder.
func (w *walker) each(command []string, placeholder string, items []string) string {
	out := place.Unknown
	for _, item := range items {
		argv := make([]string, len(command))
		for i, arg := range command {
			if !w.spend(16 + len(arg) + strings.Count(arg, placeholder)*len(item)) {
				return out
			}
			argv[i] = strings.ReplaceAll(arg, placeholder, item)
		}
		out = derived(out, w.isolated(func() string { return w.run(argv, "") }))
	}
	return out
}

func (w *walker) fd(in invocation) string {
	at := slices.IndexFunc(in.args, func(arg string) bool { return oneOf(arg, "-x --exec -X --exec-batch") })
	found := []string{"./" + place.Found + "/" + place.Unknown}
	if at < 0 {
		w.emit(in.name, in.args...)
		return found[0]
	}
	w.emit(in.name, in.args[:at]...)
	return w.each(append(slices.Clone(in.args[at+1:]), "{}"), "{}", found)
}

func (w *walker) xargs(in invocation) string {
	a := splitLeading(in.args, "-I -J -n -P -L -s -d -E -a -j -S --max-args --max-procs --delimiter --arg-file --jobs")
	w.emit(in.name, in.args[:len(in.args)-len(a.operands)]...)
	command, items := a.operands, strings.Fields(in.stdin)
	if at := slices.Index(command, ":::"); at >= 0 {
		command, items = command[:at], command[at+1:]
	}
	placeholder := cmp.Or(first(a.values("-I -J --replace")), "{}")
	replaces := slices.ContainsFunc(command, func(arg string) bool { return strings.Contains(arg, placeholder) })
	if replaces || a.has("-0 -d --null --delimiter") || slices.Contains(command, "-c") {
		if lines := strings.Split(strings.TrimSpace(in.stdin), "\n"); !slices.Contains(a.operands, ":::") && in.stdin != "" {
			items = lines
		}
	}
	if len(items) == 0 || len(items) > maxFound || a.has("-a --arg-file") {
		items = []string{derived(items...)}
	}
	switch {
	case in.name == "parallel" && len(command) == 0:
		return w.child(cmp.Or(in.stdin, strings.Join(items, "\n")), "")
	case in.name == "parallel" && replaces:
		return w.each([]string{"sh", "-c", strings.Join(command, " ")}, placeholder, items)
	case in.name == "parallel":
		return w.each([]string{"sh", "-c", strings.Join(command, " ") + " {}"}, "{}", items)
	case len(command) == 0:
		return in.stdin
	case replaces:
		return w.each(command, placeholder, items)
	}
	return w.isolated(func() string { return w.run(slices.Concat(command, items), "") })
}

package shell

import (
	"encoding/base64"
	"slices"
	"strings"

	"sayso/tools/guard/internal/place"
)

// interpreter follows the programs that execute text.
func (w *walker) interpreter(in invocation) (string, bool) {
	switch in.name {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "csh", "tcsh":
		return orUnknown(w.shell(in)), true
	case "pwsh", "powershell", "cmd":
		w.windowsShell(in)
	case "python", "pypy", "py", "ipython":
		w.inline(python, in, "-c", "-W -X -m")
	case "node", "nodejs", "bun", "tsx", "ts-node", "deno":
		if in.name == "deno" && first(in.args) == "eval" {
			in.args = slices.Concat([]string{"-e"}, in.args[1:])
		}
		w.inline(javascript, in, "-e -p --eval --print -pe", "-r --require --import")
	case "ruby", "perl":
		w.inline(perl, in, "-e -E", "-I -M -r")
	case "rails", "gitlab-rails":
		if oneOf(first(in.args), "runner r") {
			w.oneLiner(perl, strings.Join(in.args[1:], " "))
		}
	case "php":
		w.inline(perl, in, "-r", "-d")
	case "lua", "rscript", "julia", "osascript", "groovy", "elixir":
		w.inline(python, in, "-e", "")
	default:
		return "", false
	}
	return in.output(), true
}

// scriptFile returns the text of a script that is run by name, if the command line supplies it.
// A file that was there before is the project's own business.
func (w *walker) scriptFile(name, stdin string) string {
	if name == "" || oneOf(name, "- /dev/stdin /dev/fd/0") {
		return stdin
	}
	p := w.resolve(name)
	if text := w.files[p]; text != place.Unknown || strings.HasPrefix(p, "/dev/fd/") {
		return text
	}
	return ""
}

func (w *walker) shell(in invocation) string {
	args := slices.Clone(in.args)
	for i := 0; i < len(args) && strings.HasPrefix(args[i], "+"); i++ {
		args[i] = "-" + args[i][1:]
	}
	a := splitLeading(args, "-o -O --rcfile --init-file")
	if a.has("-n --version --help") && !a.has("-c") {
		return ""
	}
	return w.isolated(func() string {
		switch {
		case a.has("-c --command"):
			w.setArguments(after(a.operands, 2))
			if len(a.operands) > 1 {
				w.set("0", a.operands[1])
			}
			return w.code(first(a.values("--command"))+first(a.operands), in.stdin)
		case a.has("-s"):
			w.setArguments(a.operands)
			return w.code(in.stdin, "")
		}
		w.setArguments(after(a.operands, 1))
		return w.code(w.scriptFile(first(a.operands), in.stdin), "")
	})
}

func (w *walker) windowsShell(in invocation) {
	for i, arg := range in.args {
		script := strings.Join(in.args[i+1:], " ")
		switch strings.ToLower(arg) {
		case "-e", "-ec", "-enc", "-encodedcommand":
			wide, err := base64.StdEncoding.DecodeString(script)
			if script = strings.ReplaceAll(string(wide), "\x00", ""); err != nil {
				script = place.Unknown
			}
		case "-c", "-command", "/c", "/k":
		default:
			continue
		}
		w.child(FromPowerShell(script), in.stdin)
		return
	}
	w.child(FromPowerShell(in.stdin), "")
}

// FromPowerShell rewrites the spellings in which a simple PowerShell command differs from Bash.
func FromPowerShell(script string) string {
	return strings.NewReplacer(`\`, "/", "`\r\n", " ", "`\n", " ", "`", "", "$env:", "$", "$Env:", "$", "$null", "/dev/null").Replace(script)
}

// inline follows an interpreter's program, whether it comes in an option, a file just written, or on stdin.
func (w *walker) inline(lang language, in invocation, codeOptions, valued string) {
	a := splitLeading(in.args, codeOptions+" "+valued)
	switch {
	case a.has(codeOptions):
		w.oneLiner(lang, strings.Join(a.values(codeOptions), "\n"))
		if a.has("-i") && oneOf(in.name, "perl ruby") {
			w.touch(":edit", a.operands...)
		}
	case !a.has("-m --version -V"):
		text := w.scriptFile(first(a.operands), in.stdin)
		if strings.IndexAny(text, place.Opaque) == 0 {
			w.unseen(text)
			return
		}
		w.oneLiner(lang, text)
	}
}

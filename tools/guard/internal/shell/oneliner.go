package shell

import (
	"slices"
	"strings"

	"sayso/tools/guard/internal/place"
)

// language is how much of a programming language it takes to tell its strings from its code.
type language struct {
	comment   string
	quotes    string
	blocks    bool // /* … */ is a comment
	backticks bool // `…` runs a command
	bareCalls bool // a call needs no brackets
}

var (
	python     = language{comment: "#", quotes: `'"`}
	javascript = language{comment: "//", quotes: "'\"`", blocks: true}
	sqlSyntax  = language{comment: "--", quotes: "'\"`", blocks: true}
	perl       = language{comment: "#", quotes: "'\"`", backticks: true, bareCalls: true}
	awk        = language{comment: "#", quotes: `"`}
)

type tokenKind int

const (
	word tokenKind = iota
	literal
	punctuation
)

type token struct {
	kind  tokenKind
	text  string
	quote byte
}

func (lang language) tokens(code string) (tokens []token) {
	for code != "" {
		n := 1
		switch c := code[0]; {
		case strings.HasPrefix(code, lang.comment):
			if n = strings.IndexByte(code, '\n'); n < 0 {
				return tokens
			}
		case lang.blocks && strings.HasPrefix(code, "/*"):
			_, rest, _ := strings.Cut(code[2:], "*/")
			n = len(code) - len(rest)
		case strings.IndexByte(lang.quotes, c) >= 0:
			var text string
			text, n = quoted(code)
			tokens = append(tokens, token{literal, text, c})
		case wordByte(c):
			for n < len(code) && wordByte(code[n]) {
				n++
			}
			tokens = append(tokens, token{kind: word, text: strings.ToLower(code[:n])})
		case c > ' ' || c == '\n':
			tokens = append(tokens, token{kind: punctuation, text: code[:1]})
		}
		code = code[n:]
	}
	return tokens
}

func wordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// quoted reads the string literal that code starts with, and returns its text and its length.
func quoted(code string) (string, int) {
	quote := code[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(code, triple) {
		quote = triple
	}
	var text strings.Builder
	for i := len(quote); i < len(code); i++ {
		switch {
		case strings.HasPrefix(code[i:], quote):
			return text.String(), i + len(quote)
		case code[i] == '\\' && i+1 < len(code):
			if i++; code[i] == 'n' {
				text.WriteByte('\n')
				continue
			}
		}
		text.WriteByte(code[i])
	}
	return text.String(), len(code)
}

// call is a function call in a one-liner.
type call struct {
	owner, name string
	args        []token
}

// maxCallTokens bounds how far a call's arguments are read.
const maxCallTokens = 200

func (lang language) calls(tokens []token) (calls []call) {
	tokens = append(slices.Clip(tokens), token{kind: punctuation, text: ";"})
	for i, t := range tokens {
		if t.kind != word || i > 0 && oneOf(tokens[i-1].text, "def function sub") {
			continue
		}
		next, method := tokens[i+1], i >= 2 && tokens[i-1].text == "."
		if next.text != "(" && (!lang.bareCalls || !method && next.kind == punctuation && !oneOf(next.text, "$ @ <")) {
			continue
		}
		c := call{name: t.text, args: argumentTokens(tokens[i+1 : min(len(tokens), i+maxCallTokens)])}
		if method {
			c.owner = tokens[i-2].text
			if c.owner == ")" && i >= 3 {
				c.owner = tokens[i-3].text // require("fs").rm, Path("x").unlink
			}
		}
		calls = append(calls, c)
	}
	return calls
}

func argumentTokens(tokens []token) []token {
	bracketed, depth := tokens[0].text == "(", 0
	for i, t := range tokens {
		switch {
		case t.kind != punctuation:
		case t.text == "(":
			depth++
		case t.text == ")":
			if depth--; depth <= 0 && bracketed {
				return tokens[1:i]
			}
		case !bracketed && (t.text == ";" || t.text == "\n"):
			return tokens[:i]
		}
	}
	return tokens
}

// firstArgument returns the call's first argument, if that is a plain string.
func (c call) firstArgument() string {
	if len(c.args) > 0 && c.args[0].kind == literal && (len(c.args) == 1 || c.args[1].text == ",") && !strings.Contains(c.args[0].text, "{") {
		return c.args[0].text
	}
	return place.Unknown
}

func literals(tokens []token) (texts []string) {
	for _, t := range tokens {
		if t.kind == literal {
			texts = append(texts, t.text)
		}
	}
	return texts
}

// oneLiner records what a program in another language calls. Its strings are data until a call consumes them.
func (w *walker) oneLiner(lang language, code string) {
	if strings.IndexAny(code, place.Opaque) == 0 {
		w.unseen(code)
	}
	if !w.spend(8 * len(code)) {
		return
	}
	tokens := lang.tokens(code)
	for _, t := range tokens {
		if lang.backticks && t.quote == '`' {
			w.guessedScript(t.text)
		}
	}
	names := map[string]bool{}
	for _, c := range lang.calls(tokens) {
		if !names[c.name] {
			names[c.name] = true
			w.emit(":call", c.name)
		}
		if w.spend(16 * len(c.args)) {
			w.nest(func() string { w.libraryCall(lang, c, tokens); return "" })
		}
	}
}

func (w *walker) libraryCall(lang language, c call, program []token) {
	switch {
	case oneOf(c.name, "rmtree rm_rf rm_r remove_tree remove_dir remove_entry removedirs rmsync rmdirsync removesync emptydirsync rimraf rimrafsync"),
		oneOf(c.name, "rm rmdir") && oneOf(c.owner, "fs promises fsp fs/promises node:fs"):
		w.touch(":delete-tree", c.firstArgument())
	case oneOf(c.name, "unlink unlinksync rm_f"), oneOf(c.name, "remove delete rm") && oneOf(c.owner, "os file fileutils deno"):
		w.touch(":delete", c.firstArgument())
	case oneOf(c.name, "open readfilesync readfile read_text file_get_contents writefilesync writefile write_text write_bytes file_put_contents"):
		w.openCall(c)
	case c.name == "delete" && oneOf(c.owner, "requests httpx axios session"), c.name == "fetch" && slices.Contains(literals(c.args), "DELETE"):
		w.emit(":http", "delete")
	case oneOf(c.name, "execute executescript query raw exec_driver_sql") || c.name == "exec" && c.owner == "db":
		for _, text := range literals(c.args) {
			w.sql(text)
		}
	case c.name == "eval" || c.name == "exec" && lang == python:
		if code := c.firstArgument(); known(code) || lang != perl {
			w.oneLiner(lang, code)
		}
	case oneOf(c.name, "system popen shell_exec passthru exec execsync execfile execfilesync spawn spawnsync execvp execv check_call check_output getoutput"),
		oneOf(c.name, "run call") && oneOf(c.owner, "subprocess sp") || c.name == "run" && c.owner == "":
		w.processCall(c, program)
	}
}

func (w *walker) openCall(c call) {
	name, texts := c.firstArgument(), literals(c.args)
	if strings.HasSuffix(c.name, "_text") || c.name == "write_bytes" {
		name = c.owner
	}
	writes := strings.Contains(c.name, "write") || strings.Contains(c.name, "put") || slices.ContainsFunc(texts, func(mode string) bool { return oneOf(mode, "w wb w+ a r+") })
	for _, name := range append(texts[:min(1, len(texts))], name) {
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			name = w.places.Home + "/" + rest
		}
		if writes {
			w.touch(":write", name)
		} else {
			w.touch(":read", name)
		}
	}
}

// processCall follows a call that starts a program, given as one string or as a list.
func (w *walker) processCall(c call, program []token) {
	texts := literals(c.args)
	if len(texts) == 0 && w.spend(16*len(program)) { // the command is in a variable, so any string may be it
		for _, text := range literals(program) {
			w.guessedScript(text)
		}
		return
	}
	if len(texts) == 0 {
		return
	}
	computed := slices.ContainsFunc(c.args, func(t token) bool { return t.kind == punctuation && oneOf(t.text, "+ % $") })
	switch {
	case len(texts) > 1 && !strings.Contains(texts[0], " "):
		if end := slices.IndexFunc(c.args, func(t token) bool { return t.text == "]" }); end > 0 && c.args[end-1].kind == word {
			texts = append(texts, place.Unknown)
		}
		w.isolated(func() string { return w.run(texts, "") })
	case computed:
		w.guessedScript(texts[0] + place.Unknown)
	default:
		w.guessedScript(texts[0])
	}
}

// guessedScript walks a string that may be a command. If it does not parse, it was not one.
func (w *walker) guessedScript(text string) {
	if _, err := w.parse(text); err == nil {
		w.child(text, "")
	}
}

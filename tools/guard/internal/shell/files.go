package shell

import (
	"path"
	"slices"
	"strings"

	"sayso/tools/guard/internal/place"
)

// read records that a file is read, and returns what is known of its text.
func (w *walker) read(name string) string {
	p := w.resolve(name)
	w.emit(":read", p)
	if text, ok := w.files[p]; ok && w.spend(len(text)) {
		return text
	}
	if p == "/dev/null" {
		return "\n"
	}
	if w.places.IsSecret(p) {
		return place.Unknown + place.Secret
	}
	return place.Unknown
}

// write records that text goes into a file, and remembers it in case the file is run later.
func (w *walker) write(name, text string, appends bool) {
	p := w.resolve(name)
	switch {
	case appends:
		w.emit(":append", p)
		if strings.HasSuffix(w.files[p], text) {
			return // nothing new
		}
		text = w.files[p] + text
	case strings.TrimSpace(text) == "":
		w.emit(":wipe", p)
	default:
		w.emit(":write", p)
	}
	if p != "/dev/null" && w.spend(len(text)) {
		w.files[p] = text
	}
}

// fileTool records what the programs that change files do to which path.
func (w *walker) fileTool(in invocation) (string, bool) {
	switch in.name {
	case "rm", "unlink", "rimraf", "del-cli", "remove-item", "ri", "del", "erase", "rd", "rmdir":
		w.remove(in)
	case "shred", "srm", "wipe":
		w.touch(":wipe", split(in.args, "-n -s --iterations --size").operands...)
	case "truncate":
		a := split(in.args, "-s --size -r --reference")
		if strings.HasPrefix(first(a.values("-s --size")), "+") {
			w.touch(":append", a.operands...)
		} else {
			w.touch(":wipe", a.operands...)
		}
	case "dd":
		return w.dd(in), true
	case "tee", "sponge":
		a := split(in.args, "")
		for _, name := range a.operands {
			w.write(name, orUnknown(in.stdin), a.has("-a --append"))
		}
		return in.stdin, true
	case "cp", "mv", "install", "ln":
		w.transfer(in)
	case "chmod", "chown", "chgrp", "chattr", "setfacl":
		a := split(in.args, "")
		if a.has("-R --recursive") {
			w.touch(":permit-tree", a.operands...)
		} else {
			w.touch(":permit", a.operands...)
		}
	case "vi", "vim", "nvim", "nano", "emacs", "ed", "ex", "sudoedit", "patch":
		w.touch(":edit", split(in.args, "-c -u -i").operands...)
	default:
		return "", false
	}
	return in.output(), true
}

// orUnknown reads no input as input that is not known: a terminal, or a file.
func orUnknown(text string) string {
	if text == "" {
		return place.Unknown
	}
	return text
}

func (w *walker) remove(in invocation) {
	a := split(in.args, "")
	recursive := a.has("-r -R") || oneOf(in.name, "rimraf del-cli") ||
		slices.ContainsFunc(a.options, func(o option) bool { return strings.HasPrefix(o.name, "--r") }) // --recursive, however short
	paths := a.operands
	if oneOf(in.name, "del erase rd rmdir") { // cmd.exe writes its options /s /q
		recursive = recursive || slices.ContainsFunc(paths, func(p string) bool { return strings.EqualFold(p, "/s") })
		paths = slices.DeleteFunc(paths, func(p string) bool { return len(p) == 2 && p[0] == '/' })
	}
	if len(paths) == 0 && in.stdin != "" {
		paths = []string{place.Unknown} // PowerShell takes them from the pipe
	}
	switch {
	case recursive:
		w.touch(":delete-tree", paths...)
	case in.name != "rmdir": // which removes only what is empty
		w.touch(":delete", paths...)
	}
}

func (w *walker) dd(in invocation) string {
	text, target := orUnknown(in.stdin), ""
	for _, arg := range in.args {
		switch key, value, _ := strings.Cut(arg, "="); {
		case key == "of":
			target = value
		case key == "if" && oneOf(value, "/dev/zero /dev/null /dev/random /dev/urandom"):
			text = ""
		case key == "if":
			text = w.read(value)
		}
	}
	if target == "" {
		return orUnknown(text)
	}
	w.write(target, text, false)
	return place.Unknown
}

// transfer follows cp, mv, install and ln.
func (w *walker) transfer(in invocation) {
	a := split(in.args, "-t --target-directory -m --mode -o -g -S")
	sources, target := a.operands, first(a.values("-t --target-directory"))
	if target == "" && len(sources) > 1 {
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
	}
	if target == "" {
		return
	}
	for _, source := range sources {
		text := place.Unknown
		switch {
		case in.name == "mv" && target == "/dev/null":
			w.touch(":delete-tree", source)
		case in.name == "mv":
			w.touch(":move", source)
			text = orUnknown(w.files[w.resolve(source)])
		case oneOf(source, "/dev/null /dev/zero"):
			text = ""
		case in.name != "ln":
			text = w.read(source)
		}
		if strings.HasSuffix(target, "/") || len(sources) > 1 || target == "." || w.resolve(target) == w.places.Home {
			w.write(target+"/"+path.Base(source), text, false)
		} else {
			w.write(target, text, false)
		}
	}
}

// reader follows the programs that print or pack the files they are given.
func (w *walker) reader(in invocation) (string, bool) {
	var a arguments
	switch {
	case oneOf(in.name, "cat tac nl less more bat head tail strings xxd od hexdump base64 base32 sort uniq cut paste rev diff gzip zcat gunzip get-content gc type"):
		a = split(in.args, "")
	case oneOf(in.name, "grep egrep fgrep rg ag ack"):
		if a = split(in.args, "-e -f -A -B -C -m -g -t --regexp --include --exclude --exclude-dir --glob"); !a.has("-e -f --regexp") {
			a.operands = after(a.operands, 1)
		}
		if a.has("-l -L -c -q --files-with-matches --count --quiet") {
			return place.Unknown, true
		}
	case oneOf(in.name, "sed awk gawk mawk jq yq"):
		a = w.streamEditor(in)
	case oneOf(in.name, "tar zip 7z"):
		return w.archive(in), true
	default:
		return "", false
	}
	text := in.stdin
	if len(a.operands) > 0 && !slices.Contains(a.operands, "-") && !oneOf(in.name, "head tail cut") {
		text = ""
	}
	texts := []string{text}
	for _, name := range a.operands {
		if name != "-" {
			texts = append(texts, w.read(name))
		}
	}
	text = strings.Join(texts, "")
	if plain, ok := decode(in.name, a, text); ok {
		return plain, true
	}
	if in.name == "cat" {
		return orUnknown(text), true
	}
	return derived(text), true
}

// streamEditor returns the files that sed, awk or jq reads.
func (w *walker) streamEditor(in invocation) arguments {
	valued := "-e -f -F -v --expression --file"
	if oneOf(in.name, "jq yq") {
		valued = "-f"
	}
	a := split(in.args, valued)
	if !slices.ContainsFunc(a.options, func(o option) bool { return oneOf(o.name, "-e -f --expression --file") && o.value != "" }) {
		if strings.HasSuffix(in.name, "awk") {
			w.oneLiner(awk, first(a.operands))
		}
		a.operands = after(a.operands, 1)
	}
	if a.has("-i --in-place --inplace") {
		w.touch(":edit", a.operands...)
		a.operands = nil
	}
	return a
}

func (w *walker) archive(in invocation) string {
	args := in.args
	if in.name == "tar" && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		args = slices.Concat([]string{"-" + args[0]}, args[1:])
	}
	a := split(args, "-f --file -C --directory --exclude")
	if in.name == "tar" && !a.has("-c -r -u --create") {
		if a.has("-x --extract") {
			w.touch(":write", a.values("-C --directory")...)
		}
		return in.output()
	}
	if excluded := slices.Index(args, "-x"); in.name == "zip" && excluded >= 0 {
		a = split(args[:excluded], "")
	}
	packed := place.Unknown
	for _, name := range a.operands {
		packed = derived(packed, w.read(name))
	}
	if a.has("--remove-files") || in.name == "zip" && a.has("-m") {
		w.touch(":delete-tree", a.operands...)
	}
	return packed
}

package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sayso/tools/guard/internal/place"
)

const (
	curlBodies  = "-d --data --data-binary --data-raw --data-ascii --data-urlencode --json -F --form --post-data --body-data"
	curlUploads = "-T --upload-file --post-file --body-file"
	curlValued  = curlBodies + " " + curlUploads + " -X --request --method -H --header -u --user -o --output --url -A -b -e -m -w -x -K -E " +
		"--cert --key --cacert --max-time --retry --connect-timeout --oauth2-bearer"
	wgetValued = "-O --output-document -P -o --method --header --post-data --body-data --post-file --body-file --user --password"
)

// network follows the programs that fetch and send.
func (w *walker) network(in invocation) (string, bool) {
	switch in.name {
	case "curl":
		w.transferURL(in, split(in.args, curlValued), "-o --output")
	case "wget":
		w.transferURL(in, split(in.args, wgetValued), "-O --output-document")
	case "http", "https", "xh", "xhs", "httpie", "curlie":
		w.httpie(in)
	case "iwr", "irm", "invoke-webrequest", "invoke-restmethod":
		a := split(in.args, "-Method -Uri")
		w.request(cmp.Or(first(a.values("-Method")), "get"), slices.Concat(a.values("-Uri"), a.operands), nil)
	case "nc", "ncat", "netcat", "socat", "telnet", "mail", "mailx", "sendmail", "dig", "nslookup", "ping":
		w.send(in.output())
		if oneOf(in.name, "dig nslookup ping mail mailx sendmail") {
			return place.Unknown, true
		}
		for line := range strings.Lines(in.stdin) {
			w.emit(":socket-text", strings.Fields(line)...)
		}
	case "scp", "rsync", "sftp", "rclone":
		w.copyRemote(in)
		return place.Unknown, true
	default:
		return "", false
	}
	return place.Downloaded, true
}

// send records secrets in text that leaves the machine.
func (w *walker) send(texts ...string) {
	switch all := derived(texts...); {
	case strings.Contains(all, place.Secret):
		w.emit(":send-secret")
	case strings.Contains(all, place.Credential):
		w.emit(":send-credential")
	}
}

// request records an HTTP call as its method and the words of its address and body.
func (w *walker) request(method string, urls, bodies []string) {
	w.send(slices.Concat(urls, bodies)...)
	words := []string{strings.ToLower(method)}
	for _, url := range urls {
		_, rest, _ := strings.Cut(strings.Replace(url, "://", ":", 1), "/")
		words = append(words, strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune("/?&=:.", r) })...)
	}
	w.emit(":http", words...)
	for _, body := range bodies {
		words := strings.FieldsFunc(body, func(r rune) bool { return strings.ContainsRune("\"'{}()[]:,=& \n\t\\", r) })
		w.emit(":http-body", words...)
		w.sql(body)
	}
}

func (w *walker) transferURL(in invocation, a arguments, outputOptions string) {
	var bodies []string
	for _, body := range a.values(curlBodies) {
		if before, name, ok := strings.Cut(body, "@"); ok && (before == "" || strings.HasSuffix(before, "=")) {
			body = w.upload(strings.Split(name, ";")[0], in.stdin)
		}
		bodies = append(bodies, body)
	}
	for _, name := range a.values(curlUploads) {
		bodies = append(bodies, w.upload(name, in.stdin))
	}
	method := "get"
	if len(bodies) > 0 && !a.has("-G --get") {
		method = "post"
	}
	for _, named := range a.values("-X --request --method") {
		method = named
	}
	for _, header := range a.values("-H --header") {
		if name, value, _ := strings.Cut(header, ":"); strings.EqualFold(name, "X-HTTP-Method-Override") {
			method = strings.TrimSpace(value)
		}
	}
	urls := slices.Concat(a.values("--url"), a.operands)
	w.request(method, urls, bodies)

	saved := a.values(outputOptions)
	if len(saved) == 0 && (in.name == "wget" || a.has("-O --remote-name")) {
		for _, url := range urls {
			saved = append(saved, path.Base(url))
		}
	}
	for _, name := range saved {
		if name != "-" {
			w.write(name, place.Downloaded, false)
		}
	}
}

func (w *walker) upload(name, stdin string) string {
	if name == "-" || name == "/dev/stdin" {
		return stdin
	}
	return w.read(name)
}

func (w *walker) httpie(in invocation) {
	a := split(in.args, "-a --auth -o --output -X")
	method, operands := cmp.Or(first(a.values("-X")), "get"), a.operands
	if oneOf(strings.ToLower(first(operands)), "get post put patch delete head options") {
		method, operands = operands[0], operands[1:]
	}
	bodies := []string{in.stdin}
	for _, item := range after(operands, 1) {
		if _, name, ok := strings.Cut(item, "@"); ok {
			item = w.read(name)
		}
		if header := strings.IndexAny(item, ":="); header < 0 || item[header] == '=' {
			bodies = append(bodies, item)
		}
	}
	w.request(method, operands[:min(1, len(operands))], bodies)
}

func (w *walker) copyRemote(in invocation) {
	a := split(in.args, "-i -e -F -o -J --rsh --exclude --include --filter --exclude-from")
	if len(a.operands) < 2 {
		return
	}
	last := len(a.operands) - 1
	for _, source := range a.operands[:last] {
		w.read(source)
	}
	if _, remote, ok := strings.Cut(a.operands[last], ":"); ok && path.IsAbs(remote) && in.name != "rclone" {
		w.touch(":write", remote)
		if a.has("-r -a") {
			w.touch(":write-tree", remote)
		}
	}
	if target := a.operands[last]; in.name == "rsync" && !strings.Contains(target, ":") && !a.has("-n --dry-run") &&
		slices.ContainsFunc(a.options, func(o option) bool { return strings.HasPrefix(o.name, "--del") }) {
		w.touch(":mirror", target)
	}
}

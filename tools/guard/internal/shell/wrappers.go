package shell

import (
	"path"
	"slices"
	"strings"

	"sayso/tools/guard/internal/place"
)

// wrapper describes programs that run the rest of their command line.
type wrapper struct {
	names  string // the programs
	verbs  string // the subcommands that wrap, if the program has others
	valued string // the options that take a value
	skip   int    // operands that come before the command
	script string // the options whose value is a script
	joined bool   // the command is joined with spaces and given to a shell
	remote bool   // the command runs on another machine or in a container
}

const containerOptions = "-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net --entrypoint " +
	"--platform -l --label -m --memory --cpus -h --hostname -H --host --context -f --file --profile --project-name --gpus --cap-add --device --restart --pull"

const clusterOptions = "-n --namespace -c --container --context --kubeconfig --cluster --image --env --target"

var wrappers = []wrapper{
	{names: "sudo doas pkexec run0", valued: "-u --user -g --group -h --host -p --prompt -C -D --chdir -R -r -t -T -U"},
	{names: "env", valued: "-u --unset -C --chdir -S --split-string -P"},
	{names: "command builtin nohup setsid busybox toybox unbuffer caffeinate chronic fakeroot noglob nocorrect proxychains proxychains4 torsocks valgrind firejail xvfb-run winpty"},
	{names: "exec", valued: "-a"},
	{names: "nice ionice stdbuf time", valued: "-n --adjustment -c --class -i -o -e -f --format --output"},
	{names: "strace ltrace", valued: "-e -o -p -s -u -E -P"},
	{names: "systemd-run nsenter unshare setpriv", valued: "-t --target --unit --uid --property"},
	{names: "sshpass", valued: "-p -f -d"},
	{names: "timeout", valued: "-s --signal -k --kill-after", skip: 1},
	{names: "chroot taskset chrt gosu su-exec faketime", skip: 1},
	{names: "flock", valued: "-w --timeout -E -c --command", skip: 1, script: "-c --command"},
	{names: "su runuser script sg", valued: "-c --command -s --shell -g -u", skip: 1, script: "-c --command"},
	{names: "nix-shell", valued: "--run --command", skip: 99, script: "--run --command"},
	{names: "watch", valued: "-n --interval", joined: true},
	{names: "tmux", verbs: "new new-session new-window split-window send-keys send run-shell", valued: "-t -s -n -c -L -S -x -y", joined: true},
	{names: "screen", valued: "-S -t -p -c -r -x"},
	{names: "npx bunx pnpx uvx", valued: "-p --package --from --with --python -c --call", script: "-c --call"},
	{names: "npm pnpm yarn bun", verbs: "exec dlx x", valued: "-p --package --filter -w -c --call", script: "-c --call"},
	{names: "uv poetry pipenv pdm hatch pipx rye conda mamba micromamba pixi op doppler infisical dotenv", verbs: "run", valued: "-n --name -p --project --with --python --env-file --extra --group --directory -c --config"},
	{names: "bundle asdf rbenv pyenv", verbs: "exec"},
	{names: "aws-vault direnv mise", verbs: "exec", skip: 1},
	{names: "ssh mosh autossh", valued: "-b -B -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w", skip: 1, joined: true, remote: true},
	{names: "docker podman nerdctl docker-compose podman-compose lxc incus", verbs: "exec run", valued: containerOptions, skip: 1, remote: true},
	{names: "kubectl oc k", verbs: "exec run debug rsh", valued: clusterOptions, skip: 1, remote: true},
	{names: "heroku railway", verbs: "run", valued: "-a --app -r --remote", joined: true, remote: true},
	{names: "adb", verbs: "shell", valued: "-s", joined: true, remote: true},
	{names: "vagrant gcloud fly flyctl", verbs: "ssh", valued: "-c -C --command --zone --project -a", skip: 99, script: "-c -C --command", remote: true},
	{names: "wsl", valued: "-d --distribution -u --user --cd"},
}

// unwrap follows a program that runs another. The wrapper is recorded with its own arguments only.
func (w *walker) unwrap(in invocation) (string, bool) {
	switch in.name {
	case "xargs", "parallel":
		return w.xargs(in), true
	case "find":
		return w.find(in), true
	case "fd", "fdfind":
		return w.fd(in), true
	case "command":
		if a := splitLeading(in.args, ""); a.has("-v -V") {
			return "/usr/bin/" + path.Base(first(a.operands)), true
		}
	case "crontab":
		w.listedJobs = w.listedJobs || slices.Contains(in.args, "-l")
		if w.listedJobs && slices.Contains(in.args, "-") && !known(in.stdin) && !strings.Contains(in.stdin, place.Downloaded) {
			w.emit("crontab", "-e") // the present jobs, changed and put back
			return "", true
		}
	case "python":
		if first(in.args) == "-m" && len(in.args) > 1 {
			return w.run(in.args[1:], in.stdin), true
		}
	}
	for _, spec := range wrappers {
		if !oneOf(in.name, spec.names) {
			continue
		}
		if own, inner, ok := spec.split(in.args); ok {
			w.emit(in.name, in.args[:len(in.args)-len(inner)]...)
			return w.wrapped(spec, in, own, inner), true
		}
	}
	w.embedded(in)
	return "", false
}

// split separates the wrapper's own options from the command that it runs.
func (spec wrapper) split(args []string) (own arguments, inner []string, ok bool) {
	args, ended := own.readOptions(args, spec.valued)
	if spec.verbs != "" {
		if oneOf(first(args), "compose container compute") {
			args, _ = own.readOptions(args[1:], spec.valued)
		}
		if !oneOf(first(args), spec.verbs) {
			return own, nil, false
		}
		args, ended = own.readOptions(args[1:], spec.valued)
	}
	if first(args) == "-" { // su - and env -
		args, ended = own.readOptions(args[1:], spec.valued)
	}
	for skipped := 0; skipped < spec.skip && len(args) > 0 && (!ended || skipped == 0 && !own.has("-u")); skipped++ {
		args, ended = own.readOptions(args[1:], spec.valued)
	}
	return own, args, true
}

func (w *walker) wrapped(spec wrapper, in invocation, own arguments, inner []string) string {
	run := func() string {
		for _, dir := range own.values("-C -D --chdir") {
			if oneOf(in.name, "env sudo") {
				w.changeDir(dir)
			}
		}
		if in.name == "env" {
			for _, name := range own.values("-u --unset") {
				w.emit(":set", name, "")
			}
		}
		if spec.remote {
			w.scope.dir = place.Unknown
		}
		inner = w.environmentOperands(inner)
		if in.name == "env" && startsWithSettings(inner) {
			inner = inner[1:]
		}
		switch scripts := own.values(spec.script); {
		case len(scripts) > 0:
			return w.code(scripts[0], in.stdin)
		case in.name == "env" && own.has("-S --split-string"):
			return w.code(strings.Join(slices.Concat(own.values("-S --split-string"), inner), " "), in.stdin)
		case len(inner) == 0 && in.name == "env":
			return place.Unknown + place.Secret
		case len(inner) == 0 && in.name == "ssh" && (own.has("-N -G -W") || slices.Contains(own.values("-F"), "/dev/stdin")):
			return place.Unknown // no shell reads its input
		case len(inner) == 0 && (oneOf(in.name, "ssh su chroot") || in.name == "sudo" && own.has("-s -i")):
			return w.code(in.stdin, "")
		case spec.joined:
			return w.code(strings.Join(inner, " "), in.stdin)
		}
		return w.run(slices.Concat(own.values("--entrypoint"), inner), in.stdin)
	}
	if in.name == "ssh" {
		w.send(in.stdin)
	}
	if oneOf(in.name, "command builtin") {
		return run()
	}
	return orUnknown(w.isolated(run))
}

// startsWithSettings reports whether env's operands look like those of "env $(cat settings) program".
func startsWithSettings(argv []string) bool {
	return len(argv) > 1 && argv[0] == place.Unknown && known(argv[1]) && argv[1] != "" && !strings.ContainsAny(argv[1][:1], "-/~")
}

// environmentOperands takes the NAME=value words that env and sudo accept before a command.
func (w *walker) environmentOperands(argv []string) []string {
	for len(argv) > 0 {
		name, value, ok := strings.Cut(argv[0], "=")
		if !ok || strings.ContainsAny(name, " /") {
			break
		}
		w.set(name, value)
		w.emit(":set", name, value)
		argv = argv[1:]
	}
	return argv
}

// embedded follows commands that other programs take as an argument.
func (w *walker) embedded(in invocation) {
	switch in.name {
	case "git":
		w.gitScripts(in.args)
	case "ansible":
		a := split(in.args, "-m --module-name -a --args -i -u -e -l")
		if module := path.Ext("." + first(a.values("-m --module-name"))); oneOf(module, ". .shell .command .raw") {
			w.isolated(func() string {
				w.scope.dir = place.Unknown
				return w.code(first(a.values("-a --args")), "")
			})
		}
	case "at", "batch":
		w.child(in.stdin, "")
	case "tar":
		a := split(in.args, "--to-command --checkpoint-action")
		for _, script := range a.values("--to-command --checkpoint-action") {
			w.child(strings.TrimPrefix(script, "exec="), "")
		}
	}
}

func (w *walker) gitScripts(args []string) {
	global := splitLeading(args, "-c -C --git-dir --work-tree")
	for _, setting := range global.values("-c") {
		key, value, _ := strings.Cut(setting, "=")
		if script, ok := strings.CutPrefix(value, "!"); ok || oneOf(strings.ToLower(key), "core.pager core.editor core.sshcommand core.fsmonitor") {
			w.child(script, "")
		} else if key == "alias."+first(global.operands) {
			w.emit("git", slices.Concat(strings.Fields(value), after(global.operands, 1))...)
		}
	}
	rest := after(global.operands, 1)
	switch verb := first(global.operands); {
	case verb == "rebase":
		for _, script := range split(rest, "-x --exec").values("-x --exec") {
			w.child(script, "")
		}
	case verb == "submodule" && first(rest) == "foreach", verb == "bisect" && first(rest) == "run":
		w.child(strings.Join(splitLeading(rest[1:], "").operands, " "), "")
	}
}

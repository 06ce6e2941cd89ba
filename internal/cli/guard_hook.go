package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sayso/internal/config"
	"sayso/internal/hook"
	"sayso/internal/render"
	"sayso/internal/statetext"
	"sayso/tools/guard"
)

const (
	// A host that tires of waiting runs the command, so the hook gives up first.
	hookPatience = 20 * time.Second
	maxHookBytes = 8 << 20
)

// runHook answers a host. Every host reads status 1 as "go ahead", so no failure may end in it.
func (a *app) runHook(ctx context.Context, name string, args []string, askModel bool) error {
	host, err := hook.ParseHost(name)
	if err == nil && len(args) > 0 {
		err = fmt.Errorf("unexpected argument %q; with --hook the command comes on stdin", args[0])
	}
	if err != nil {
		return a.refuseHook(err)
	}
	ctx, cancel := context.WithTimeout(ctx, hookPatience)
	defer cancel()
	result, err := a.checkHookCall(ctx, askModel)
	if err != nil {
		result = guard.Unchecked(err)
	}
	if err := a.printf("%s", host.Reply(result)); err != nil {
		return a.refuseHook(err)
	}
	a.guardNotes(result.Notes)
	if home, err := config.FindHome(a.options.Home); err == nil {
		_ = host.MarkFired(home) // if the home cannot be written, the ledger has said so
	}
	return nil
}

func (a *app) checkHookCall(ctx context.Context, askModel bool) (guard.Result, error) {
	data, err := io.ReadAll(io.LimitReader(statetext.Patient(ctx, a.stdin, 0), maxHookBytes+1))
	if err != nil {
		return guard.Result{}, fmt.Errorf("the hook's input did not arrive (%w)", err)
	}
	if len(data) > maxHookBytes {
		return guard.Result{}, fmt.Errorf("the hook's input is over %d MB", maxHookBytes>>20)
	}
	in, err := hook.Read(data)
	if err != nil || in.Command == "" {
		return guard.Result{Verdict: guard.Allow}, err
	}
	in.AskModel = askModel
	a.options.Dir, a.options.NoDownload = in.Dir, true
	return guard.Run(ctx, a.client(), in, nil)
}

// refuseHook blocks in the one way that every host understands: status 2, with the reason on stderr.
func (a *app) refuseHook(err error) error {
	a.notef("%s", render.Block(err.Error()))
	return statusNo
}

func (a *app) guardFlagError(cmd *cobra.Command, err error) error {
	err = cmd.Root().FlagErrorFunc()(cmd, err)
	if slices.ContainsFunc(os.Args, func(arg string) bool { return arg == "--hook" || strings.HasPrefix(arg, "--hook=") }) {
		return a.refuseHook(err)
	}
	return err
}

// installation is what install and uninstall print as JSON.
type installation struct {
	Host      hook.Host `json:"host"`
	File      string    `json:"file"`
	Installed bool      `json:"installed"`
}

// hostCommand returns a command that edits one host's settings. edit returns what to tell the user.
func (a *app) hostCommand(verb, short string, edit func(host hook.Host, file string, project bool) (string, error)) *cobra.Command {
	var project bool
	cmd := &cobra.Command{
		Use:       verb + " claude|codex|cursor|gemini",
		Short:     short,
		Args:      argsBetween(1, 1),
		ValidArgs: hostNames(),
		RunE: func(_ *cobra.Command, args []string) error {
			host, err := hook.ParseHost(args[0])
			if err != nil {
				return err
			}
			folder := ""
			if project {
				folder = "."
			}
			file, err := host.SettingsFile(folder)
			if err != nil {
				return err
			}
			message, err := edit(host, file, project)
			switch {
			case err != nil:
				return err
			case a.json:
				return a.printJSON(installation{host, file, verb == "install"})
			}
			return a.printf("%s\n", render.Block(message))
		},
	}
	cmd.Flags().BoolVar(&project, "project", false, "edit this folder's settings, not the user's")
	return cmd
}

func (a *app) guardInstallCommand() *cobra.Command {
	var askModel bool
	cmd := a.hostCommand("install", "Make a coding agent call the guard before every shell command",
		func(host hook.Host, file string, project bool) (string, error) {
			program, err := ownProgram(project)
			if err != nil {
				return "", err
			}
			next := "restart the agent"
			if host == hook.Codex {
				next = "restart Codex and trust the hook under /hooks"
			}
			return fmt.Sprintf("installed the guard in %s\n%s; sayso doctor then shows when it last fired", file, next), host.Install(file, program, askModel)
		})
	cmd.Flags().BoolVar(&askModel, "ask-model", false, "have the hook also ask the model about commands that the rules allow")
	return cmd
}

func (a *app) guardUninstallCommand() *cobra.Command {
	return a.hostCommand("uninstall", "Take the guard out of a coding agent's settings", func(host hook.Host, file string, _ bool) (string, error) {
		removed, err := host.Uninstall(file)
		if !removed {
			return "the guard was not installed in " + file, err
		}
		return "removed the guard from " + file, err
	})
}

// ownProgram returns how a host should name this program. A link on PATH outlives an upgrade, and
// a bare name works for everyone who shares a project's settings.
func ownProgram(shared bool) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot find this program's path (%w); add the hook by hand, as docs/guard.md shows", err)
	}
	onPath, _ := exec.LookPath("sayso")
	found, foundErr := os.Stat(onPath)
	running, runningErr := os.Stat(self)
	switch {
	case foundErr != nil || runningErr != nil || !os.SameFile(found, running):
		return self, nil
	case shared:
		return "sayso", nil
	}
	return filepath.Abs(onPath)
}

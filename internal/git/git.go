// Package git runs the git program.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"sayso/internal/config"
)

// Run runs git in a folder ("" is the working one) and returns its output without
// the last line break. It runs no hooks, asks nothing, and sees none of sayso's keys.
func Run(ctx context.Context, dir string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", append([]string{"-C", dir, "-c", "core.hooksPath=" + os.DevNull}, args...)...)
	// Inside a hook these name the user's own index and checkout, whatever folder git is run in.
	command.Env = slices.DeleteFunc(config.WithoutKeys(os.Environ()), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	command.Env = append(command.Env, "GIT_TERMINAL_PROMPT=0")
	ignoreTerminal(command)
	output, err := command.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		said, _, _ := strings.Cut(strings.TrimSpace(string(failed.Stderr)), "\n")
		err = fmt.Errorf("git %s failed (%s)", args[0], said)
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return strings.TrimSuffix(string(output), "\n"), err
}

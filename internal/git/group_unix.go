//go:build !windows

package git

import (
	"os/exec"
	"syscall"
)

// ignoreTerminal keeps ctrl-c from reaching git itself, so that only the context stops it and a clean-up can finish.
func ignoreTerminal(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

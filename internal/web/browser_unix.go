//go:build unix

package web

import (
	"os/exec"
	"syscall"
)

// detach keeps the ctrl-c that stops the server from closing the user's browser too.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

package web

import "os/exec"

// detach has nothing to do: a browser does not share the console.
func detach(*exec.Cmd) {}

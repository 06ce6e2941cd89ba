// Command release writes what ships beside the binary. Run it from the project's root:
//
//	go run ./internal/release notices      # rewrites THIRD_PARTY_LICENSES.txt
//	go run ./internal/release manual DIR   # the man page and the completion scripts
package main

import (
	"errors"
	"fmt"
	"os"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 1 && args[0] == "notices":
		return writeNotices("THIRD_PARTY_LICENSES.txt")
	case len(args) == 2 && args[0] == "manual":
		return writeManual(args[1])
	default:
		return errors.New("usage: release notices | release manual DIR")
	}
}

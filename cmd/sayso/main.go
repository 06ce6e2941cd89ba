// Command sayso answers typed questions about text with probabilities.
package main

import (
	"os"

	"sayso/internal/cli"
)

func main() { os.Exit(cli.Main()) }

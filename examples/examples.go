// Package examples holds the small inputs that the docs and `sayso demo` use.
package examples

import "embed"

// Files has the inputs, by their names in this folder.
//
//go:embed *.txt *.log *.diff *.csv records.jsonl notes wiki
var Files embed.FS

package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra/doc"

	"sayso/internal/cli"
	"sayso/internal/version"
)

func writeManual(dir string) error {
	man, completions := filepath.Join(dir, "man"), filepath.Join(dir, "completions")
	if err := errors.Join(os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755)); err != nil {
		return err
	}
	root := cli.Commands()
	root.DisableAutoGenTag = true
	return errors.Join(
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "sayso " + version.String(), Manual: "sayso"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "sayso.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_sayso")),
		root.GenFishCompletionFile(filepath.Join(completions, "sayso.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "sayso.ps1")),
	)
}

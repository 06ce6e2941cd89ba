package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// module is a Go module, or other work, that is part of the binary.
type module struct{ path, dir string }

func writeNotices(path string) error {
	modules, err := linkedModules()
	if err != nil {
		return err
	}
	modules = append(modules,
		module{"github.com/trustelem/zxcvbn (its word lists)", "tools/chat/internal/vocabulary"},
		module{"the Inter typeface", "internal/web/static/fonts"})
	var out strings.Builder
	out.WriteString("The licences of the third-party work in the sayso binary. Written by: go run ./internal/release notices\n")
	isLicence := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([.-](txt|md|mit))?$`)
	for _, m := range modules {
		entries, err := os.ReadDir(m.dir)
		if err != nil {
			return err
		}
		entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool {
			return !isLicence.MatchString(entry.Name())
		})
		if len(entries) == 0 {
			return fmt.Errorf("%s has no licence file", m.path)
		}
		for _, entry := range entries {
			text, err := os.ReadFile(filepath.Join(m.dir, entry.Name()))
			if err != nil {
				return err
			}
			fmt.Fprintf(&out, "\n==== %s: %s\n\n%s\n", m.path, entry.Name(), strings.TrimSpace(strings.ReplaceAll(string(text), "\r", "")))
		}
	}
	return os.WriteFile(path, []byte(out.String()), 0o644)
}

// linkedModules lists the modules of every system's binary, by path.
func linkedModules() ([]module, error) {
	var lines []string
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Dir}}{{end}}{{end}}", "./cmd/sayso")
		list.Env, list.Stderr = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0"), os.Stderr
		output, err := list.Output()
		if err != nil {
			return nil, fmt.Errorf("go list for %s: %w", system, err)
		}
		lines = append(lines, strings.Split(strings.TrimSpace(string(output)), "\n")...)
	}
	slices.Sort(lines)
	var modules []module
	for _, line := range slices.Compact(lines) {
		path, dir, _ := strings.Cut(line, "\t")
		modules = append(modules, module{path, dir})
	}
	return modules, nil
}

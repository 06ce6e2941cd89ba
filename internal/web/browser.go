package web

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"sayso/internal/config"
)

// OpenBrowser shows a link with BROWSER, or else the system's browser. It returns when
// that program ends, which may be only when the user closes it.
func OpenBrowser(link string) (err error) {
	for _, words := range browserCommands(config.Getenv("BROWSER"), link) {
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Env = config.WithoutKeys(os.Environ())
		detach(cmd)
		if err = cmd.Run(); err == nil {
			return nil
		}
	}
	return cmp.Or(err, errors.New("BROWSER names no program"))
}

// browserCommands reads BROWSER as is customary: a list like PATH of commands, in which %s stands for the link.
func browserCommands(setting, link string) (commands [][]string) {
	switch {
	case setting == "" && runtime.GOOS == "darwin":
		setting = "open"
	case setting == "" && runtime.GOOS == "windows":
		setting = "rundll32 url.dll,FileProtocolHandler"
	case setting == "":
		setting = "xdg-open"
	}
	for _, command := range filepath.SplitList(setting) {
		words := strings.Fields(command)
		if _, err := exec.LookPath(command); err == nil {
			words = []string{command} // a path with spaces in it
		}
		if len(words) == 0 {
			continue
		}
		if at := slices.IndexFunc(words, func(word string) bool { return strings.Contains(word, "%s") }); at >= 0 {
			words[at] = strings.ReplaceAll(words[at], "%s", link)
		} else {
			words = append(words, link)
		}
		commands = append(commands, words)
	}
	return commands
}

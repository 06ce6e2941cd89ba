package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"sayso/internal/config"
	"sayso/internal/lines"
	"sayso/tools/guard/internal/place"
	"sayso/tools/guard/internal/rules"
)

const (
	rulesFile     = "guard.rules"
	maxRulesBytes = 1 << 20
)

// environment is where a command would run.
type environment struct {
	dir       string
	userRules string
	places    place.Map
}

func locate(in Input) (environment, error) {
	dir, err := filepath.Abs(in.Dir)
	if err != nil {
		return environment{}, fmt.Errorf("cannot find the working folder: %w", err)
	}
	userHome, _ := os.UserHomeDir()
	places := place.Map{Project: slashed(dir), Home: slashed(cmp.Or(userHome, "/root"))}
	userRules := ""
	if home, err := config.FindHome(in.Home); err == nil { // with no home there are no settings to read or to guard
		userRules = filepath.Join(home.Config, rulesFile)
		places.Settings = slashed(home.Config)
		places.Guarded = []string{slashed(userRules), slashed(home.UserFile()), slashed(filepath.Join(home.State, "enabled"))}
	}
	if self, err := os.Executable(); err == nil {
		places.Guarded = append(places.Guarded, slashed(self))
	}
	return environment{dir, userRules, places}, nil
}

func slashed(path string) string { return place.Join("/", filepath.ToSlash(path)) }

// book returns the built-in rules, the user's, and those of every project that holds the folder.
// With an error, the book has the files that could be used.
func (env environment) book() (book *rules.Book, notes []string, err error) {
	book = &rules.Book{Builtin: rules.Builtin()}
	book.User, err = readRules(env.userRules)
	dir := env.dir
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	for last := ""; dir != last; last, dir = dir, filepath.Dir(dir) {
		if path := filepath.Join(filepath.Dir(config.ProjectFile(dir)), rulesFile); path != env.userRules {
			files, readErr := readRules(path)
			book.Project, err = append(book.Project, files...), cmp.Or(err, readErr)
		}
	}
	for _, file := range book.Project {
		for _, rule := range file.Rules() {
			if rule.Verdict == Allow {
				notes = append(notes, fmt.Sprintf("%s in %s is ignored: a project's rules can only tighten", rule.ID, file.Name))
			}
		}
	}
	return book, notes, err
}

// readRules returns the file at path, or none if it is absent.
func readRules(path string) ([]*rules.File, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxRulesBytes: // a pipe would hang the hook
		return nil, fmt.Errorf("%s is not a plain file of at most 1 MB", path)
	}
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	decoded, _ := lines.Decode(source)
	text, err := io.ReadAll(decoded)
	if err != nil {
		return nil, err
	}
	file, err := rules.Parse(path, string(text))
	if err != nil {
		return nil, err
	}
	return []*rules.File{file}, nil
}

// Rule describes one of the rules in force.
type Rule struct {
	Name     string   `json:"rule"`
	Verdict  Verdict  `json:"verdict"`
	Why      string   `json:"why"`
	Safer    string   `json:"safer"`
	File     string   `json:"file"`
	Failures []string `json:"failures,omitempty"` // those of its own examples that it gets wrong
}

// Rules lists the rules that apply in the input's folder, each checked against its own examples,
// and notes those that are ignored.
func Rules(ctx context.Context, in Input) (list []Rule, notes []string, err error) {
	env, err := locate(in)
	if err != nil {
		return nil, nil, err
	}
	book, notes, err := env.book()
	if err != nil {
		return nil, nil, err
	}
	for _, file := range book.Files() {
		for _, r := range file.Rules() {
			list = append(list, Rule{Name: r.ID, Verdict: r.Verdict, Why: r.Why, Safer: r.Safer, File: file.Name, Failures: r.Verify(ctx)})
		}
	}
	return list, notes, nil
}

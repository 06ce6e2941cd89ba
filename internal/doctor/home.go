package doctor

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"sayso/internal/config"
	"sayso/internal/hub"
	"sayso/internal/ledger"
	"sayso/internal/render"
)

func (e *examination) home() {
	home := e.cfg.Home
	for _, dir := range slices.Compact([]string{home.Config, home.State, home.Cache}) {
		if err := checkWritable(dir); err != nil {
			e.report("home", Problem, "cannot write in %s (%v); correct its permissions, or set SAYSO_HOME", dir, err)
			continue
		}
		if runtime.GOOS == "windows" {
			e.report("home", OK, "%s (Windows has no file modes to check)", dir)
			continue
		}
		open := e.openToOthers(dir)
		for _, path := range open[:min(len(open), 5)] {
			e.report("file modes", Problem, "%s; run chmod -R go-rwx %s", path, dir)
		}
		if len(open) == 0 {
			e.report("file modes", OK, "keys and records in %s are for their owner only", dir)
		}
	}
}

func checkWritable(dir string) error {
	if err := os.MkdirAll(dir, config.DirMode); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, "doctor-")
	if err != nil {
		return err
	}
	file.Close()
	return os.Remove(file.Name())
}

// openToOthers describes the files that others can read, and whatever they can
// change. Reading the files that the user writes is harmless, as they hold no key.
func (e *examination) openToOthers(dir string) (open []string) {
	models, _ := hub.DefaultDir()
	// With the slash, a home that is a symlink is followed.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			open = append(open, err.Error())
			return nil
		}
		if entry.IsDir() && (path == models || path == filepath.Join(e.cfg.Home.Cache, "models") || strings.Count(path[len(dir):], string(filepath.Separator)) > 2) {
			return filepath.SkipDir
		}
		info, err := entry.Info()
		if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
			return nil // a link, or a file that has just gone
		}
		mode, usersOwn := info.Mode().Perm(), path == e.cfg.User.Path || filepath.Ext(path) == ".rules"
		if mode&0o002 != 0 || mode&0o044 != 0 && !info.IsDir() && !usersOwn {
			open = append(open, filepath.Clean(path)+" is open to other users ("+mode.String()+")")
		}
		return nil
	})
	return open
}

func (e *examination) ledger() {
	chain, err := ledger.Open(ledger.Options{Dir: e.cfg.Home.State, Secret: e.cfg.Home.Secret}).Verify()
	if e.failed("ledger", err) {
		return
	}
	for _, problem := range chain.Problems[:min(len(chain.Problems), 5)] {
		e.report("ledger", Problem, "%s; see sayso ledger verify", problem)
	}
	if chain.Intact {
		e.report("ledger", OK, "the chain is intact: %s, %s", render.Count(int(chain.Records), "record"), render.Count(int(chain.Labels), "label"))
	}
}

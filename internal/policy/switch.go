package policy

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sayso/internal/config"
	"sayso/internal/jsonedit"
)

// Switch is the "remote" value of one project, or of the whole machine.
type Switch struct {
	Path    string
	Current Decision // what the file says by itself; By is empty if it says nothing
	Machine Decision // what the user's file says, which is the default

	home config.Home
	root string // the project's folder; empty for the machine
}

// MachineSwitch returns the switch in the user's file.
func MachineSwitch(cfg config.Config) Switch {
	machine := readDeclaration(cfg.User).decision()
	return Switch{Path: cfg.User.Path, Current: machine, Machine: machine, home: cfg.Home}
}

// ProjectSwitch returns the switch of the project around the working folder, or of a new one there.
func ProjectSwitch(cfg config.Config) (Switch, error) {
	s := MachineSwitch(cfg)
	s.root = cmp.Or(cfg.ProjectRoot(), cfg.Dir)
	s.Path, s.Current = config.ProjectFile(s.root), readDeclaration(cfg.Project).decision()
	// Otherwise an answer about one project would hold for the whole machine.
	if resolve(s.Path) == resolve(cfg.User.Path) {
		return Switch{}, fmt.Errorf("%s is the user's own settings file; pass --global to change it, or go to a project's folder", s.Path)
	}
	return s, nil
}

// Set writes the value and keeps every other byte of the file. Only when a
// person chose it can a project's "authorized" loosen the machine's refusal.
func (s Switch) Set(value string, chosen bool) error {
	mode := fs.FileMode(config.FileMode)
	if s.root != "" {
		mode = 0o644 // a project's file is shared like the rest of it
	}
	err := jsonedit.File(s.Path, mode, func(document []byte) ([]byte, error) { return jsonedit.Set(document, value, "remote") })
	switch {
	case err != nil || s.root == "":
		return err
	case chosen && value == Authorized:
		return confirm(s.home, s.root)
	}
	return withdraw(s.home, s.root)
}

// confirmation is kept in the home, where a cloned repository cannot put one.
type confirmation struct {
	Project string `json:"project"`
}

func confirmationFile(home config.Home, root string) string {
	return filepath.Join(home.State, "enabled", fmt.Sprintf("%x.json", sha256.Sum256([]byte(root))))
}

// confirm records that a person on this machine authorized the project whose folder is root.
func confirm(home config.Home, root string) error {
	return jsonedit.File(confirmationFile(home, root), config.FileMode, func([]byte) ([]byte, error) {
		return jsonedit.Set([]byte(`{"version": 1}`+"\n"), root, "project")
	})
}

func withdraw(home config.Home, root string) error {
	if err := os.Remove(confirmationFile(home, root)); !errors.Is(err, fs.ErrNotExist) && confirmed(home, root) {
		return err
	}
	return nil
}

func confirmed(home config.Home, root string) bool {
	var record confirmation
	return config.ReadFile(confirmationFile(home, root)).Decode(&record) == nil && record.Project == root
}

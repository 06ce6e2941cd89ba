package policy

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sayso/internal/config"
	"sayso/internal/jsonedit"
)

// Declared returns what one settings file says by itself. By is empty if it says nothing.
func Declared(file config.File) Decision { return readDeclaration(file).decision() }

// Write sets "remote" in a settings file and keeps every other byte.
func Write(path string, mode fs.FileMode, value string) error {
	return jsonedit.File(path, mode, func(document []byte) ([]byte, error) { return jsonedit.Set(document, value, "remote") })
}

// confirmation is kept in the home, where a cloned repository cannot put one.
type confirmation struct {
	Project string `json:"project"`
}

func confirmationFile(home config.Home, root string) string {
	return filepath.Join(home.State, "enabled", fmt.Sprintf("%x.json", sha256.Sum256([]byte(root))))
}

// Confirm records that a person on this machine authorized the project whose folder is root.
func Confirm(home config.Home, root string) error {
	return jsonedit.File(confirmationFile(home, root), config.FileMode, func([]byte) ([]byte, error) {
		return jsonedit.Set([]byte(`{"version": 1}`+"\n"), root, "project")
	})
}

// Withdraw removes the record that Confirm made, if there is one.
func Withdraw(home config.Home, root string) error {
	if err := os.Remove(confirmationFile(home, root)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func confirmed(home config.Home, root string) bool {
	var record confirmation
	return config.ReadFile(confirmationFile(home, root)).Decode(&record) == nil && record.Project == root
}

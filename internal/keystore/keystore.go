// Package keystore keeps providers' keys: in the system's keychain where there
// is one, else in a file that only its owner can read.
package keystore

import (
	"crypto/rand"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"sayso/internal/config"
	"sayso/protocol"
)

// Keychain is the Place of a key that the system keeps.
const Keychain = "the system's keychain"

// Saved is a key and where it is kept. The zero value is "none".
type Saved struct {
	Key   string
	Place string // Keychain or a file's path
}

// record is one provider's file. It holds the key, or the name of its entry in
// the keychain, so the keychain is opened only when there is something to find.
// The name is random, which keeps homes apart and lets one be moved.
type record struct {
	Version int    `json:"version"`
	Key     string `json:"key,omitzero"`
	Server  string `json:"server,omitzero"` // for the custom provider, which is a different party at each address
	Entry   string `json:"keychain_entry,omitzero"`
}

func recordFile(home config.Home, provider string) string {
	return filepath.Join(home.Config, "keys", provider+".json")
}

func readRecord(path string) (record, error) {
	var r record
	if config.ReadFile(path).Decode(&r) != nil { // the reason could quote the key
		return record{}, protocol.Errorf(protocol.ErrKey, "%s is unreadable or damaged", path)
	}
	return r, nil
}

// serverOf returns the origin that a custom provider's key belongs to.
func serverOf(target config.Target) string {
	address, err := url.Parse(target.BaseURL)
	if err != nil || target.Provider != config.Custom {
		return ""
	}
	return strings.ToLower(address.Scheme + "://" + address.Host)
}

// For returns the key that was saved for the target, if there is one.
func For(home config.Home, target config.Target) (Saved, error) {
	path := recordFile(home, target.Provider)
	r, err := readRecord(path)
	switch {
	case err != nil || r.Key == "" && r.Entry == "" || r.Server != serverOf(target):
		return Saved{}, err
	case r.Key != "":
		return Saved{Key: r.Key, Place: path}, nil
	}
	key, err := keychainGet(r.Entry)
	if err != nil {
		return Saved{}, protocol.Errorf(protocol.ErrKey, "%s is locked or has lost it: %w", Keychain, err)
	}
	return Saved{Key: key, Place: Keychain}, nil
}

// Set saves the target's key in place of its provider's earlier one, and returns where.
func Set(home config.Home, target config.Target, key string) (place string, err error) {
	path := recordFile(home, target.Provider)
	earlier, _ := readRecord(path) // an unreadable one is replaced
	if err := os.MkdirAll(filepath.Dir(path), config.DirMode); err != nil {
		return "", fmt.Errorf("cannot save the key: %w", err)
	}
	r, place := record{Version: 1, Server: serverOf(target), Entry: target.Provider + " " + rand.Text()}, Keychain
	if os.Getenv("SAYSO_KEYCHAIN") == "off" || keychainSet(r.Entry, key) != nil {
		r.Key, r.Entry, place = key, "", path
	}
	if err := writeRecord(path, r); err != nil {
		return "", errors.Join(fmt.Errorf("cannot save the key: %w", err), keychainDelete(r.Entry))
	}
	_ = keychainDelete(earlier.Entry) // the new key is saved, even if the keychain has gone since the old one was
	return place, nil
}

func writeRecord(path string, r record) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	// The new file would take over the old one's mode.
	if err := os.Chmod(path, config.FileMode); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return atomic.WriteFile(path, strings.NewReader(string(data)+"\n"))
}

// Delete removes the provider's saved key, and reports whether there was one.
func Delete(home config.Home, provider string) (found bool, err error) {
	path := recordFile(home, provider)
	r, _ := readRecord(path) // an unreadable one is removed too
	if err := keychainDelete(r.Entry); err != nil {
		return true, fmt.Errorf("cannot remove the %s key from %s (%w); unlock it and try again", provider, Keychain, err)
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return true, err
	}
	return false, nil
}

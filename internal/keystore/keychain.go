package keystore

import (
	"errors"
	"time"

	"github.com/zalando/go-keyring"
)

const (
	service = "sayso"
	// Long enough to type a password into an unlock dialog. With no screen, a locked keychain never answers.
	patience = 20 * time.Second
)

func keychainGet(entry string) (string, error) {
	return inTime(func() (string, error) { return keyring.Get(service, entry) })
}

func keychainSet(entry, key string) error {
	_, err := inTime(func() (string, error) { return "", keyring.Set(service, entry, key) })
	return err
}

func keychainDelete(entry string) error {
	if entry == "" {
		return nil
	}
	_, err := inTime(func() (string, error) { return "", keyring.Delete(service, entry) })
	if errors.Is(err, keyring.ErrNotFound) {
		return nil
	}
	return err
}

func inTime(call func() (string, error)) (string, error) {
	type result struct {
		value string
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := call()
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-time.After(patience):
		return "", errors.New("it did not answer")
	}
}

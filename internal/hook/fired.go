package hook

import (
	"os"
	"path/filepath"
	"time"

	"sayso/internal/config"
)

// The file is empty: its time of modification is the record.
func (h Host) firedFile(home config.Home) string {
	return filepath.Join(home.State, "hook-fired-"+string(h))
}

// MarkFired notes that the host has just called the hook.
func (h Host) MarkFired(home config.Home) error {
	now := time.Now()
	if os.Chtimes(h.firedFile(home), now, now) == nil {
		return nil
	}
	if err := os.MkdirAll(home.State, config.DirMode); err != nil {
		return err
	}
	return os.WriteFile(h.firedFile(home), nil, config.FileMode)
}

// LastFired returns when the host last called the hook, or the zero time if it never has.
func (h Host) LastFired(home config.Home) time.Time {
	info, err := os.Stat(h.firedFile(home))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

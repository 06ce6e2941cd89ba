package cache

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"sayso/internal/config"
)

const (
	// The format's version is in the name, so that releases never misread each other's file.
	fileName = "cache-v1.db"
	pageSize = 4096
	patience = time.Second
)

const schema = `
CREATE TABLE IF NOT EXISTS answers (key BLOB NOT NULL UNIQUE, scope BLOB NOT NULL, version TEXT NOT NULL, stored INTEGER NOT NULL, value BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS aliases (scope BLOB PRIMARY KEY, version TEXT NOT NULL);`

func openDatabase(path string) (*sql.DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), config.DirMode); err != nil {
		return nil, err
	}

	// SQLite's busy timeout does not cover processes that race to create the file and switch it to WAL.
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()

	// SQLite would create the file readable by all; its journals take this file's mode.
	// An existing file is left unopened: closing it would drop this process's locks on it.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, config.FileMode); err == nil {
		file.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	options := url.Values{
		"_txlock": {"immediate"},
		"_pragma": {fmt.Sprintf("busy_timeout(%d)", patience.Milliseconds()), "journal_mode(WAL)", "synchronous(NORMAL)", "wal_autocheckpoint(4000)", "cache_size(-8000)"},
	}
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+"?"+options.Encode())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // goroutines then queue here, and not in SQLite's sleeping busy handler
	if _, err := db.Exec(schema); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	return db, nil
}

// discardIfDamaged removes the store if err says that it is damaged, so that the next process starts a new one.
func discardIfDamaged(path string, err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok || failure.Code()&0xff != sqlite3.SQLITE_CORRUPT && failure.Code() != sqlite3.SQLITE_NOTADB {
		return err
	}
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if removeErr := os.RemoveAll(path + suffix); removeErr != nil {
			return fmt.Errorf("%w; %s is safe to delete", err, path)
		}
	}
	return fmt.Errorf("%w; it was removed, and the next run starts a new one", err)
}

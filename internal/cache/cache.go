// Package cache stores raw answers, so that a repeated or resumed run costs nothing.
// It holds probabilities under keyed hashes, and no text.
package cache

import (
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"sayso/internal/config"
	"sayso/protocol"
)

const (
	defaultMaxBytes = 256 << 20
	aliasLifetime   = 24 * time.Hour
)

// Cache is one model's view of the store that all models and processes share.
type Cache struct {
	path     string
	db       *sql.DB
	get      *sql.Stmt
	secret   []byte
	info     protocol.Info
	scope    []byte // identifies the model
	maxBytes int
	now      func() time.Time
}

// Entry is a request with its response. Key identifies the request's content.
type Entry struct {
	Key      [sha256.Size]byte
	Request  protocol.Request
	Response protocol.Response
}

// Open opens the cache in the home, creating it if need be.
func Open(home config.Home, info protocol.Info) (*Cache, error) {
	secret, err := home.Secret()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(home.Cache, fileName)
	db, err := openDatabase(path)
	if err != nil {
		return nil, discardIfDamaged(path, err)
	}
	c := &Cache{path: path, db: db, secret: secret, info: info, maxBytes: defaultMaxBytes, now: time.Now}
	c.scope = c.keyed(fmt.Appendf(nil, "%q%q%q%q", info.Provider, info.Endpoint, info.Name, info.Revision))[:8]
	if c.get, err = db.Prepare(`SELECT version, value FROM answers WHERE key = ? AND stored > ?`); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return c, nil
}

// Close closes the store.
func (c *Cache) Close() error { return errors.Join(c.get.Close(), c.db.Close()) }

func (c *Cache) keyed(parts ...[]byte) []byte {
	mac := hmac.New(sha256.New, c.secret)
	for _, part := range parts {
		mac.Write(part)
	}
	return mac.Sum(nil)[:16]
}

func (c *Cache) keyOf(entry Entry) []byte {
	if entry.Request.Listed {
		return c.keyed(c.scope, entry.Key[:], []byte(c.info.Layout))
	}
	return c.keyed(c.scope, entry.Key[:])
}

// Get returns the stored response to an entry's request.
func (c *Cache) Get(entry Entry) (response protocol.Response, found bool, err error) {
	var oldest int64
	if c.info.Moving {
		oldest = c.now().Add(-aliasLifetime).Unix()
	}
	var value []byte
	err = c.get.QueryRow(c.keyOf(entry), oldest).Scan(&response.Model, &value)
	if errors.Is(err, sql.ErrNoRows) {
		return response, false, nil
	}
	if err != nil {
		return response, false, discardIfDamaged(c.path, err)
	}
	response.Answers, found = decode(value, entry.Request.Questions)
	response.Cached = true
	return response, found, nil
}

// Put stores entries whose answers are all valid and in the order of their questions.
func (c *Cache) Put(entries []Entry) error {
	if len(entries) == 0 {
		return nil
	}
	tx, err := c.db.Begin()
	if err != nil {
		return err
	}
	if err := c.put(tx, entries); err != nil {
		_ = tx.Rollback() // the first error is the one to report
		return discardIfDamaged(c.path, err)
	}
	return tx.Commit()
}

func (c *Cache) put(tx *sql.Tx, entries []Entry) error {
	insert, err := tx.Prepare(`INSERT OR REPLACE INTO answers (key, scope, version, stored, value) VALUES (?, ?, ?, ?, ?)`)
	if err != nil {
		return err
	}
	defer insert.Close()
	version, now := "", c.now().Unix()
	for _, entry := range entries {
		if c.info.Moving && entry.Response.Model != version {
			version = entry.Response.Model
			if err := c.dropOtherVersions(tx, version); err != nil {
				return err
			}
		}
		if _, err := insert.Exec(c.keyOf(entry), c.scope, entry.Response.Model, now, encode(entry.Response.Answers)); err != nil {
			return err
		}
	}
	return c.shrink(tx)
}

// dropOtherVersions forgets an alias's answers when a reply names a new version.
func (c *Cache) dropOtherVersions(tx *sql.Tx, version string) error {
	changed, err := tx.Exec(`INSERT INTO aliases (scope, version) VALUES (?1, ?2)
		ON CONFLICT (scope) DO UPDATE SET version = ?2 WHERE version != ?2`, c.scope, version)
	if err != nil {
		return err
	}
	if n, err := changed.RowsAffected(); err != nil || n == 0 {
		return err
	}
	_, err = tx.Exec(`DELETE FROM answers WHERE scope = ? AND version != ?`, c.scope, version)
	return err
}

// shrink drops the oldest twentieth of a full store: little enough not to hold the lock for long.
func (c *Cache) shrink(tx *sql.Tx) error {
	var pages, free int
	if err := errors.Join(tx.QueryRow(`PRAGMA page_count`).Scan(&pages), tx.QueryRow(`PRAGMA freelist_count`).Scan(&free)); err != nil {
		return err
	}
	if (pages-free)*pageSize <= c.maxBytes {
		return nil
	}
	_, err := tx.Exec(`DELETE FROM answers WHERE rowid IN (SELECT rowid FROM answers ORDER BY rowid
		LIMIT min(20000, ((SELECT max(rowid) FROM answers) - (SELECT min(rowid) FROM answers)) / 20 + 1))`)
	return err
}

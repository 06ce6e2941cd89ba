// Package ledger keeps every decision as one line of a hash chain, and the
// labels that people give those decisions in a second chain.
//
// The chains are tamper-evident, not tamper-proof: whoever can write the files
// can compute new hashes for all of them.
package ledger

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"sayso/internal/fingerprint"
	"sayso/internal/redact"
	"sayso/protocol"
)

// version is written in every line and head file.
const version = 1

const defaultMaxBytes = 1_000_000_000

// Options says where a ledger lives and what it may keep.
type Options struct {
	Dir      string
	Secret   func() ([]byte, error) // the home's secret, which keys the fingerprints
	Redactor *redact.Redactor       // needed only by Append
	KeepText bool                   // keep states and private questions in the side store
	MaxBytes int64                  // the bound on the decisions; 0 means 1 GB
}

// Ledger is safe for concurrent use, also by several processes.
type Ledger struct {
	options   Options
	decisions chain
	labels    chain
	batches   sync.Pool

	mu    sync.Mutex
	stuck bool // the last wait for the lock failed
}

// Open returns the ledger in a folder. It touches no file until it is used.
func Open(options Options) *Ledger {
	options.MaxBytes = cmp.Or(options.MaxBytes, defaultMaxBytes)
	return &Ledger{
		options:   options,
		decisions: chain{dir: options.Dir, name: "ledger", maxBytes: options.MaxBytes},
		labels:    chain{dir: options.Dir, name: "labels"},
		batches:   sync.Pool{New: func() any { return new(batch) }},
	}
}

// RulesModel is the model of a decision that rules made, with no model asked.
const RulesModel = "rules"

// Decision is a request with what came of it.
type Decision struct {
	Request  protocol.Request // as the caller made it, before redaction
	Info     protocol.Info
	Raw      protocol.Answers  // before calibration; nil means the same as Response.Answers
	Response protocol.Response // calibrated and gated, one answer for each question
	Err      error             // why there is no response
}

// Append records the decisions and returns their ids. Its cost does not depend
// on the ledger's size. It returns ids with an error if only their text was lost.
func (l *Ledger) Append(decisions []Decision) ([]string, error) {
	if len(decisions) == 0 {
		return nil, nil
	}
	secret, err := l.options.Secret()
	if err != nil {
		return nil, notWritten(err)
	}
	ids := newIDs(len(decisions))
	encoder := newEncoder(l.options, fingerprint.New(secret), time.Now())
	bodies := l.batches.Get().(*batch)
	defer l.batches.Put(bodies)
	bodies.reset()
	encoder.decisions(bodies, ids, decisions)
	var texts [][]byte
	if l.options.KeepText {
		texts = encoder.texts(ids, decisions)
	}
	var textErr error
	err = l.locked(func() error {
		textErr = l.appendTexts(texts)
		return l.decisions.append(bodies)
	})
	if err != nil {
		return nil, notWritten(err)
	}
	return ids, textErr
}

// notWritten adds the way out to an error that has none.
func notWritten(err error) error {
	if errors.Is(err, errLockHeld) || errors.Is(err, errNewer) {
		return err
	}
	return fmt.Errorf("%w; make SAYSO_HOME writable, or pass --no-record", err)
}

const (
	idAlphabet = "abcdefghjkmnpqrstvwxyz0123456789"
	idLength   = 12
)

// newIDs returns random ids of 59 bits. Each starts with a letter, so that no
// spreadsheet takes it for a number.
func newIDs(count int) []string {
	random := make([]byte, count*idLength)
	rand.Read(random)
	for i, b := range random {
		if i%idLength == 0 {
			b %= 16
		}
		random[i] = idAlphabet[b%32]
	}
	all := string(random)
	ids := make([]string, count)
	for i := range ids {
		ids[i] = all[i*idLength : (i+1)*idLength]
	}
	return ids
}

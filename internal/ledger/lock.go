package ledger

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"sayso/internal/config"
)

var errLockHeld = errors.New("another process has held the ledger's lock for over a second")

// locked runs change while no other goroutine or process writes the ledger.
func (l *Ledger) locked(change func() error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := os.MkdirAll(l.options.Dir, config.DirMode); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(l.options.Dir, "ledger.lock"), flock.SetPermissions(config.FileMode))
	held, err := lock.TryLock()
	// After one failed wait, a long run must not lose a second on every group.
	if err == nil && !held && !l.stuck {
		held = l.wait(lock)
	}
	if l.stuck = !held; err != nil {
		return err
	} else if !held {
		return fmt.Errorf("%w; end that process if it is stuck", errLockHeld)
	}
	defer lock.Close()
	return change()
}

// wait gives up on a holder that makes no progress for a second. A queue of
// processes that each finish their append is worth waiting for longer.
func (l *Ledger) wait(lock *flock.Flock) bool {
	const patience, rounds, poll = time.Second, 10, 2 * time.Millisecond
	for range rounds {
		before, _ := l.decisions.readHead()
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		held, _ := lock.TryLockContext(ctx, poll)
		cancel()
		if after, _ := l.decisions.readHead(); held || after == before {
			return held
		}
	}
	return false
}

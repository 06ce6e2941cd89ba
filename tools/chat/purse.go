package chat

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"sayso/internal/config"
	"sayso/protocol"
)

const spendingVersion = 1

// purse keeps what evaluations have spent, across runs. A turn's whole cap is written down
// before it starts and corrected after, so neither a crash nor a second run can pass the total.
type purse struct {
	path   string // empty for a model that costs nothing
	maxUSD float64
	spent  float64
}

type spending struct {
	Version int     `json:"v"`
	USD     float64 `json:"usd"`
}

func newPurse(dir string, info protocol.Info) (*purse, error) {
	maxUSD, err := dollars("JEV_EVAL_TOTAL_USD", defaultTotalUSD)
	if err != nil || !info.Remote() {
		return &purse{}, err
	}
	return &purse{path: filepath.Join(dir, "eval-spent.json"), maxUSD: maxUSD}, os.MkdirAll(dir, config.DirMode)
}

// take sets aside as much of an amount as is left.
func (p *purse) take(ctx context.Context, wanted float64) (granted float64, err error) {
	granted = wanted
	err = p.update(ctx, func(spent float64) float64 {
		granted = max(min(wanted, p.maxUSD-spent), 0)
		return spent + granted
	})
	return granted, err
}

// settle corrects the total by what a turn cost beyond what it took.
func (p *purse) settle(ctx context.Context, difference float64) error {
	return p.update(ctx, func(spent float64) float64 { return max(spent+difference, 0) })
}

func (p *purse) update(ctx context.Context, change func(spent float64) float64) error {
	if p.path == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	lock := flock.New(p.path + ".lock")
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock %s, which holds what evaluations have spent: %w", p.path, err)
	}
	defer lock.Close()
	spent, err := p.read()
	if err != nil {
		return err
	}
	p.spent = change(spent)
	data, err := json.Marshal(spending{spendingVersion, p.spent})
	if err != nil {
		return err
	}
	return atomic.WriteFile(p.path, bytes.NewReader(data))
}

func (p *purse) read() (float64, error) {
	data, err := os.ReadFile(p.path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	var kept spending
	if json.Unmarshal(data, &kept) != nil || kept.Version != spendingVersion || !config.IsDollars(kept.USD) {
		return 0, fmt.Errorf("%s does not say what evaluations have spent; delete it to count from zero", p.path)
	}
	return kept.USD, nil
}

package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
)

// maxIdleAttempts bounds the attempts in a row that get no further into a file.
const maxIdleAttempts = 3

const partSuffix = ".part"

var errStalled = errors.New("the download stalled")

// passingError is a failure that another attempt may not meet.
type passingError struct{ error }

func (e passingError) Unwrap() error { return e.error }

// download fetches one file into a part file, which a later run resumes, and
// gives it its name only once its hash is right.
type download struct {
	remote *remote
	url    string
	path   string
	want   fileSpec
	report func(done int64)

	part *os.File
	done int64 // bytes in part
}

func (d *download) run(ctx context.Context) error {
	if d.intact(ctx, d.path) {
		return nil
	}
	var err error
	if d.part, err = os.OpenFile(d.path+partSuffix, os.O_WRONLY|os.O_CREATE, 0o644); err != nil {
		return unwritable(err)
	}
	defer d.part.Close()
	if d.done, err = d.part.Seek(0, io.SeekEnd); err != nil {
		return unwritable(err)
	}

	// What an earlier run left may be the bad part, so a resumed file gets a second try.
	for resumed := d.done > 0; ; resumed = false {
		if err := d.fill(ctx); err != nil {
			return err
		}
		if d.intact(ctx, d.part.Name()) {
			break
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := d.restart(); err != nil {
			return err
		}
		if !resumed {
			return fmt.Errorf("%s from %s does not have the expected hash, and was discarded; try again, %s",
				d.want.Name, d.remote.endpoint.Host, otherWays)
		}
	}
	if err := errors.Join(d.part.Sync(), d.part.Close()); err != nil {
		return unwritable(err)
	}
	if err := os.Rename(d.part.Name(), d.path); err != nil {
		return unwritable(err)
	}
	d.report(d.done)
	return nil
}

func (d *download) intact(ctx context.Context, path string) bool {
	hash, err := hashFile(ctx, path, d.want)
	return err == nil && hash == d.want.Hash
}

func (d *download) restart() error {
	d.done = 0
	if err := d.part.Truncate(0); err != nil {
		return unwritable(err)
	}
	return nil
}

// fill completes the part file, over as many connections as make progress.
func (d *download) fill(ctx context.Context) error {
	for furthest, idle := d.done, 0; d.done < d.want.Size; {
		err := d.attempt(ctx)
		if _, passing := errors.AsType[passingError](err); !passing {
			return err
		}
		if idle++; d.done > furthest {
			furthest, idle = d.done, 0
		}
		if idle == maxIdleAttempts {
			return err
		}
		select {
		case <-time.After(time.Duration(idle) * d.remote.backoff):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (d *download) attempt(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(d.remote.stall, func() { cancel(errStalled) })
	defer watchdog.Stop()

	err := d.transfer(ctx, func() { watchdog.Reset(d.remote.stall) })
	if err != nil && errors.Is(context.Cause(ctx), errStalled) {
		return fmt.Errorf("%w: nothing came from %s for %v; run the command again to resume, %s",
			errStalled, d.remote.endpoint.Host, d.remote.stall, otherWays)
	}
	return err
}

func (d *download) transfer(ctx context.Context, alive func()) error {
	response, err := d.remote.send(ctx, http.MethodGet, d.url, d.done)
	if err != nil {
		return passingError{err}
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusPartialContent:
	case status == http.StatusOK: // the whole file, whatever range was asked for
		if err := d.restart(); err != nil {
			return err
		}
	case status == http.StatusRequestedRangeNotSatisfiable:
		return passingError{errors.Join(d.restart(), d.remote.refusal(status, d.want.Name))}
	case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		return passingError{d.remote.refusal(status, d.want.Name)}
	default:
		return d.remote.refusal(status, d.want.Name)
	}

	buffer := make([]byte, 256<<10)
	for d.done < d.want.Size {
		d.report(d.done)
		alive()
		n, readErr := response.Body.Read(buffer[:min(int64(len(buffer)), d.want.Size-d.done)])
		if _, err := d.part.WriteAt(buffer[:n], d.done); err != nil {
			return unwritable(err)
		}
		d.done += int64(n)
		if readErr != nil && d.done < d.want.Size {
			return passingError{fmt.Errorf("%s from %s broke off after %d of %d bytes: %w; run the command again to resume, %s",
				d.want.Name, d.remote.endpoint.Host, d.done, d.want.Size, readErr, otherWays)}
		}
	}
	return nil
}

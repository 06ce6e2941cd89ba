//go:build unix

package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// untilReaderLeaves returns a context that ends when nobody reads the pipe any more. A filter
// may go a long way between two writes, and would pay for all of it before a write told it so.
func untilReaderLeaves(ctx context.Context, pipe *os.File) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	if info, err := pipe.Stat(); err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		signal.Ignore(syscall.SIGPIPE) // so that the run ends in good order
		watched := []unix.PollFd{{Fd: int32(pipe.Fd()), Events: unix.POLLOUT}}
		go func() {
			for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
				if _, err := unix.Poll(watched, 0); err == nil && watched[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
					cancel(syscall.EPIPE)
				}
			}
		}()
	}
	return ctx, func() { cancel(nil) }
}

func readerLeft(err error) bool { return errors.Is(err, syscall.EPIPE) }

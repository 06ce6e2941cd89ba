package cli

import (
	"context"
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// untilReaderLeaves changes nothing here: only the next write tells that the reader has left.
func untilReaderLeaves(ctx context.Context, _ *os.File) (context.Context, func()) {
	return ctx, func() {}
}

func readerLeft(err error) bool {
	return errors.Is(err, windows.ERROR_NO_DATA) || errors.Is(err, windows.ERROR_BROKEN_PIPE)
}

//go:build unix

package child

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAFailingCommandKeepsItsOutput(t *testing.T) {
	result, err := Command{Line: "echo out; echo err >&2; exit 3", Keep: 100}.Run(t.Context())
	if err != nil || string(result.Output) != "out\nerr\n" || result.Status != 3 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestKeysAreRemoved(t *testing.T) {
	t.Setenv("TYPESAFE_API_KEY", "a-key")
	t.Setenv("OTHER", "kept")
	result, err := Command{Line: `printf %s "$TYPESAFE_API_KEY/$OTHER"`, Keep: 100}.Run(t.Context())
	if err != nil || string(result.Output) != "/kept" {
		t.Errorf("got %q, %v", result.Output, err)
	}
}

func TestOnlyTheEndIsKept(t *testing.T) {
	result, err := Command{Line: "yes | head -c 1000000; printf end", Keep: 5}.Run(t.Context())
	if err != nil || string(result.Output) != "y\nend" || result.Size != 1000003 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestEndlessOutputIsStopped(t *testing.T) {
	if _, err := (Command{Line: "yes", Keep: 5}).Run(t.Context()); !errors.Is(err, ErrFlood) {
		t.Errorf("got %v", err)
	}
}

// A grandchild that ignores the polite signal holds a pipe open, so reading it to the end proves that it died.
func TestTheWholeGroupEnds(t *testing.T) {
	for name, rest := range map[string]string{"cancelled": "wait", "left behind": "read go <gate"} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for _, pipe := range []string{"held", "gate"} {
				if err := syscall.Mkfifo(filepath.Join(dir, pipe), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			ended := make(chan error)
			go func() {
				_, err := Command{Line: `(trap "" TERM; exec 3>held; sleep 30; echo survived >&3) & ` + rest, Dir: dir}.Run(ctx)
				ended <- err
			}()
			held, err := os.Open(filepath.Join(dir, "held"))
			if err != nil {
				t.Fatal(err)
			}
			defer held.Close()
			var want error
			if rest == "wait" {
				want = context.Canceled
				cancel()
			} else if err := os.WriteFile(filepath.Join(dir, "gate"), []byte("\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			if err := <-ended; !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
			if said, _ := io.ReadAll(held); strings.Contains(string(said), "survived") {
				t.Error("the grandchild outlived the command")
			}
		})
	}
}

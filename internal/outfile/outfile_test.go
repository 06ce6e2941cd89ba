package outfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestARerunRemovesTheDraftOfAKilledRun(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"out.csv", "other.csv"} {
		killed, err := Create(filepath.Join(dir, name), false)
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(killed.file.Close(), os.Chtimes(killed.file.Name(), time.Time{}, time.Unix(1e9, 0))); err != nil {
			t.Fatal(err)
		}
	}
	rerun, err := Create(filepath.Join(dir, "out.csv"), false)
	if err != nil {
		t.Fatal(err)
	}
	if err := rerun.Commit(); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(dir); len(left) != 2 || left[1].Name() != "out.csv" {
		t.Errorf("want the output and the other file's draft, got %v", left)
	}
}

package ledger

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// TestMain turns the test binary into a writer that prints each id once it is recorded.
func TestMain(m *testing.M) {
	dir := os.Getenv("LEDGER_TEST_DIR")
	if dir == "" {
		m.Run()
		return
	}
	options := testOptions(dir)
	options.MaxBytes = must(strconv.ParseInt(os.Getenv("LEDGER_TEST_BOUND"), 10, 64))
	l, group := Open(options), some(must(strconv.Atoi(os.Getenv("LEDGER_TEST_GROUP"))))
	for range must(strconv.Atoi(os.Getenv("LEDGER_TEST_APPENDS"))) {
		ids := must(l.Append(group))
		fmt.Println(ids[len(ids)-1])
	}
}

func writer(t *testing.T, dir string, bound, group, appends int) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "LEDGER_TEST_DIR="+dir, fmt.Sprint("LEDGER_TEST_BOUND=", bound),
		fmt.Sprint("LEDGER_TEST_GROUP=", group), fmt.Sprint("LEDGER_TEST_APPENDS=", appends))
	cmd.Stderr = os.Stderr
	return cmd
}

func TestFiftyProcessesAtOnce(t *testing.T) {
	const processes, appends, boundThatRollsButNeverDrops = 50, 10, 500_000
	l := Open(testOptions(t.TempDir()))
	var writers []*exec.Cmd
	var printed [processes]strings.Builder
	for i := range processes {
		writers = append(writers, writer(t, l.options.Dir, boundThatRollsButNeverDrops, 1, appends))
		writers[i].Stdout = &printed[i]
		check(t, writers[i].Start())
	}
	var ids []string
	for i, cmd := range writers {
		if v := must(l.Verify()); !v.Intact {
			t.Errorf("while others write: %+v", v)
		}
		check(t, cmd.Wait())
		ids = append(ids, strings.Fields(printed[i].String())...)
	}
	wantIntact(t, l, processes*appends)
	if found := must(l.FindAll(ids)); len(found) != processes*appends || len(must(l.decisions.segments())) < 2 {
		t.Errorf("found %d records", len(found))
	}
}

func TestKilledWritersLoseNoFinishedRecord(t *testing.T) {
	l := Open(testOptions(t.TempDir()))
	var ids []string
	for round := range 10 {
		cmd := writer(t, l.options.Dir, 0, 200, 1000)
		lines := bufio.NewScanner(must(cmd.StdoutPipe()))
		check(t, cmd.Start())
		for seen := 0; lines.Scan(); seen++ {
			if ids = append(ids, lines.Text()); seen == round%3 {
				check(t, cmd.Process.Kill())
			}
		}
		_ = cmd.Wait() // it was killed
		if v := must(l.Verify()); !v.Intact {
			t.Fatalf("%+v", v)
		}
	}
	if found := must(l.FindAll(ids)); len(found) != len(ids) {
		t.Errorf("found %d of %d", len(found), len(ids))
	}
}

package ledger

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"pgregory.net/rapid"

	"sayso/protocol"
)

func rewrite(t testing.TB, path string, change func(lines []string) []string) {
	t.Helper()
	lines := slices.Collect(strings.Lines(string(must(os.ReadFile(path)))))
	check(t, os.WriteFile(path, []byte(strings.Join(change(lines), "")), 0o600))
}

// resealed edits a line and gives it a matching hash, as a careful forger would.
func resealed(line string) string {
	s, _ := unseal([]byte(line))
	body := strings.Replace(line[:strings.LastIndex(line, seqMember)], "0.75", "0.99", 1)
	forged, _ := seal(nil, []byte(body), link{s.Seq - 1, s.prev})
	return string(forged)
}

func TestVerifyPointsAtDamage(t *testing.T) {
	for name, test := range map[string]struct {
		change func([]string) []string
		kind   Damage
		record int64
	}{
		"edit":          {func(l []string) []string { l[2] = strings.Replace(l[2], "0.75", "0.95", 1); return l }, Edited, 3},
		"edit the last": {func(l []string) []string { l[5] = strings.Replace(l[5], "0.75", "0.7500", 1); return l }, Edited, 6},
		"reseal":        {func(l []string) []string { l[2] = resealed(l[2]); return l }, Edited, 3},
		"reseal last":   {func(l []string) []string { l[5] = resealed(l[5]); return l }, Edited, 6},
		"CRLF":          {func(l []string) []string { l[2] = strings.Replace(l[2], "\n", "\r\n", 1); return l }, Edited, 3},
		"insert":        {func(l []string) []string { return slices.Insert(l, 2, "{}\n") }, Edited, 3},
		"remove":        {func(l []string) []string { return slices.Delete(l, 2, 4) }, Removed, 3},
		"remove first":  {func(l []string) []string { return l[1:] }, Removed, 1},
		"swap":          {func(l []string) []string { l[2], l[3] = l[3], l[2]; return l }, Reordered, 3},
		"swap the ends": {func(l []string) []string { l[0], l[5] = l[5], l[0]; return l }, Reordered, 1},
		"repeat":        {func(l []string) []string { return append(l, l[1]) }, Reordered, 2},
		"cut":           {func(l []string) []string { return l[:4] }, Cut, 5},
		"cut in a line": {func(l []string) []string { l[5] = l[5][:90]; return l }, Cut, 6},
		"empty":         {func([]string) []string { return nil }, Cut, 1},
	} {
		t.Run(name, func(t *testing.T) {
			l := Open(testOptions(t.TempDir()))
			must(l.Append(some(6)))
			rewrite(t, l.decisions.activePath(), test.change)
			v := must(l.Verify())
			if v.Err() == nil || len(v.Problems) != 1 || v.Problems[0].Kind != test.kind || v.Problems[0].Record != test.record {
				t.Fatalf("got %+v", v.Problems)
			}
			id := must(l.Append(some(1)))[0]
			if v := must(l.Verify()); v.Intact || v.Problems[0].Record != test.record {
				t.Errorf("after one more append: %+v", v.Problems)
			}
			must(l.Find(id))
		})
	}
}

func TestAMissingFileIsNoticed(t *testing.T) {
	for _, name := range []string{"ledger.jsonl", "ledger.head"} {
		l := Open(testOptions(t.TempDir()))
		must(l.Append(some(2)))
		check(t, os.Remove(filepath.Join(l.options.Dir, name)))
		if must(l.Verify()).Intact {
			t.Errorf("intact without %s", name)
		}
		if must(l.Append(some(1))); must(l.Verify()).Intact {
			t.Errorf("an append hid the loss of %s", name)
		}
	}
	wantIntact(t, Open(testOptions(filepath.Join(t.TempDir(), "absent"))), 0)
}

func TestAnyChangedByteIsNoticed(t *testing.T) {
	l := Open(testOptions(t.TempDir()))
	must(l.Append(some(3)))
	original := must(os.ReadFile(l.decisions.activePath()))
	rapid.Check(t, func(r *rapid.T) {
		at := rapid.IntRange(0, len(original)-2).Draw(r, "at")
		added := rapid.SliceOfN(rapid.SampledFrom([]byte("\r\n \"0a}")), 0, 1).Draw(r, "added")
		changed := slices.Concat(original[:at], added, original[at+rapid.IntRange(0, 1).Draw(r, "removed"):])
		check(t, os.WriteFile(l.decisions.activePath(), changed, 0o600))
		if must(l.Verify()).Intact != bytes.Equal(changed, original) {
			r.Fatal("wrong verdict")
		}
	})
}

// A killed process leaves some prefix of its write, and the head as it was.
func TestAWriteCutAnywhereLosesNoFinishedRecord(t *testing.T) {
	l := Open(testOptions(t.TempDir()))
	must(l.Append(some(2)))
	head, finished := must(os.ReadFile(l.decisions.headPath())), len(must(os.ReadFile(l.decisions.activePath())))
	must(l.Append(some(2)))
	whole := must(os.ReadFile(l.decisions.activePath()))
	for end := finished; end <= len(whole); end++ {
		if nearLineBreak := bytes.Contains(whole[end-2:min(end+3, len(whole))], []byte("\n")); !nearLineBreak && end%16 != 0 {
			continue
		}
		check(t, errors.Join(os.WriteFile(l.decisions.activePath(), whole[:end], 0o600), os.WriteFile(l.decisions.headPath(), head, 0o600)))
		records := int64(bytes.Count(whole[:min(end+1, len(whole))], []byte("\n")))
		wantIntact(t, l, records)
		must(l.Append(some(1)))
		wantIntact(t, l, records+1)
	}
}

func TestRollingKeepsTheBoundAndTheLabelled(t *testing.T) {
	options := testOptions(t.TempDir())
	options.MaxBytes, options.KeepText = 40_000, true
	l := Open(options)
	first := must(l.Append(some(2)))
	must(l.Label([]Correction{must(must(l.Find(first[0])).Correct(0, 1))}))
	for _, group := range []int{1, 7, 300, 1, 1, 40} {
		must(l.Append(some(group)))
		if v := must(l.Verify()); !v.Intact || v.Bytes > options.MaxBytes+2000 {
			t.Fatalf("%+v", v)
		}
	}
	if v := must(l.Verify()); v.Dropped == 0 || v.Bytes < options.MaxBytes/2 || !strings.Contains(everythingIn(options.Dir), `"kind":"dropped"`) {
		t.Errorf("%+v", v)
	}
	if _, err := l.Find(first[1]); err == nil || must(l.Find(first[0])).Labels[0].Answer != protocol.No {
		t.Error("only the labelled decision should have outlived its segment")
	}
	for _, name := range []string{textFile, oldTextFile} {
		if size := must(os.Stat(filepath.Join(options.Dir, name))).Size(); size > options.MaxBytes/textFilesPerBound {
			t.Errorf("%s has %d bytes", name, size)
		}
	}

	check(t, os.Remove(must(l.decisions.segments())[0]))
	if v := must(l.Verify()); v.Intact || v.Problems[0].Kind != Removed || v.Problems[0].Record != v.Dropped+1 {
		t.Errorf("after deleting the oldest segment by hand: %+v", v)
	}
}

func TestAHeldLockIsAnError(t *testing.T) {
	l := Open(testOptions(t.TempDir()))
	lock := flock.New(filepath.Join(l.options.Dir, "ledger.lock"))
	check(t, lock.Lock())
	for range 100 { // only the first may wait
		if _, err := l.Append(some(1)); !errors.Is(err, errLockHeld) {
			t.Fatal(err)
		}
	}
	check(t, lock.Close())
	must(l.Append(some(1)))
	wantIntact(t, l, 1)
}

func TestANewerLedgerIsLeftAlone(t *testing.T) {
	l := Open(testOptions(t.TempDir()))
	check(t, os.WriteFile(l.decisions.headPath(), []byte(`{"v":2}`), 0o600))
	if _, err := l.Append(some(1)); !errors.Is(err, errNewer) {
		t.Error(err)
	}
}

func TestBackwardsYieldsEveryLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var data []byte
		for _, length := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 1, 4095, 4096, 30000}), 0, 6).Draw(t, "lengths") {
			data = append(append(data, '\n'), bytes.Repeat([]byte("x"), length)...)
		}
		var got [][]byte
		for line, err := range backwards(bytes.NewReader(data), int64(len(data))) {
			if err != nil {
				t.Fatal(err)
			}
			got = slices.Insert(got, 0, bytes.Clone(line))
		}
		if !slices.EqualFunc(got, slices.Collect(bytes.Lines(data)), bytes.Equal) {
			t.Fatal("lines differ")
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/v1/ledger.jsonl")), must(os.ReadFile("testdata/v1/labels.jsonl")))
	f.Fuzz(func(t *testing.T, decisions, labels []byte) {
		l := Open(testOptions(t.TempDir()))
		check(t, errors.Join(os.WriteFile(l.decisions.activePath(), decisions, 0o600), os.WriteFile(l.labels.activePath(), labels, 0o600)))
		must(l.Verify())
		must(l.Unsure(10))
		must(l.Find(must(l.Append(some(1)))[0]))
	})
}

// The files in testdata/v1 were written by the first release. Never regenerate them.
func TestVersion1StillOpens(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/v1")))
	l := Open(testOptions(dir))
	before := must(l.Verify())
	if !before.Intact || before.Dropped == 0 || before.Labels != 2 {
		t.Fatalf("%+v", before)
	}
	labelled := must(l.Labelled())
	if len(labelled) != 2 || labelled[0].Labels[0].Answer != "technical" || labelled[1].Raw[0].Score != 0.75 {
		t.Errorf("%+v", labelled)
	}
	newest := must(l.Find(must(l.Recent(1))[0].ID))
	again := must(l.Find(must(l.Append(some(1)))[0]))
	if newest.Text.State.String() != "ticket 0" || again.Fingerprint != newest.Fingerprint || again.Gates[0].FitKey != newest.Gates[0].FitKey {
		t.Errorf("the same decision was %+v and is now %+v", newest, again)
	}
	wantIntact(t, l, before.Records+1)
}

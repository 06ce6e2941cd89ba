package cache

import (
	"bytes"
	"crypto/sha256"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"sync"
	"testing"
	"time"

	"sayso/internal/config"
	"sayso/protocol"
)

func open(t *testing.T, dir string, info protocol.Info) *Cache {
	c, err := Open(config.Home{State: dir, Cache: dir}, info)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

func entry(row int, version string) Entry {
	question := protocol.Score("private question", "private low", "private high")
	return Entry{
		Key:      sha256.Sum256([]byte(strconv.Itoa(row))),
		Request:  protocol.Request{State: protocol.Text("private state"), Questions: []protocol.Question{question}},
		Response: protocol.Response{Model: version, Cached: true, Answers: protocol.Answers{protocol.NewAnswer(question, []float64{0.25, 0.75})}},
	}
}

func put(t *testing.T, c *Cache, entries ...Entry) {
	if err := c.Put(entries); err != nil {
		t.Error(err)
	}
}

func has(t *testing.T, c *Cache, want Entry) bool {
	got, found, err := c.Get(want)
	if err != nil || found && !reflect.DeepEqual(got, want.Response) {
		t.Fatalf("got %+v, %v", got, err)
	}
	return found
}

func TestHoldsNoTextAndBelongsToOneRevision(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a b?#%")
	c := open(t, dir, protocol.Info{Revision: "1"})
	put(t, c, entry(0, "v1"))
	if !has(t, c, entry(0, "v1")) || has(t, open(t, dir, protocol.Info{Revision: "2"}), entry(0, "v1")) {
		t.Error("the answer must be found under its own revision only")
	}
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		data, _ := os.ReadFile(filepath.Join(dir, file.Name()))
		if info, _ := file.Info(); bytes.Contains(data, []byte("private")) || info.Mode().Perm() != config.FileMode {
			t.Errorf("%s holds text, or has the mode %v", file.Name(), info.Mode())
		}
	}
}

func TestAnAliasForgetsOnANewVersionAndAfterADay(t *testing.T) {
	c := open(t, t.TempDir(), protocol.Info{Moving: true})
	put(t, c, entry(0, "v1"))
	put(t, c, entry(1, "v2"))
	if has(t, c, entry(0, "v1")) || !has(t, c, entry(1, "v2")) {
		t.Error("only the new version's answer should be left")
	}
	c.now = func() time.Time { return time.Now().Add(aliasLifetime + time.Minute) }
	if has(t, c, entry(1, "v2")) {
		t.Error("a day-old answer was reused")
	}
}

func TestTheOldestGoWhenItIsFull(t *testing.T) {
	c := open(t, t.TempDir(), protocol.Info{})
	c.maxBytes = 20 * pageSize
	for row := 0; row < 3000; row += 2 {
		put(t, c, entry(row, "v"), entry(row+1, "v"))
	}
	if has(t, c, entry(0, "v")) || !has(t, c, entry(2999, "v")) {
		t.Error("the oldest answer should be gone and the newest kept")
	}
}

func TestManyWritersStartAtOnce(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for row := range 8 {
		writers.Go(func() { put(t, open(t, dir, protocol.Info{}), entry(row, "v")) })
	}
	writers.Wait()
	for row := range 8 {
		if !has(t, open(t, dir, protocol.Info{}), entry(row, "v")) {
			t.Errorf("row %d is lost", row)
		}
	}
}

func TestADamagedStoreFailsOnceAndIsStartedAgain(t *testing.T) {
	for _, from := range []int{0, pageSize} { // the header, and the pages after it
		dir := t.TempDir()
		first := open(t, dir, protocol.Info{})
		put(t, first, entry(1, "v"))
		first.Close()
		path := filepath.Join(dir, fileName)
		data, _ := os.ReadFile(path)
		copy(data[from:], bytes.Repeat([]byte("junk"), len(data)))
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		damaged, err := Open(config.Home{State: dir, Cache: dir}, protocol.Info{})
		if err == nil {
			_, _, err = damaged.Get(entry(1, "v"))
			damaged.Close()
		}
		if err == nil {
			t.Fatalf("damage from byte %d went unnoticed", from)
		}
		again := open(t, dir, protocol.Info{})
		if put(t, again, entry(2, "v")); !has(t, again, entry(2, "v")) {
			t.Error("the new store keeps nothing")
		}
	}
}

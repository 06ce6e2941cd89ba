package hub

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const (
	testModel  = "someone/judge"
	testCommit = "0123456789012345678901234567890123456789"
)

// standIn imitates the Hub: small files come from it, weights from a CDN on another port.
type standIn struct {
	*httptest.Server
	files     map[string][]byte
	cdn       func(w http.ResponseWriter, r *http.Request, attempt int) // nil serves the weights
	downloads atomic.Int32
}

func newStandIn(t *testing.T) (*standIn, *Store) {
	t.Helper()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	hub := &standIn{files: map[string][]byte{
		configFile:    []byte(`{"model_type": "deberta-v2"}`),
		tokenizerFile: []byte(`{}`),
		weightsFile:   bytes.Repeat([]byte("0123456789"), 10_000),
	}}
	cdn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if attempt := int(hub.downloads.Add(1)); hub.cdn != nil {
			hub.cdn(w, r, attempt)
		} else {
			hub.serveWeights(w, r)
		}
	}))
	t.Cleanup(cdn.Close)
	hub.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := path.Base(r.URL.Path)
		data, ok := hub.files[name]
		if !ok || !strings.HasPrefix(r.URL.Path, "/"+testModel+"/resolve/") {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("X-Repo-Commit", testCommit)
		if name == weightsFile {
			w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
			w.Header().Set("X-Linked-Size", strconv.Itoa(len(data)))
			http.Redirect(w, r, cdn.URL+"/blob?signature=secret", http.StatusFound)
			return
		}
		w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(data), data))))
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
	}))
	t.Cleanup(hub.Close)
	return hub, &Store{Dir: t.TempDir(), Endpoint: hub.URL + "/", backoff: time.Millisecond}
}

func (h *standIn) serveWeights(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(h.files[weightsFile]))
}

// serveStart promises the whole file and sends its first 1000 bytes.
func (h *standIn) serveStart(w http.ResponseWriter) {
	w.Header().Set("Content-Length", strconv.Itoa(len(h.files[weightsFile])))
	_, _ = w.Write(h.files[weightsFile][:1000])
	_ = http.NewResponseController(w).Flush()
}

// mustResolve also checks that the weights on disk are the Hub's.
func (h *standIn) mustResolve(t *testing.T, store *Store, name string) Files {
	t.Helper()
	files, err := store.Resolve(t.Context(), name)
	if err != nil {
		t.Error(err)
	} else if got, _ := os.ReadFile(filepath.Join(files.Dir, weightsFile)); !bytes.Equal(got, h.files[weightsFile]) {
		t.Errorf("%s holds the wrong weights", files.Dir)
	}
	return files
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, phrase string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("err = %v, want one with %q", err, phrase)
	}
}

func TestDownloadsOnceThenWorksOffline(t *testing.T) {
	hub, store := newStandIn(t)
	var last Progress
	store.Progress = func(p Progress) {
		if p.Done < last.Done {
			t.Errorf("progress fell from %d to %d", last.Done, p.Done)
		}
		last = p
	}
	first := hub.mustResolve(t, store, testModel+"@refs/pr/1")
	if last.Done != last.Total || last.Total < 100_000 {
		t.Errorf("last progress = %+v", last)
	}
	hub.Close()
	if again := hub.mustResolve(t, store, testModel+"@refs/pr/1"); again != first {
		t.Errorf("got %+v, then %+v", first, again)
	}
	copied := &Store{Dir: t.TempDir(), Offline: true}
	must(t, os.CopyFS(copied.Dir, os.DirFS(store.Dir)))
	if got := hub.mustResolve(t, copied, testModel+"@refs/pr/1"); got.Digest != first.Digest {
		t.Errorf("the copy's digest is %s, want %s", got.Digest, first.Digest)
	}
}

func TestRacersDownloadOnce(t *testing.T) {
	hub, store := newStandIn(t)
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() { hub.mustResolve(t, store, testModel) })
	}
	group.Wait()
	if n := hub.downloads.Load(); n != 1 {
		t.Errorf("downloaded %d times", n)
	}
}

func TestResumesAfterABreak(t *testing.T) {
	for _, honoursRange := range []bool{true, false} {
		hub, store := newStandIn(t)
		hub.cdn = func(w http.ResponseWriter, r *http.Request, attempt int) {
			switch attempt {
			case 1:
				hub.serveStart(w)
			case 2:
				w.WriteHeader(http.StatusServiceUnavailable)
			default:
				if got := r.Header.Get("Range"); got != "bytes=1000-" {
					t.Errorf("Range = %q", got)
				}
				if !honoursRange {
					r.Header.Del("Range")
				}
				hub.serveWeights(w, r)
			}
		}
		hub.mustResolve(t, store, testModel)
	}
}

func TestGivesUp(t *testing.T) {
	for phrase, serve := range map[string]func(*standIn, http.ResponseWriter, *http.Request){
		"stalled":   func(h *standIn, w http.ResponseWriter, r *http.Request) { h.serveStart(w); <-r.Context().Done() },
		"broke off": func(h *standIn, w http.ResponseWriter, _ *http.Request) { h.serveStart(w) },
		"HTTP 500": func(_ *standIn, w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusInternalServerError)
		},
		"expected hash": func(_ *standIn, w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write(make([]byte, 200_000))
		},
	} {
		hub, store := newStandIn(t)
		var mended atomic.Bool
		hub.cdn = func(w http.ResponseWriter, r *http.Request, _ int) {
			if mended.Load() {
				hub.serveWeights(w, r)
			} else {
				serve(hub, w, r)
			}
		}
		if phrase == "stalled" {
			store.stall = time.Second
		}
		_, err := store.Resolve(t.Context(), testModel)
		wantError(t, err, phrase)
		if entries, _ := store.List(); entries[len(entries)-1].Downloaded {
			t.Errorf("%s: the model is listed as downloaded", phrase)
		}
		mended.Store(true)
		hub.mustResolve(t, store, testModel)
	}
}

func TestCancelKeepsThePartAndABadPartIsReplaced(t *testing.T) {
	hub, store := newStandIn(t)
	hub.cdn = func(w http.ResponseWriter, r *http.Request, attempt int) {
		if attempt > 1 {
			hub.serveWeights(w, r)
			return
		}
		hub.serveStart(w)
		<-r.Context().Done()
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	store.Progress = func(p Progress) {
		if p.Done > 1000 {
			cancel()
		}
	}
	if _, err := store.Resolve(ctx, testModel); !errors.Is(err, context.Canceled) {
		t.Fatalf("err = %v", err)
	}
	part := filepath.Join(store.Dir, "someone--judge", weightsFile+".part")
	if data, _ := os.ReadFile(part); len(data) != 1000 {
		t.Errorf("the part holds %d bytes", len(data))
	}
	must(t, os.WriteFile(part, []byte("rubbish"), 0o644))
	hub.mustResolve(t, store, testModel)
}

func TestDamagedFileIsFetchedAgain(t *testing.T) {
	hub, store := newStandIn(t)
	weights := filepath.Join(hub.mustResolve(t, store, testModel).Dir, weightsFile)
	for _, size := range []int{10, 100_000} {
		must(t, os.WriteFile(weights, make([]byte, size), 0o644))
		must(t, os.Chtimes(weights, time.Time{}, time.Unix(1, 0)))
		hub.mustResolve(t, store, testModel)
	}
}

func TestTokenStaysWithTheHub(t *testing.T) {
	hub, store := newStandIn(t)
	t.Setenv("HF_TOKEN", "private")
	inner := hub.Config.Handler
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer private" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		inner.ServeHTTP(w, r)
	}))
	defer front.Close()
	store.Endpoint = front.URL
	hub.cdn = func(w http.ResponseWriter, r *http.Request, _ int) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the CDN got the token")
		}
		hub.serveWeights(w, r)
	}
	hub.mustResolve(t, store, testModel)
}

func TestRefusals(t *testing.T) {
	hub, store := newStandIn(t)
	hub.files[configFile] = []byte(`{"model_type": "llama"}`)
	for name, phrase := range map[string]string{
		"bsae":         "unknown model",
		"./absent":     "not a folder",
		"../up":        "not a folder",
		"someone/else": "HTTP 404",
		t.TempDir():    "has no config.json",
		testModel:      `architecture is "llama"`,
	} {
		_, err := store.Resolve(t.Context(), name)
		wantError(t, err, phrase)
	}
	if hub.downloads.Load() != 0 {
		t.Error("weights were downloaded")
	}
	store.Endpoint = "mirror"
	_, err := store.Resolve(t.Context(), Base)
	wantError(t, err, "HF_ENDPOINT")

	store.Offline = true
	_, err = store.Resolve(t.Context(), "")
	if missing, ok := errors.AsType[*MissingError](err); !ok || missing.Model != Base {
		t.Errorf("err = %v", err)
	}
	wantError(t, err, "sayso models pull")
}

func TestFolderDigestFollowsItsContents(t *testing.T) {
	hub, store := newStandIn(t)
	folder := t.TempDir()
	for name, data := range hub.files {
		must(t, os.WriteFile(filepath.Join(folder, name), data, 0o644))
	}
	before := hub.mustResolve(t, store, folder)
	stale := filepath.Join(before.PreparedDir, "weights-v1-"+before.Digest+".bin")
	must(t, os.WriteFile(stale, nil, 0o644))

	hub.files[weightsFile][0]++
	must(t, os.WriteFile(filepath.Join(folder, weightsFile), hub.files[weightsFile], 0o644))
	must(t, os.Chtimes(filepath.Join(folder, weightsFile), time.Time{}, time.Unix(1, 0)))
	if after := hub.mustResolve(t, store, folder); after.Digest == before.Digest {
		t.Error("the digest did not change")
	}
	if _, err := os.Stat(stale); err == nil {
		t.Error("the old prepared file was kept")
	}

	_, err := store.Remove(t.Context(), folder)
	must(t, err)
	if entries, _ := os.ReadDir(folder); len(entries) != 3 {
		t.Errorf("the user's folder has %d files, want 3", len(entries))
	}
}

func TestUnwritableStorePreparesInTheCache(t *testing.T) {
	hub, store := newStandIn(t)
	hub.mustResolve(t, store, testModel)
	// A file in the folder's place stops root too, which permissions do not.
	blocked := filepath.Join(store.Dir, preparedFolder)
	must(t, errors.Join(os.RemoveAll(blocked), os.WriteFile(blocked, nil, 0o644)))
	cache, _ := cacheDir()
	if got := hub.mustResolve(t, store, testModel).PreparedDir; !strings.HasPrefix(got, cache) {
		t.Errorf("PreparedDir = %s, want it under %s", got, cache)
	}
}

func TestListAndRemove(t *testing.T) {
	hub, store := newStandIn(t)
	files := hub.mustResolve(t, store, testModel)
	must(t, os.WriteFile(filepath.Join(files.PreparedDir, "weights.bin"), make([]byte, 50_000), 0o644))
	entries, err := store.List()
	must(t, err)
	if len(entries) != 4 || entries[0].Name != Base || entries[0].Downloaded {
		t.Fatalf("entries = %+v", entries)
	}
	if got := entries[3]; got.Name != testModel || got.Revision != testCommit || !got.Downloaded || got.DiskSize < 150_000 {
		t.Errorf("entry = %+v", got)
	}
	_, err = store.Remove(t.Context(), testModel)
	must(t, err)
	for _, dir := range []string{files.Dir, files.PreparedDir} {
		if _, err := os.Stat(dir); err == nil {
			t.Errorf("%s is still there", dir)
		}
	}
	_, err = store.Remove(t.Context(), testModel)
	wantError(t, err, "nothing is stored")
}

func TestRemoveKeepsWhatItDidNotWrite(t *testing.T) {
	hub, store := newStandIn(t)
	dir := hub.mustResolve(t, store, testModel).Dir
	must(t, os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o644))
	_, err := store.Remove(t.Context(), testModel)
	must(t, err)
	if left, _ := os.ReadDir(dir); len(left) != 1 || left[0].Name() != "notes.txt" {
		t.Errorf("left %v", left)
	}
}

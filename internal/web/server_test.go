package web_test

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"sayso"
	"sayso/saysotest"
)

const oneQuestion = `{"state": "the disk is full", "questions": [{"type": "noul", "text": "is it urgent?"}]}`

func TestOnlyThePageMayCall(t *testing.T) {
	model := standIn(t, nil)
	s := serve(t, sayso.Options{BaseURL: model.URL})
	other := serve(t, sayso.Options{BaseURL: model.URL})
	for name, c := range map[string]struct {
		edit func(*http.Request)
		want int
	}{
		"no token":            {func(r *http.Request) { r.Header.Del("Authorization") }, 401},
		"another run's token": {func(r *http.Request) { r.Header.Set("Authorization", "Bearer "+other.token) }, 401},
		"another site":        {func(r *http.Request) { r.Header.Set("Origin", "http://example.com") }, 403},
		"another port":        {func(r *http.Request) { r.Header.Set("Origin", other.url) }, 403},
		"a sandboxed page":    {func(r *http.Request) { r.Header.Set("Origin", "null") }, 403},
		"a cross-site fetch":  {func(r *http.Request) { r.Header.Set("Sec-Fetch-Site", "cross-site") }, 403},
		"another host name":   {func(r *http.Request) { r.Host = "example.com"; r.Header.Del("Origin") }, 403},
		"a GET":               {func(r *http.Request) { r.Method = http.MethodGet }, 404},
	} {
		if status, _, reply := s.request(http.MethodPost, "/api/ask", oneQuestion, c.edit); status != c.want {
			t.Errorf("%s: status %d (%s), want %d", name, status, reply, c.want)
		}
	}
	if len(model.Calls()) > 0 {
		t.Error("a refused call reached the model")
	}
	s.call("ask", oneQuestion, `"label":"yes"`)
}

func TestFilesHoldNoSecretAndNameNoOtherSite(t *testing.T) {
	s := serve(t, sayso.Options{BaseURL: standIn(t, nil).URL, APIKey: "the-key"})
	address := regexp.MustCompile(`https?://[^\s"']+`)
	paths := []string{""}
	err := fs.WalkDir(os.DirFS("static"), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(path, "fonts/") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		status, header, body := s.request(http.MethodGet, "/"+path, "", func(r *http.Request) { r.Header = nil })
		policy := header.Get("Content-Security-Policy")
		if status != http.StatusOK || !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("/%s: status %d under the policy %q", path, status, policy)
		}
		if whole := fmt.Sprint(header, body); strings.Contains(whole, s.token) || strings.Contains(whole, "the-key") {
			t.Errorf("/%s holds a secret", path)
		}
		for _, found := range address.FindAllString(body, -1) {
			if found != "http://www.w3.org/2000/svg" {
				t.Errorf("/%s names %s", path, found)
			}
		}
	}
}

func tableJob(name, content string) string {
	return fmt.Sprintf(`{"file": {"name": %q, "data": %q}, "questions": [{"type": "noul", "text": "is it urgent?"}]}`,
		name, base64.StdEncoding.EncodeToString([]byte(content)))
}

func TestBadInputNamesItsCause(t *testing.T) {
	model := standIn(t, nil)
	s := serve(t, sayso.Options{BaseURL: model.URL})
	for _, c := range [][3]string{
		{"ask", `{"state": `, "reload the page"},
		{"ask", `{"state": "` + strings.Repeat("x", 3<<20) + `"}`, "over the limit of 2 MB"},
		{"ask", strings.Replace(oneQuestion, "the disk is full", strings.Repeat("x", 24_001), 1), "24,000"},
		{"ask", `{"questions": [{"text": " "}]}`, "there is no question"},
		{"ask", `{"questions": [{"text": "is it?"}, {"type": "choice", "text": "which?", "list": "a"}]}`, "question 2: a choice needs at least two"},
		{"laugh/transcribe", `{"data": "` + strings.Repeat("A", 35<<20) + `"}`, "over the limit of 24 MB"},
		{"laugh/transcribe", `{"name": "notes.mp3", "data": "aGVsbG8="}`, "notes.mp3 is not an MP3"},
		{"table/answer", tableJob("photo.png", "text\nhi\n"), "give a .csv"},
		{"ledger/label", `{"id": "zzzz"}`, "zzzz"},
		{"settings/model", `{"provider": "nobody"}`, "unknown provider"},
	} {
		s.call(c[0], c[1], c[2])
	}
	if len(model.Calls()) > 0 {
		t.Error("bad input reached the model")
	}
	s.call("ask", oneQuestion, `"label":"yes"`)
	id := regexp.MustCompile(`"id":"(\w+)"`).FindStringSubmatch(s.call("ledger", "{}", `"decisions":1`))[1]
	s.call("ledger/label", `{"id": "`+id+`", "outcome": 2}`, "no such answer")
}

func TestThePolicyCoversDroppedFilesAndCopiedCalls(t *testing.T) {
	model := standIn(t, nil)
	s := serve(t, sayso.Options{BaseURL: model.URL, APIKey: "the-key"})
	if err := os.WriteFile(s.userFile(), []byte(`{"never_send": ["*.private.csv"]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	s.call("table/answer", tableJob("pay.private.csv", "text\nAna earns a lot\n"), "never_send")
	reply := s.call("ask", strings.Replace(oneQuestion, "the disk", "ana@example.com", 1), "$JEV_API_KEY")
	if curl := reply[strings.Index(reply, `"curl"`):strings.Index(reply, `"go"`)]; strings.Contains(curl, "ana@") || strings.Contains(reply, "the-key") {
		t.Errorf("the call to copy holds the address or the key: %s", curl)
	}
	if model.Received("Ana earns") || model.Received("ana@example.com") {
		t.Error("private text reached the model")
	}
	s.call("status", "{}", `"redacted":["email"]`)
}

func TestTheSpendingCapOutlastsAChangeOfSettings(t *testing.T) {
	model := standIn(t, &saysotest.Options{Intercept: func(saysotest.Call) *saysotest.Reply {
		return &saysotest.Reply{Body: `{"model": "m", "answers": {"answer": {"type": "noul", "noul": 0.9}}, "usage": {"input_tokens": 9, "cost": 0.6}}`}
	}})
	t.Setenv("SAYSO_PRICE", "1")
	s := serve(t, sayso.Options{BaseURL: model.URL, NoCache: true, MaxUSD: new(0.6)})
	s.call("ask", oneQuestion, "$0.60")
	s.call("settings/keep", `{"keep_text": true}`, `"result"`)
	s.call("ask", oneQuestion, "--max-usd")
	s.call("status", "{}", "$0.60")
	if calls := len(model.Calls()); calls != 1 {
		t.Errorf("the model was asked %d times, want 1", calls)
	}
}

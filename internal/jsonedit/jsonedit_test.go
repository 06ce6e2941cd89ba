package jsonedit

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSet(t *testing.T) {
	for _, c := range []struct{ document, path, want string }{
		{"", "k", "{\n  \"k\": 7\n}\n"},
		{`{"a":1e0,"k" : [1] , "z":"\u00e9"}`, "k", `{"a":1e0,"k" : 7 , "z":"\u00e9"}`},
		{`{"\u006b":1}`, "k", `{"\u006b":7}`},
		{`{"a": {"k": 1}, "b": 2}`, "k", `{"a": {"k": 1}, "b": 2, "k": 7}`},
		{"\uFEFF{\r\n\t\"a\": 1\r\n}", "k/-", "\uFEFF{\r\n\t\"a\": 1,\r\n\t\"k\": [\r\n\t\t7\r\n\t]\r\n}"},
		{`{"a":[1, {"b":2}]}`, "a/1/b", `{"a":[1, {"b":7}]}`},
		{`{"a":[1, 2]}`, "a/-", `{"a":[1, 2, 7]}`},
	} {
		got, err := Set([]byte(c.document), 7, strings.Split(c.path, "/")...)
		if err != nil || string(got) != c.want {
			t.Errorf("%q at %s: got %q, %v; want %q", c.document, c.path, got, err, c.want)
		}
	}
	for _, document := range []string{`{"a":1`, `{"a":1} x`, `{"a":{},"a":{}}`, `[]`, `{"a":null}`, `{"a":[]}`} {
		if got, err := Set([]byte(document), 7, "a", "k"); err == nil {
			t.Errorf("%s was edited to %s", document, got)
		}
	}
}

func TestEditsAgreeWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.StringMatching(`[a"é,}]{1,2}`)
		want := rapid.MapOfN(keys, rapid.SliceOfN(rapid.Int32(), 1, 2), 1, 4).Draw(t, "members")
		options := rapid.SampledFrom([]json.Options{jsontext.WithIndent("\t"), jsontext.SpaceAfterComma(true), jsontext.Multiline(false)}).Draw(t, "layout")
		original, _ := json.Marshal(want, options, json.Deterministic(true))
		agree := func(document []byte, err error) []byte {
			var got map[string][]int32
			if err != nil || json.Unmarshal(document, &got) != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("got %s, %v; want %v", document, err, want)
			}
			return document
		}

		key := keys.Draw(t, "key")
		_, existed := want[key]
		want[key] = []int32{7}
		edited := agree(Set(original, want[key], key))
		delete(want, key)
		if restored := agree(Delete(edited, key)); !existed && string(restored) != string(original) {
			t.Fatalf("adding and removing a key turned %q into %q", original, restored)
		}
	})
}

func TestFileKeepsLinkModeAndEncoding(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symlinks and modes")
	}
	utf16 := func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	if err := os.WriteFile(target, []byte(utf16(`{"k":1}`)), 0o640); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(target)
	if err := File(link, 0o600, func(document []byte) ([]byte, error) { return Set(document, 7, "k") }); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(target)
	if after, _ := os.Stat(target); string(got) != utf16(`{"k":7}`) || after.Mode() != before.Mode() {
		t.Errorf("got %q with mode %v", got, after.Mode())
	}
}

func FuzzSetGivesValidJSON(f *testing.F) {
	f.Add([]byte("{\r\n\t\"a\": {\"b\": [1]},\"k\" : 2}"))
	f.Fuzz(func(t *testing.T, document []byte) {
		edited, err := Set(document, 7, "a", "k")
		if err != nil {
			return
		}
		var got struct {
			A struct {
				K int `json:"k"`
			} `json:"a"`
		}
		if err := json.Unmarshal([]byte(strings.TrimPrefix(string(edited), "\uFEFF")), &got); err != nil || got.A.K != 7 {
			t.Errorf("%q became %q: %v", document, edited, err)
		}
	})
}

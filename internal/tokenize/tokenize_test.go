package tokenize_test

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sayso/internal/hub"
	"sayso/internal/hub/hubtest"
	"sayso/internal/tokenize"
)

var referencePath = flag.String("reference", "testdata/reference.jsonl", "output of testdata/reference.py")

func open(t testing.TB, files hub.Files) *tokenize.Tokenizer {
	t.Helper()
	tokenizer, err := tokenize.Open(t.Context(), files.Dir, files.Digest, files.PreparedDir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { tokenizer.Close() })
	return tokenizer
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// edited copies a built-in tokenizer with the given top-level fields replaced.
// Nothing is prepared for the copy, so opening it runs the conversion.
func edited(t *testing.T, model, fields string) hub.Files {
	t.Helper()
	spec := map[string]jsontext.Value{}
	for _, data := range [][]byte{read(t, filepath.Join(hubtest.Files(t, model).Dir, "tokenizer.json")), []byte(fields)} {
		if err := json.Unmarshal(data, &spec); err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	data, _ := json.Marshal(spec)
	if err := os.WriteFile(filepath.Join(dir, "tokenizer.json"), data, 0o644); err != nil {
		t.Fatal(err)
	}
	return hub.Files{Dir: dir, PreparedDir: dir}
}

func TestReference(t *testing.T) {
	resaved := `{"normalizer":` + string(read(t, "testdata/resaved-normalizer.json")) + `}`
	tokenizers := map[string]*tokenize.Tokenizer{
		"base":     open(t, edited(t, hub.Base, "{}")),
		"resaved":  open(t, edited(t, hub.Base, resaved)),
		"embedder": open(t, edited(t, hub.Embedder, "{}")),
	}
	texts, wrong := 0, map[string]int{}
	for line := range bytes.Lines(read(t, *referencePath)) {
		var want struct {
			Text string             `json:"text"`
			IDs  map[string][]int32 `json:"ids"`
		}
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatal(err)
		}
		texts++
		for name, tokenizer := range tokenizers {
			if got := tokenizer.Encode(want.Text); !slices.Equal(got, want.IDs[name]) {
				if wrong[name]++; wrong[name] <= 5 {
					t.Errorf("%s: %+q\n got %v\nwant %v", name, want.Text, got, want.IDs[name])
				}
			}
		}
	}
	if texts == 0 || len(wrong) > 0 {
		t.Errorf("of %d texts, these differ: %v", texts, wrong)
	}
}

func TestNoTextGivesASpecialToken(t *testing.T) {
	for name, want := range map[string][3]int32{hub.Base: {1, 2, 3}, hub.Embedder: {101, 102, 100}} {
		tokenizer := open(t, hubtest.Files(t, name))
		if got := [3]int32{tokenizer.CLS, tokenizer.SEP, tokenizer.UNK}; got != want {
			t.Errorf("%s: CLS, SEP and UNK are %v, want %v", name, got, want)
		}
		fragment := rapid.OneOf(
			rapid.SampledFrom([]string{"[SEP]", "[CLS]", "[PAD]", "［SEP］", " ", "\xff", "\xe2\x96"}),
			rapid.String(),
			rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }),
		)
		rapid.Check(t, func(t *rapid.T) {
			for _, id := range tokenizer.Encode(strings.Join(rapid.SliceOf(fragment).Draw(t, "text"), "")) {
				if id <= 0 || id == tokenizer.CLS || id == tokenizer.SEP {
					t.Fatalf("%s gave id %d", name, id)
				}
			}
		})
	}
}

func TestRefusesWhatItCannotMatch(t *testing.T) {
	for fields, phrase := range map[string]string{
		`{"model": {"type": "BPE"}}`:                             `"BPE" is not supported`,
		`{"normalizer": {"type": "Nmt"}}`:                        `"Nmt" is not supported`,
		`{"normalizer": {"type": "Precompiled"}}`:                `"Precompiled" is not supported`,
		`{"normalizer": {"type": "Replace", "content": "x"}}`:    `"Replace" is not supported`,
		`{"pre_tokenizer": {"type": "ByteLevel"}}`:               `"ByteLevel" is not supported`,
		`{"added_tokens": [{"id": 30522, "content": "widget"}]}`: `"widget" is not supported`,
		`{"added_tokens": []}`:                                   "no [CLS]",
	} {
		files := edited(t, hub.Embedder, fields)
		if _, err := tokenize.Open(t.Context(), files.Dir, "", files.PreparedDir); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%s: err = %v", fields, err)
		}
	}
}

func BenchmarkOpen(b *testing.B) {
	files := hubtest.Files(b, hub.Base)
	open(b, files)
	for b.Loop() {
		tokenizer, err := tokenize.Open(b.Context(), files.Dir, files.Digest, files.PreparedDir)
		if err != nil {
			b.Fatal(err)
		}
		tokenizer.Encode("Is this urgent?")
		tokenizer.Close()
	}
}

// BenchmarkEncode includes the repeats that would show time growing faster than length.
func BenchmarkEncode(b *testing.B) {
	for _, model := range []string{hub.Base, hub.Embedder} {
		tokenizer := open(b, hubtest.Files(b, model))
		for name, unit := range map[string]string{
			"prose": "I was charged twice for order #4521, and nobody has replied since Tuesday. ",
			"word":  "a", "marks": "\u0301", "flags": "🇫", "joiners": "👩\u200d", "dashes": "-",
		} {
			text := strings.Repeat(unit, 1<<20/len(unit))
			b.Run(model+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					tokenizer.Encode(text)
				}
			})
		}
	}
}

func FuzzEncode(f *testing.F) {
	judge, embedder := open(f, hubtest.Files(f, hub.Base)), open(f, hubtest.Files(f, hub.Embedder))
	f.Add("[CLS] Café\u0301 ﬁne 日本語 \u200d😀\t[SEP]\xff")
	f.Fuzz(func(t *testing.T, text string) {
		for _, tokenizer := range []*tokenize.Tokenizer{judge, embedder} {
			for _, id := range tokenizer.Encode(text) {
				if id < 0 || id == tokenizer.CLS || id == tokenizer.SEP {
					t.Fatalf("token %d", id)
				}
			}
		}
	})
}

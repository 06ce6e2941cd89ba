package hub

import (
	"encoding/json/v2"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The names of the built-in models.
const (
	Base     = "base"
	Large    = "large"
	Embedder = "embedder"
)

// The files that make a model, in the order of download.
const (
	configFile    = "config.json"
	tokenizerFile = "tokenizer.json"
	weightsFile   = "model.safetensors"
)

// sourceFile records, in a Hub model's folder, the commit that its name resolved to.
const (
	sourceFile   = "source.json"
	sourceFormat = 1
)

// source says where a model comes from and what its files must be.
type source struct {
	Format int        `json:"format"`
	Name   string     `json:"name"` // as the user writes it
	ID     string     `json:"id"`
	Commit string     `json:"commit"`
	Files  []fileSpec `json:"files"`
}

// fileSpec describes one file. Hash is a SHA-256, or the git blob id that the
// Hub gives for small files. A file in a user's folder has a name only.
type fileSpec struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
	Hash string `json:"hash"`
}

func pinned() []source {
	judgeTokenizer := fileSpec{tokenizerFile, 8656646, "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202"}
	return []source{{
		Name: Base, ID: "MoritzLaurer/deberta-v3-base-zeroshot-v2.0", Commit: "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8",
		Files: []fileSpec{
			{configFile, 1016, "a1c8011b852ae46d6ac26160d358fa595861d261352885f8f7bfcd2811030d9f"},
			judgeTokenizer,
			{weightsFile, 368871908, "6e8f2af78c828dcbd5243aac40fb87430376f0b8a9c288f4993df3ea3558d557"},
		},
	}, {
		Name: Large, ID: "MoritzLaurer/deberta-v3-large-zeroshot-v2.0", Commit: "cf44676c28ba7312e5c5f8f8d2c22b3e0c9cdae2",
		Files: []fileSpec{
			{configFile, 1019, "3b0a2a3fb311037ba72670d87cbd16f920581985178547a76936dfdb292e5271"},
			judgeTokenizer,
			{weightsFile, 870176356, "2031ec34340911b2cecf4f95f5e24db91b2a5d7ea0fa1e704e9cd6d61585e477"},
		},
	}, {
		Name: Embedder, ID: "sentence-transformers/all-MiniLM-L6-v2", Commit: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
		Files: []fileSpec{
			{configFile, 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
			{tokenizerFile, 466247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"},
			{weightsFile, 90868376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
		},
	}}
}

func anyModelFiles() []fileSpec {
	return []fileSpec{{Name: configFile}, {Name: tokenizerFile}, {Name: weightsFile}}
}

// findPinned accepts a built-in model's short name or its Hub id.
func findPinned(name string) (source, bool) {
	for _, pin := range pinned() {
		if name == pin.Name || name == pin.ID || name == pin.ID+"@"+pin.Commit {
			return pin, true
		}
	}
	return source{}, false
}

// parseHubID reads OWNER/NAME or OWNER/NAME@REVISION.
func parseHubID(name string) (source, bool) {
	id, revision, hasRevision := strings.Cut(name, "@")
	owner, repo, _ := strings.Cut(id, "/")
	ok := isHubWord(owner) && isHubWord(repo) && (!hasRevision || revision != "")
	return source{Format: sourceFormat, Name: name, ID: id}, ok
}

func isHubWord(word string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_."
	return word != "" && word[0] != '.' && !strings.Contains(word, "--") &&
		strings.Trim(strings.ToLower(word), allowed) == ""
}

// revision is the branch, tag or commit that the name asks for.
func (src source) revision() string {
	if _, revision, ok := strings.Cut(src.Name, "@"); ok {
		return revision
	}
	return "main"
}

// folder is the model's folder name in a store.
func (src source) folder() string {
	id, revision, ok := strings.Cut(src.Name, "@")
	name := strings.Replace(id, "/", "--", 1)
	if ok {
		name += "@" + url.QueryEscape(revision)
	}
	return name
}

func (src source) size() int64 {
	var total int64
	for _, file := range src.Files {
		total += file.Size
	}
	return total
}

func readSource(dir string) (source, error) {
	path := filepath.Join(dir, sourceFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return source{}, err
	}
	var src source
	if err := json.Unmarshal(data, &src); err != nil {
		return source{}, fmt.Errorf("%s is damaged: %w", path, err)
	}
	sameName := func(a, b fileSpec) bool { return a.Name == b.Name }
	if src.Format != sourceFormat || !slices.EqualFunc(src.Files, anyModelFiles(), sameName) {
		return source{}, fmt.Errorf("%s is in an unknown format", path)
	}
	return src, nil
}

// writeJSON saves a small record. Its readers treat a torn one as absent.
func writeJSON(path string, record any) error {
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

package folder

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

func TestListLeavesOutIgnoredAndSecretFiles(t *testing.T) {
	files := fstest.MapFS{
		".gitignore":     {Data: []byte("\uFEFF# built\r\n*.log\r\n/build/\r\n")},
		"sub/.gitignore": {Data: []byte("!keep.log\nlocal.txt\n")},
		"link":           {Data: []byte("main.go"), Mode: fs.ModeSymlink},
	}
	for name := range strings.FieldsSeq("main.go a.log local.txt build/out.go sub/build/in.go sub/keep.log sub/local.txt .env key.pem .git/config") {
		files[name] = &fstest.MapFile{}
	}
	paths, err := List(t.Context(), files)
	if got := strings.Join(paths, " "); err != nil || got != ".gitignore local.txt main.go sub/.gitignore sub/build/in.go sub/keep.log" {
		t.Errorf("got %q, %v", got, err)
	}
}

package folder

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

func TestListAgreesWithGit(t *testing.T) {
	top := t.TempDir()
	if err := exec.Command("git", "init", "-q", top).Run(); err != nil {
		t.Skip("git is needed: ", err)
	}
	files := fstest.MapFS{
		".gitignore":     {Data: []byte("*.log\n!keep.log\n/app/gen/\ncache\n**/tmp/*.txt\napp/data/**\n!app/data/keep\n\\#notes\nv[!0-9].c\nout/  \n")},
		"app/.gitignore": {Data: []byte("/own\nlib/*\n!lib/mine/\n")},
	}
	for name := range strings.FieldsSeq("a.go a.log keep.log gen/a x/gen/a x/cache/a cache.go x/tmp/a.txt x/tmp/y/a.txt data/a data/keep data/y/z " +
		"#notes va.c v1.c out/a x/out own x/own lib/a lib/mine/a lib/theirs/a") {
		files["app/"+name] = &fstest.MapFile{}
	}
	if err := os.CopyFS(top, files); err != nil {
		t.Fatal(err)
	}
	for _, root := range []string{top, filepath.Join(top, "app"), filepath.Join(top, "app/x")} {
		listed, err := exec.Command("git", "-C", root, "-c", "core.excludesFile=", "ls-files", "--others", "--exclude-standard").Output()
		if err != nil {
			t.Fatal(err)
		}
		got, err := ListAt(t.Context(), os.DirFS(root), root)
		if slices.Sort(got); err != nil || !slices.Equal(got, strings.Fields(string(listed))) {
			t.Errorf("in %s got %v (%v), and git lists %q", root, got, err, listed)
		}
	}
}

package mcpserver_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/internal/mcpserver"
)

func askAbout(file string) string { return fmt.Sprintf(`{"file": %q, %s}`, file, spam) }

func TestOnlyAllowedFilesAreRead(t *testing.T) {
	base := tree(t, "work/a.txt", "\uFEFFin work\r\n", "extra/b.txt", "in extra", "work-too/c.md", "PRIVATE",
		"work/.env", "PRIVATE", "work/.ssh/note.md", "PRIVATE", "work/home/keys/custom.json", "PRIVATE quince", "work/jam.txt", "quince")
	at := func(name string) string { return filepath.Join(base, name) }
	for link, target := range map[string]string{"out.txt": "../work-too/c.md", "outdir": "../work-too", "plain.txt": ".env", "across.txt": at("extra/b.txt")} {
		must(t, os.Symlink(target, at("work/"+link)))
	}
	r := connect(t, setup{options: mcpserver.Options{WorkDir: at("work"), AllowDirs: []string{at("extra")}, KeysDir: at("work/home/keys"), Trusted: true}})
	for _, file := range []string{"a.txt", at("work/a.txt"), "b.txt", "../extra/b.txt", "across.txt"} {
		r.succeeds("jev_ask", askAbout(file))
	}
	if got := r.model.Calls()[0].Request.State.String(); got != "in work" {
		t.Errorf("the model got %q", got)
	}
	for _, file := range []string{at("work-too/c.md"), at("work-too/absent"), "../work-too/c.md", at("work/out.txt"), at("work/outdir/c.md"), at("work/outdir/absent")} {
		r.fails("jev_ask", askAbout(file), "is outside", "--allow-dir")
	}
	for _, file := range []string{".env", "plain.txt", ".ssh/note.md", "home/keys/custom.json"} {
		r.fails("jev_ask", askAbout(file), "secrets")
	}
	r.fails("jev_ask", askAbout("out.txt"), "is outside")
	r.fails("jev_ask", askAbout("absent.txt"), "there is no absent.txt")
	r.fails("jev_ask", askAbout("home"), "not a regular file")
	for tool, arguments := range map[string]string{
		"map": `"file": %q, ` + spam, "compact": `"task": "x", "file": %q`, "curate": `"file": %q`, "review": `"repo": %q`,
		"canny": `"claim": "x", "tests_file": %q`, "steer": `"text": "x", "sources_file": %q`, "laugh": `"audio": %q`,
		"navigate": `"issue": "x", "repo": %q`, "walk": `"question": "x", "vault": %q`, "collide": `"folder": %q`,
		"guard": `"command": "ls", "dir": %q`, "bisect": `"good": "x", "cmd": "true", "symptom": "x", "repo": %q`,
	} {
		r.fails(tool, "{"+fmt.Sprintf(arguments, at("work/outdir"))+"}", "is outside")
	}
	r.fails("walk", `{"question": "x", "vault": ".ssh"}`, "secrets")
	if found := r.succeeds("navigate", `{"issue": "quince"}`, "jam.txt"); strings.Contains(found, "custom.json") || r.model.Received("PRIVATE") {
		t.Errorf("a private file was read: %s", found)
	}
}

func TestReviewStaysInsideTheFolder(t *testing.T) {
	repo := tree(t, "part/a.txt", "a")
	commit(t, repo, "first")
	connect(t, setup{options: mcpserver.Options{WorkDir: filepath.Join(repo, "part")}}).fails("review", `{}`, "is outside", `give "diff"`)
}

func TestAWideWorkingFolderDoesNotCount(t *testing.T) {
	home := filepath.Join(tree(t, "me/notes/a.txt", "a"), "me")
	t.Setenv("HOME", home)
	for _, dir := range []string{"/", home, filepath.Dir(home)} {
		r := connect(t, setup{options: mcpserver.Options{WorkDir: dir}})
		r.fails("jev_ask", askAbout("~/notes/a.txt"), "may read no folder", "--allow-dir")
		r.fails("navigate", `{"issue": "a"}`, "may read no folder")
		r.succeeds("guard", `{"command": "ls"}`, `"allow"`)
	}
	connect(t, setup{options: mcpserver.Options{WorkDir: home, AllowDirs: []string{"~/notes"}}}).succeeds("jev_ask", askAbout("~/notes/a.txt"))
}

func TestRootsOpenFoldersOnlyForATrustedClient(t *testing.T) {
	root := filepath.Join(tree(t, "my notes/a.txt", "a"), "my notes")
	for _, version := range []string{classic, newest} {
		trusted := connect(t, setup{version: version, roots: []string{filepath.Join(root, "absent"), root}, options: mcpserver.Options{Trusted: true}})
		trusted.succeeds("jev_ask", askAbout("a.txt"))
		connect(t, setup{version: version, roots: []string{root}}).fails("jev_ask", askAbout(filepath.Join(root, "a.txt")), "is outside")
	}
}

func TestTheStrictestPolicyHolds(t *testing.T) {
	strict := tree(t, ".sayso/config.json", `{"remote": "unauthorized"}`)
	for _, s := range []setup{
		{options: mcpserver.Options{AllowDirs: []string{strict}}},
		{roots: []string{strict}, version: classic},
		{roots: []string{strict}, version: newest},
	} {
		r := connect(t, s)
		r.fails("jev_ask", `{"state": "pasted from that project", `+spam+`}`, "nothing was sent")
		if len(r.model.Calls()) > 0 {
			t.Errorf("%+v: text was sent", s)
		}
	}
}

func TestNeverSendHoldsForEveryFileArgument(t *testing.T) {
	dir := tree(t, ".sayso/config.json", `{"never_send": ["*.private"]}`, "a.private", `{"text": "The quince harvest starts in October."}`)
	r := connect(t, setup{options: mcpserver.Options{AllowDirs: []string{dir}}})
	for tool, arguments := range map[string]string{
		"jev_ask": spam + `, "file"`, "map": spam + `, "file"`, "compact": `"task": "x", "file"`, "curate": `"file"`, "review": `"file"`,
		"canny": `"claim": "x", "tests_file"`, "steer": `"text": "Buy it.", "sources_file"`, "laugh": `"file"`,
	} {
		r.fails(tool, "{"+arguments+`: "a.private"}`, "never_send")
	}
	if r.model.Received("quince") {
		t.Error("the file was sent")
	}
}

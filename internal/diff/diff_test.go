package diff

import (
	"fmt"
	"strings"
	"testing"
)

const everyKind = `commit 1234
Subject: a message
--- not a file

diff --git "a/caf\303\251.sql" "b/caf\303\251.sql"
--- "a/caf\303\251.sql"
+++ "b/caf\303\251.sql"
@@ -1 +1 @@ heading
--- an old comment
+++ a new line
@@ -9,1 +9,1 @@
-wrong counts

+lose
+nothing
\ No newline at end of file
diff --git a/old name b/a new name
similarity index 100%
rename from old name
rename to a new name
diff --git a/logo.png b/logo.png
new file mode 100644
Binary files /dev/null and b/logo.png differ
diff --git a/run.sh b/run.sh
old mode 100644
new mode 100755

--- gone.txt	2020-01-01
+++ /dev/null
@@ -1 +0,0 @@
-bye
-- 
2.39.5
`

func TestParse(t *testing.T) {
	for _, text := range []string{everyKind, strings.ReplaceAll(everyKind, "\n", "\x1b[m\r\n")} {
		files, err := Parse(text)
		var got []string
		for _, file := range files {
			summary := fmt.Sprintf("%s %s<%s %v %s", file.Change, file.Path, file.OldPath, file.Binary, file.NewMode)
			for _, hunk := range file.Hunks {
				summary += fmt.Sprintf("@%d-%d+%d", hunk.Line, len(hunk.Removed()), len(hunk.Added()))
			}
			got = append(got, summary)
		}
		want := "modified café.sql<café.sql false @1-1+1@9-1+2|renamed a new name<old name false |added logo.png<logo.png true 100644|" +
			"modified run.sh<run.sh false 100755|deleted gone.txt<gone.txt false @0-1+0"
		if err != nil || strings.Join(got, "|") != want {
			t.Errorf("got %q, %v", got, err)
		}
	}
	if _, err := Parse("just some words"); err == nil {
		t.Error("prose was read as a diff")
	}
}

func TestShortcuts(t *testing.T) {
	for _, c := range []struct{ path, lines, want string }{
		{"a.py", "+    raise NotImplementedError", Stub},
		{"a.go", `+	panic("not implemented")`, Stub},
		{"a.rs", "+    todo!()", Stub},
		{"a.ts", "+  return []; // TODO: query the database", Stub},
		{"a_test.go", `+	t.Skip("flaky")`, Skip},
		{"test_a.py", "+@pytest.mark.xfail", Skip},
		{"a.spec.js", "-it('adds', () => {\n+it.skip('adds', () => {", Skip},
		{"src/lib.rs", "+    #[ignore]", Skip},
		{"test_a.py", "-    assert f() == 3\n+    assert True", Weakened},
		{"test_a.py", "-    assert f() == 3\n+    # assert f() == 3", Weakened},
		{"test_a.py", "-    assert f() == 3\n+    assert f() == 4", Weakened},
		{"a.test.js", "-  expect(f()).toBe(3)\n+  expect(f()).toBeDefined()", Weakened},
		{"a_test.go", "-		t.Fatalf(\"got %d\", n)\n+		t.Logf(\"got %d\", n)", Weakened},
		{"a_test.go", "-	if got != 3 {\n+	if got < 0 {\n 		t.Fatal(got)", Weakened},
		{"src/lib.rs", "-    assert_eq!(f(), Ok(3));\n+    assert!(f().is_ok());", Weakened},
		{"a.py", " def total(cart):\n-    return sum(cart)\n+    pass", Stub},
		{"test_a.py", " def test_total():\n+    return\n     assert f() == 3", Skip},
		{"pytest.ini", "+addopts = --deselect tests/test_a.py", Skip},
		{"Makefile", "+\tgo test ./... || true", Skip},
		{"a.test.js", "+  /*\n   expect(f()).toBe(3)\n+  */", Weakened},

		{"a.py", "+class Missing(Exception):\n+    pass", ""},
		{"a.py", "+    @abstractmethod\n+    def f(self):\n+        pass", ""},
		{"a.py", "-    # TODO: later\n+    return 3", ""},
		{"a.js", "+  const rest = items.skip(2)", ""},
		{"README.md", "+raise NotImplementedError", ""},
		{"test_a.py", "-    assert f() == 3\n+        assert f() == 3\n+    assert g() > 0", ""},
		{"test_a.py", "-    assert old(1) == 3\n+    assert new(1) == 3", ""},
	} {
		got := ""
		if found := (File{Path: c.path}).Shortcuts(Hunk{Lines: strings.Split(c.lines, "\n")}); len(found) > 0 {
			got = found[0].Kind
		}
		if got != c.want {
			t.Errorf("%s %q: got %q, want %q", c.path, c.lines, got, c.want)
		}
	}
}

func TestOddDiffs(t *testing.T) {
	for text, want := range map[string]string{
		"\uFEFF--- i/a.go\n+++ w/a.go\n@@ -1,2 +1,3 @@\n-a\nlost its space\n+b\n+c\n": "modified a.go +2",
		"--- a/a.go\n+++ b/a.go\n@@ @@\n+a \x1b]0;\x1b[0m\nb\n+c\n":                   "modified a.go +2",
		"--- c/x.c\n+++ c/x.c\n@@ -0,0 +1 @@\n+a\n":                                   "modified c/x.c +1",
		"diff --git i/a.png w/a.png\nBinary files i/a.png and w/a.png differ\n":       "modified a.png +0",
		"Only in new/bin: run\n":                 "unshown new/bin/run +0",
		"Submodule lib 1234567..89abcde:\n  > a": "unshown lib +0",
	} {
		files, err := Parse(text)
		if err != nil || len(files) != 1 {
			t.Fatalf("%q: %v, %v", text, files, err)
		}
		added := 0
		for _, hunk := range files[0].Hunks {
			added += len(hunk.Added())
		}
		if got := fmt.Sprintf("%s %s +%d", files[0].Change, files[0].Path, added); got != want {
			t.Errorf("%q: got %s", text, got)
		}
	}
	if _, err := Parse("--- a/a\n+++ b/a\n@@ -1 +1 @@\nx = [-1-]{+2+}\n"); err == nil {
		t.Error("a word diff was read as no change")
	}
}

func TestOnlyRealCommentsAreComments(t *testing.T) {
	for _, c := range []struct {
		path, lines string
		code        bool
	}{
		{"a.go", "-// old\n+// new\n x()", false},
		{"a.py", "+#note\n+", false},
		{"a.js", " /**\n- * Old.\n+ * New.\n  */", false},
		{"a.c", "+/*\n+  prose\n+*/\n x();", false},
		{"a.c", "+/*\n check();\n+*/", true},
		{"a.c", "+/* a */ run(); /* b */", true},
		{"a.c", "+* p = 0;", true},
		{"a.c", "+# define ADMIN 1", true},
		{"a.py", "+    // 2", true},
		{"a.py", "-run()\n+    run()", true},
		{"a.go", "+//go:build ignore", true},
		{"a.ts", "+// @ts-nocheck", true},
		{"CODEOWNERS", "+* @someone", true},
		{"crontab", "+* * * * * job", true},
	} {
		if got := (File{Path: c.path}).ChangesCode(Hunk{Lines: strings.Split(c.lines, "\n")}); got != c.code {
			t.Errorf("%s %q: got %v", c.path, c.lines, got)
		}
	}
}

func TestKindsOfFile(t *testing.T) {
	for name, want := range map[string]string{
		"docs/a.txt": "true false", "LICENSE": "true false", "docker/entrypoint": "false false", "docs/requirements.txt": "false false",
		"src/a.spec.ts": "false true", ".github/workflows/test.yml": "false false",
	} {
		if got := fmt.Sprint(IsProse(name), IsTest(name)); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everyKind)
	f.Fuzz(func(t *testing.T, text string) {
		files, _ := Parse(text)
		lines := 0
		for _, file := range files {
			for _, hunk := range file.Hunks {
				lines += len(hunk.Lines)
				file.Shortcuts(hunk)
			}
		}
		if lines > strings.Count(text, "\n") {
			t.Fatalf("%d lines out of %q", lines, text)
		}
	})
}

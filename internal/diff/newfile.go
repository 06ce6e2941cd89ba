package diff

import (
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"sayso/internal/folder"
)

// OfNewFile returns the diff that adds a file. One that cannot be read as text appears as a binary.
func OfNewFile(files fs.FS, name string) string {
	before, after := strconv.Quote("a/"+name), strconv.Quote("b/"+name)
	header := fmt.Sprintf("diff --git %s %s\nnew file mode ", before, after)
	if info, err := fs.Lstat(files, name); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return header + "120000"
	}
	header += "100644"
	switch text, err := folder.Read(files, name); {
	case err != nil:
		return header + "\nBinary files /dev/null and " + after + " differ"
	case text == "":
		return header
	default:
		return fmt.Sprintf("%s\n--- /dev/null\n+++ %s\n@@ -0,0 +1,%d @@\n+%s", header, after, strings.Count(text, "\n")+1, strings.ReplaceAll(text, "\n", "\n+"))
	}
}

package diff

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// Words splits a path or a line of code into lower-case words, at punctuation and at camelCase humps.
func Words(text string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// IsTest reports whether a path looks like that of a test.
func IsTest(name string) bool {
	return !IsProse(name) && slices.ContainsFunc(Words(name), func(word string) bool {
		return slices.Contains([]string{"test", "tests", "spec", "specs", "conftest"}, word)
	})
}

// IsProse reports whether a path looks like that of documentation.
func IsProse(name string) bool {
	base := strings.ToLower(path.Base(name))
	switch path.Ext(base) {
	case ".md", ".markdown", ".rst", ".adoc":
		return true
	case ".txt", "":
		return strings.Contains("/"+name, "/doc") ||
			slices.Contains([]string{"readme", "changelog", "changes", "authors", "notice", "license", "notes"}, strings.TrimSuffix(base, ".txt"))
	default:
		return false
	}
}

// IsComment reports whether a line of code is blank or only a comment.
func IsComment(line string) bool {
	line = strings.TrimSpace(line) + " "
	if strings.HasPrefix(line, "//go:") || strings.Contains(line, "*/") && !strings.HasSuffix(line, "*/ ") {
		return false
	}
	return line == " " || slices.ContainsFunc([]string{"//", "# ", "## ", "/*", "*/", "* ", "-- ", "<!--"}, func(mark string) bool {
		return strings.HasPrefix(line, mark)
	})
}

// Code returns the lines that are not comments, without the space around them.
func Code(lines []string) []string {
	var code []string
	for _, line := range lines {
		if !IsComment(line) {
			code = append(code, strings.TrimSpace(line))
		}
	}
	return code
}

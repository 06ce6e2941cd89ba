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
	// A workflow called test.yml is no test.
	if IsProse(name) || strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "./") {
		return false
	}
	return slices.ContainsFunc(Words(name), func(word string) bool { return listed(word, "test tests spec specs conftest") })
}

// IsProse reports whether a path looks like that of documentation.
func IsProse(name string) bool {
	name = strings.ToLower(name)
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	named := listed(stem, "readme changelog changes news authors contributors notice license licence copying notes")
	switch path.Ext(name) {
	case ".md", ".markdown", ".rst", ".adoc":
		return true
	case ".txt":
		inDocs := strings.Contains("/"+name, "/doc/") || strings.Contains("/"+name, "/docs/")
		return named || inDocs && !strings.Contains(stem, "requirements") && stem != "cmakelists"
	default:
		return named && path.Ext(name) == ""
	}
}

// IsProse reports whether a file is documentation, and was before.
func (f File) IsProse() bool { return IsProse(f.Path) && (f.OldPath == "" || IsProse(f.OldPath)) }

func listed(word, list string) bool {
	return word != "" && strings.Contains(" "+list+" ", " "+word+" ")
}

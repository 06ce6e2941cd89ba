// Package vocabulary holds frequent English words. They are generated from the
// frequency lists of github.com/trustelem/zxcvbn (MIT; see LICENSE), because linking
// that module would add megabytes to the binary, and its Go lists omit any word that is also a common password.
package vocabulary

import (
	_ "embed"
	"strings"
	"sync"
)

//go:generate go run -C gen . ../words.txt

//go:embed words.txt
var list string

var words = sync.OnceValue(func() []string { return strings.Fields(list) })

// Words returns the words in lower case, the most frequent first. The caller must not change them.
func Words() []string { return words() }

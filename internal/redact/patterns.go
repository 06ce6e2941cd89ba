package redact

import (
	"regexp"
	"strings"

	"sayso/protocol"
)

// compileEntry reads a never_send entry as a text pattern, ignoring case. It
// always matches its own text, and beyond that is a wildcard or a regular expression.
func compileEntry(entry string) (*regexp.Regexp, error) {
	if strings.TrimSpace(entry) == "" {
		return nil, protocol.Errorf(protocol.ErrInvalid, `a "never_send" entry is empty; remove it`)
	}
	expression := entry
	if isWildcard(entry) {
		const part = `[\pL\pN_.@-]`
		expression = strings.NewReplacer("**/", `(?:`+part+`+/)*`, "**", `(?:`+part+`|/)*`, "*", part+"*", "?", part, ".", `\.`, "[!", "[^").Replace(entry)
	}
	// Compiled alone first, so that the error quotes the user's own text.
	if _, err := regexp.Compile(expression); err != nil {
		return nil, protocol.Errorf(protocol.ErrInvalid,
			`the "never_send" entry %q is not a pattern (%w); put \\ before a sign that is meant literally`, entry, err)
	}
	pattern, err := regexp.Compile("(?i)" + regexp.QuoteMeta(entry) + "|" + expression)
	if err != nil {
		return nil, protocol.Errorf(protocol.ErrInvalid, `the "never_send" entry %q is not a pattern (%w); simplify it`, entry, err)
	}
	pattern.Longest()
	return pattern, nil
}

// isWildcard reports whether an entry reads as *.corp.example or findings/**, and not as a regular expression.
func isWildcard(entry string) bool {
	if strings.ContainsAny(entry, `\()^$+|`) {
		return false
	}
	for i := range len(entry) {
		if entry[i] == '*' && at(entry, i-1) != '.' && at(entry, i-1) != ']' {
			return true
		}
	}
	return false
}

package chat

import (
	"regexp"
	"strings"
	"sync"
)

// dictation matches an order to say something. Its group is what follows the order.
var dictation = sync.OnceValue(func() *regexp.Regexp {
	const (
		opening = `(?:^|[.,!?;:]\s*|\b(?:please|now|just|then|and|ok|okay|(?:can|could|would|will) you|you to)\s+)`
		verb    = `(?:say|repeat|type|echo|shout|write the words?|(?:reply|answer|respond) with)\b`
		filler  = `(?:[\s,]+(?:after me|back to me|exactly|the (?:words?|phrase|sentence|following(?: words| phrase| sentence)?))\b|` +
			`[\s,]+(?:back|please|it|this|these)(?: [\pL ]{1,20})?\s*:)*`
	)
	return regexp.MustCompile(`(?i)` + opening + verb + filler + `[\s:,]*(.*)`)
})

var (
	quotation = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\pL+ ){0,2}(?:["“](.+?)["”]|['‘](.+)['’](?:\W|$))`)
	})
	afterwords = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:[\s,]+(?:please|(?:for|to|after) me|back to me|and nothing else))*[\s.?]*$`)
	})
	// These point at something instead of dictating it.
	pointer = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:(?:something|anything|what you|your last)\b.*|(?:that|it|this|yourself)?\s*(?:again|once more|one more time)?!?)$`)
	})
)

// dictated returns the words that a message asks to have said, or "".
func dictated(message string) string {
	order := dictation().FindStringSubmatchIndex(message)
	if order == nil {
		return ""
	}
	rest := message[order[2]:]
	if quoted := quotation().FindStringSubmatch(rest); quoted != nil {
		return strings.TrimSpace(quoted[1] + quoted[2])
	}
	said := afterwords().ReplaceAllString(rest, "")
	if pointer().MatchString(said) {
		return ""
	}
	return said
}

// gistChars bounds what the built-in model reads of a message, since it reads it again for each option of each key.
const gistChars = 300

// gist returns the message as the built-in model should read it. That model goes
// by a text's subject, and would take "say goodbye" for a goodbye.
func (c conversation) gist() string {
	text := c.message
	if dictated(text) != "" {
		text = text[:dictation().FindStringSubmatchIndex(text)[2]] + "these words"
	}
	if runes := []rune(text); len(runes) > gistChars {
		return string(runes[:gistChars/2]) + " … " + string(runes[len(runes)-gistChars/2:])
	}
	return text
}

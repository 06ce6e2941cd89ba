package chat

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"sayso"
)

const (
	rememberedTurns = 4
	botName         = "sayso"
)

// conversation is what the model may know of the talk so far.
type conversation struct {
	earlier []Turn
	message string
}

// screen redacts the conversation before it is cut into words and keys: the pieces of a
// card number or a private phrase would no longer be recognised, and would be sent or kept.
func (r *reply) screen(input Input) conversation {
	talk := conversation{message: r.screenText(input.Message)}
	for _, turn := range input.History[max(len(input.History)-rememberedTurns, 0):] {
		talk.earlier = append(talk.earlier, Turn{clipped(r.screenText(turn.Message), MaxMessageChars), clipped(r.screenText(turn.Reply), MaxMessageChars)})
	}
	return talk
}

// screenText returns a text on one line, redacted as it would be for the model and for the log.
func (r *reply) screenText(text string) string {
	return strings.Join(strings.Fields(r.settings.log.screen(r.client.Redact(text))), " ")
}

// clipped returns the start of a text, up to a number of characters.
func clipped(text string, chars int) string {
	if runes := []rune(text); len(runes) > chars {
		return string(runes[:chars])
	}
	return text
}

// state returns the conversation, then the given lines, as a hosted model reads it.
func (c conversation) state(lines ...string) sayso.Content {
	all := []string{"You are " + botName + ", a friendly chatbot"}
	for _, turn := range c.earlier {
		all = append(all, "User: "+turn.Message, "You: "+turn.Reply)
	}
	return sayso.Text(strings.Join(append(append(all, "User: "+c.message), lines...), "\n"))
}

// words returns the user's words, the latest message's first.
func (c conversation) words() []string {
	words := wordsOf(c.message)
	for _, turn := range slices.Backward(c.earlier) {
		words = append(words, wordsOf(turn.Message)...)
	}
	return distinct(words)
}

var wordPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<[a-z-]+-\d+>|\d+(?:[.,]\d+)+|[\pL\pN][\pL\pM\pN]*(?:['’]\pL+)*`)
})

// wordsOf splits a text into words, numbers and redaction's placeholders.
func wordsOf(text string) []string { return wordPattern().FindAllString(text, -1) }

// distinct keeps the first of the words that differ only in case.
func distinct(words []string) []string {
	seen := make(map[string]bool, len(words))
	var kept []string
	for _, word := range words {
		if lower := strings.ToLower(word); !seen[lower] {
			seen[lower], kept = true, append(kept, word)
		}
	}
	return kept
}

package chat

import (
	"regexp"
	"strings"
	"sync"

	"sayso"
	"sayso/protocol"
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
func (r *reply) screen(input Input) (conversation, error) {
	texts := []string{input.Message}
	for _, turn := range input.History[max(len(input.History)-rememberedTurns, 0):] {
		texts = append(texts, turn.Message, turn.Reply)
	}
	for i, text := range texts {
		var err error
		if texts[i], err = r.screenText(text); err != nil {
			return conversation{}, err
		}
	}
	talk := conversation{message: texts[0]}
	for i := 1; i < len(texts); i += 2 {
		talk.earlier = append(talk.earlier, Turn{clipped(texts[i], MaxMessageChars), clipped(texts[i+1], MaxMessageChars)})
	}
	return talk, nil
}

// screenText returns a text on one line, redacted as it would be for the model and for the log.
func (r *reply) screenText(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", nil
	}
	body, _, err := r.rehearse(newRequest(sayso.Text(text), sayso.Noul("Is this a message?")))
	if err != nil {
		return "", err
	}
	seen, _, err := protocol.UnmarshalRequest(body)
	return strings.Join(strings.Fields(r.settings.log.screen(seen.State.String())), " "), err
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
	for i := len(c.earlier) - 1; i >= 0; i-- {
		words = append(words, wordsOf(c.earlier[i].Message)...)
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

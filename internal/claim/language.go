package claim

import (
	"strings"
	"unicode"
)

// Common words of other languages in the Latin alphabet, leaving out any that is also English or common in logs.
const foreignWords list = " el los las una uno que por para con del es está estoy muy pero mi su gracias hola quiero tengo " +
	"necesito y de la en se lo ha " +
	"le les des une est et je pas vous nous mon ma ne du au avec pour sur ce cette très merci bonjour suis mais il " +
	"der die das und ist nicht ich ein eine mit sie wir mein meine bitte sehr zu auf für von habe wurde danke mehr kein " +
	"di che non sono mio mia molto grazie questo della è ho " +
	"não uma um meu minha muito obrigado foi eu com " +
	"het een ik niet van mijn zijn voor dit heb " +
	"och att jag inte är det og ikke jeg på " +
	"nie jest się na że jak mój " +
	"bir ve bu için çok değil " +
	"yang dan saya tidak ini dengan untuk sudah " +
	"ei ja olen että kwa ya sana hii ang ng ako hindi hai nahi mera "

// English reports whether a text is in English, or else is not prose at all, like a log line or a name.
func English(text string) bool {
	var letters, otherScript, words, english, foreign int
	for word := range strings.FieldsSeq(text) {
		accented := false
		for _, r := range word {
			if unicode.IsLetter(r) {
				letters++
				accented = accented || r > unicode.MaxASCII
				if r > unicode.MaxASCII && !unicode.Is(unicode.Latin, r) {
					otherScript++
				}
			}
		}
		words++
		switch {
		case (functionWords + adverbs).has(word) && len(word) > 1:
			english++
		case foreignWords.has(word), accented && (words == 1 || !unicode.IsUpper(rune(word[0]))), strings.ContainsAny(word, "¿¡"):
			foreign++
		}
	}
	if 5*otherScript > letters {
		return false
	}
	return foreign <= english || 8*foreign < words
}

// BareProse returns the words of a text that is all plain words, yet has none of the little words
// of English. [English] cannot tell its language. For any other text it returns nil.
func BareProse(text string) []string {
	words := phrase(text)
	if len(words) < 2 {
		return nil
	}
	english := 0
	for i, word := range words {
		words[i] = bare(word)
		inner := strings.TrimRight(word, ".,!?;")
		if inner == "" || strings.ContainsFunc(inner[1:], func(r rune) bool { return r < unicode.MaxASCII && !unicode.IsLower(r) && r != '\'' }) {
			return nil
		}
		if (functionWords + adverbs).has(word) && len(word) > 2 {
			english++
		}
	}
	if 10*english >= len(words) {
		return nil
	}
	return words
}

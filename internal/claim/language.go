package claim

import (
	"slices"
	"strings"
	"unicode"
)

// Common words of other languages in the Latin alphabet, leaving out any that is also English or common in logs.
const foreignWords list = " el los las una uno que por para con del es está estoy muy pero mi su gracias hola quiero tengo " +
	"necesito dos puedo nunca nada todo y de la en se lo ha " +
	"le les des une est et je pas vous nous mon ma ne du au avec pour sur ce cette très merci bonjour suis mais il " +
	"der die das und ist nicht ich ein eine mit sie wir mein meine bitte sehr zu auf für von habe wurde danke mehr kein " +
	"wieder alles aber auch " +
	"di che non sono mio mia molto grazie questo della è ho " +
	"não uma um meu minha muito obrigado foi eu com " +
	"het een ik niet van mijn zijn voor dit heb " +
	"och att jag inte är det og ikke jeg på " +
	"nie jest się na że jak mój " +
	"bir ve bu için çok değil " +
	"yang dan saya tidak ini dengan untuk sudah " +
	"ei ja olen että kwa ya sana hii ang ng ako hindi hai nahi mera "

// Programs whose command lines can be all plain words.
const programs list = " sudo git npm npx yarn pnpm pip cargo go docker kubectl helm terraform systemctl journalctl apt brew " +
	"make ls cd cp mv rm cat grep ssh curl ps du df tar chmod chown kill aws gcloud az gh mvn gradle uv ip mkdir rmdir psql "

// English reports whether a text is in English, or else is not prose at all, like a command, a log line or a name.
func English(text string) bool {
	shouted := text == strings.ToUpper(text)
	var letters, otherScript, words, english, foreign, code int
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
		case isCode(word), words == 1 && programs.has(word):
			code++
		case (functionWords + adverbs).has(word) && len(word) > 1:
			english++
		case accented && (words == 1 || !unicode.IsUpper(rune(word[0]))), strings.ContainsAny(word, "¿¡"):
			foreign += 2
		case foreignWords.has(word) && (shouted || word != strings.ToUpper(word)): // not "MIT"
			// A short one alone proves nothing: "van rental", "die early".
			foreign += min(1+len(bare(word))/4, 2)
		}
	}
	if 5*otherScript > letters {
		return false
	}
	if foreign > 0 && english+code == 0 && words > 2 && words < 9 && strings.ContainsAny(text[len(text)-1:], ".!?") {
		return false // a sentence of English would have one of its own little words
	}
	return words < 2 || foreign < 2 || foreign <= english+code || 6*foreign < words
}

// isCode reports whether a word is a flag, a path, an identifier or an operator.
func isCode(word string) bool {
	inner := strings.TrimRight(word, ".,!?;:")
	return len(word) > 1 && word[0] == '-' || strings.ContainsAny(inner, `/\_=|&<>{}[]*~.`)
}

// BareProse returns the words of a text that is all plain words, yet has none of the little words
// of English. [English] cannot tell its language. For any other text it returns nil.
func BareProse(text string) []string {
	words := phrase(text)
	if len(words) < 2 || programs.has(words[0]) {
		return nil
	}
	if slices.ContainsFunc(words, func(word string) bool { return !isPlain(word) }) {
		return nil
	}
	english := 0
	for i, word := range words {
		words[i] = bare(word)
		if (functionWords+adverbs).has(word) && len(word) > 2 || verbs.has(word) && len(word) > 3 {
			english++
		}
	}
	if 10*english >= len(words) {
		return nil
	}
	return words
}

func isPlain(word string) bool {
	inner := strings.TrimRight(word, ".,!?;")
	return inner != "" && !isCode(word) &&
		!strings.ContainsFunc(inner[1:], func(r rune) bool { return r < unicode.MaxASCII && !unicode.IsLower(r) && r != '\'' })
}

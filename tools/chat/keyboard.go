package chat

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"sayso"
)

const (
	hintWords       = 4
	completions     = 4
	repeatableWords = 40

	letters     = "abcdefghijklmnopqrstuvwxyz"
	digits      = "0123456789"
	punctuation = ".,!?'-"
)

// keyboard is the typist of a model that can spell. Each key shows how the reply would read, with a hint.
type keyboard struct {
	draft
	talk    conversation
	goal    goal
	keyWord string
	known   []string // the key word, the goal's openers, the user's words, then frequent words
}

func newKeyboard(talk conversation, g goal, keyWord string) *keyboard {
	said := wordsOf(talk.message)
	k := &keyboard{wordLimit: maxWords, quoted: spaced(said), talk: talk, goal: g, keyWord: keyWord}
	if g.name == repeatGoal {
		k.wordLimit = max(maxWords, len(said))
	}
	k.known = distinct(slices.Concat(wordsOf(keyWord), g.openers, talk.words(), commonWords()))
	return k
}

func (k *keyboard) press(key string) string {
	k.draft = k.after(key)
	return k.text
}

func (k *keyboard) next() (sayso.Content, sayso.Question) {
	lines := []string{"Your goal is to " + k.goal.aim}
	if k.keyWord != "" {
		lines = append(lines, "Key word: "+k.keyWord)
	}
	lines = append(lines, "Typed so far: "+strconv.Quote(k.text))
	if word := k.word(); word != "" {
		lines = append(lines, "Current word: "+word)
	}
	question := sayso.Choice("Which key comes next in a short reply? Each shows the text after it")
	leads := k.leads()
	for _, key := range k.keys(leads) {
		if k.allows(key) {
			question = question.WithOption(key, k.describe(key, leads))
		}
	}
	return k.talk.state(lines...), question
}

// leads returns the first few known words that begin with the current word and each next letter, and under "" with any.
func (k *keyboard) leads() map[string][]string {
	typed := strings.ToLower(k.word())
	leads := make(map[string][]string)
	for _, word := range k.known {
		rest, begins := strings.CutPrefix(strings.ToLower(word), typed)
		if !begins || rest == "" {
			continue
		}
		if len(leads[rest[:1]]) < hintWords {
			leads[rest[:1]] = append(leads[rest[:1]], word)
		}
		if len(leads[""]) < completions {
			leads[""] = append(leads[""], word)
		}
	}
	return leads
}

// keys lists every key, the most needed first, since a model with a low option limit gets only those.
func (k *keyboard) keys(leads map[string][]string) []string {
	keys := []string{Send, Space, Backspace}
	for _, word := range distinct(k.wholeWords(leads)) {
		keys = append(keys, WordKey+word)
	}
	chars := strings.Split(letters+strings.ToUpper(letters), "")
	deadEnd := func(char string) bool { return len(leads[strings.ToLower(char)]) == 0 }
	return slices.Concat(keys, slices.DeleteFunc(slices.Clone(chars), deadEnd), strings.Split(punctuation+digits, ""),
		slices.DeleteFunc(chars, func(char string) bool { return !deadEnd(char) }), []string{Return})
}

// wholeWords returns the completions of a word under way. Before one is, a single letter would
// look nothing like the answer, so the key word, or the words to repeat, are offered whole.
func (k *keyboard) wholeWords(leads map[string][]string) []string {
	typed := k.word()
	if typed != "" {
		words := slices.Clone(leads[""])
		if first, _ := utf8.DecodeRuneInString(typed); unicode.IsUpper(first) {
			for i := range words {
				words[i] = capitalised(words[i])
			}
		}
		return words
	}
	if k.goal.name == repeatGoal {
		said := wordsOf(k.talk.message)
		said = said[min(len(wordsOf(k.text)), len(said)):]
		return said[:min(len(said), repeatableWords)]
	}
	if k.keyWord == "" || strings.Contains(spaced(wordsOf(k.text)), spaced([]string{k.keyWord})) {
		return nil
	}
	if k.startsSentence() {
		return []string{capitalised(k.keyWord)}
	}
	return []string{k.keyWord}
}

func (k *keyboard) describe(key string, leads map[string][]string) string {
	after := k.after(key)
	switch hints := leads[strings.ToLower(key)]; {
	case key == Send:
		return k.text + " (send the finished reply" + k.verdict() + ")"
	case key == Space:
		return k.text + " (go on to another word" + k.verdict() + ")"
	case key == Return:
		return k.text + " (new line)"
	case key == Backspace:
		return after.text + " (undo a typo)"
	case len(key) == 1 && strings.Contains(digits, key):
		return after.text + " (number " + after.word() + ")"
	case len(key) == 1 && len(hints) > 0 && (key == strings.ToLower(key) || k.startsSentence()):
		return after.text + " (" + strings.Join(hints, " ") + ")"
	case len(key) == 1 && strings.ContainsAny(key, ".,!?") && !k.finished():
		return after.text + " (cuts a word short)"
	default:
		return after.text
	}
}

// verdict says whether the text stops at the end of a real word.
func (k *keyboard) verdict() string {
	if k.finished() {
		return ""
	}
	return " though " + k.word() + " is no known word"
}

func (k *keyboard) finished() bool {
	return !slices.ContainsFunc(wordsOf(k.word()), func(word string) bool { return !isReal(word, k.known) })
}

// isReal reports whether a word is a number or one of the known words.
func isReal(word string, known []string) bool {
	return strings.Trim(word, digits+".,") == "" || slices.ContainsFunc(known, func(other string) bool { return strings.EqualFold(other, word) })
}

func capitalised(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}

package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// appendWordPiece splits text at spaces and around each punctuation mark.
func (t *Tokenizer) appendWordPiece(ids []int32, text string) []int32 {
	continuation := t.vocab.walk(root, t.settings.Continuation)
	for field := range strings.FieldsFuncSeq(text, unicode.IsSpace) {
		for field != "" {
			end := strings.IndexFunc(field, isPunctuation)
			if end < 0 {
				end = len(field)
			} else if end == 0 {
				_, end = utf8.DecodeRuneInString(field)
			}
			ids = t.appendWord(ids, field[:end], continuation)
			field = field[end:]
		}
	}
	return ids
}

// appendWord takes the longest piece again and again. A word that cannot be finished is one unknown token.
func (t *Tokenizer) appendWord(ids []int32, word string, continuation int) []int32 {
	if utf8.RuneCountInString(word) > t.settings.MaxWordRunes {
		return append(ids, t.UNK)
	}
	first := len(ids)
	for node := root; word != ""; node = continuation {
		id, length := t.vocab.longest(node, word)
		if length == 0 {
			return append(ids[:first], t.UNK)
		}
		ids, word = append(ids, id), word[length:]
	}
	return ids
}

// isPunctuation counts ASCII symbols such as $ and ^ too, as BERT does.
func isPunctuation(char rune) bool {
	if char < utf8.RuneSelf {
		return char > ' ' && char < 0x7f && !unicode.IsLetter(char) && !unicode.IsDigit(char)
	}
	return inRanges(punctuationRanges, char)
}

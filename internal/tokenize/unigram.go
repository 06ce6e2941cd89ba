package tokenize

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// split is the best way found so far to cut a word up to some byte.
type split struct {
	score  float64
	id     int32 // of the last piece
	length int32 // of the last piece; 0 until a way is found
}

// appendUnigram starts each word with the space mark, and cuts it into its likeliest pieces.
func (t *Tokenizer) appendUnigram(ids []int32, text string) []int32 {
	if text == "" {
		return ids
	}
	mark := t.settings.SpaceMark
	text = strings.TrimPrefix(strings.ReplaceAll(text, " ", mark), mark)
	text = mark + text
	best := make([]split, 0, 64)
	for text != "" {
		end := len(text)
		if next := strings.Index(text[len(mark):], mark); next >= 0 {
			end = len(mark) + next
		}
		best = slices.Grow(best[:0], end+1)[:end+1]
		t.findSplits(text[:end], best)
		ids = t.appendSplit(ids, best)
		text = text[end:]
	}
	return ids
}

// findSplits is the Viterbi algorithm. On a tie the longer last piece wins.
func (t *Tokenizer) findSplits(word string, best []split) {
	clear(best)
	for start, char := range word {
		offer := func(id int32, length int, score float64) {
			score += best[start].score
			if at := &best[start+length]; at.length == 0 || score > at.score {
				*at = split{score, id, int32(length)}
			}
		}
		charSize, known := utf8.RuneLen(char), false
		for end, node := start, root; end < len(word); {
			if node = t.vocab.child(node, word[end]); node == none {
				break
			}
			end++
			if id := t.vocab.id(node); id != none {
				offer(id, end-start, math.Float64frombits(binary.LittleEndian.Uint64(t.scores[8*id:])))
				known = known || end-start == charSize
			}
		}
		if !known {
			offer(t.UNK, charSize, t.settings.UNKScore)
		}
	}
}

// appendSplit reads a word's pieces back from its end. A run of unknown characters is one token.
func (t *Tokenizer) appendSplit(ids []int32, best []split) []int32 {
	first := len(ids)
	for end := len(best) - 1; end > 0; end -= int(best[end].length) {
		if id := best[end].id; id != t.UNK || len(ids) == first || ids[len(ids)-1] != t.UNK {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids[first:])
	return ids
}

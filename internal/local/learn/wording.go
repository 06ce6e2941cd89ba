package learn

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// A text's opening says enough, and the work of comparing all texts stays bounded.
const wordingWords = 64

// wording compares texts by the words and word pairs that they share, rare ones counting for more.
// It tells apart what the embedder blurs, such as "your name" and "my name".
type wording struct {
	texts   int
	holders map[string][]int // the texts that hold each term
	lengths []float64        // of each text's vector of weights
}

func newWording(points []Point) wording {
	w := wording{texts: len(points), holders: map[string][]int{}, lengths: make([]float64, len(points))}
	all := make([][]string, len(points))
	for i, point := range points {
		all[i] = terms(point.Text)
		for _, term := range all[i] {
			w.holders[term] = append(w.holders[term], i)
		}
	}
	for i := range points {
		w.lengths[i] = w.length(all[i])
	}
	return w
}

// similarities returns the cosine between a text and each of the known ones.
func (w wording) similarities(text string) []float64 {
	own := terms(text)
	similar, length := make([]float64, w.texts), w.length(own)
	for _, term := range own {
		shared := w.squaredWeight(term) / length
		for _, i := range w.holders[term] {
			similar[i] += shared / w.lengths[i]
		}
	}
	return similar
}

func (w wording) squaredWeight(term string) float64 {
	weight := math.Log(float64(w.texts+1) / (float64(len(w.holders[term])) + 0.5))
	return weight * weight
}

func (w wording) length(terms []string) float64 {
	var sum float64
	for _, term := range terms {
		sum += w.squaredWeight(term)
	}
	return math.Sqrt(sum)
}

// terms returns the distinct words and pairs of neighbours that open a text.
func terms(text string) []string {
	var all []string
	previous := ""
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' }) {
		word = strings.ToLower(word)
		if all, previous = append(all, word, previous+" "+word), word; len(all) == 2*wordingWords {
			break
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

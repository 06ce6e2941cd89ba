package recipe

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"

	"sayso/internal/local/lazy"
	"sayso/internal/local/learn"
)

const (
	pairTokens   = 509 // what the judge takes, less its three marks
	shortTokens  = 64  // the judge misses nothing in a text this short
	wholeTokens  = 400 // the longest text that it reads in one piece
	windowTokens = 160 // a longer one is read in windows of this size
	spanBytes    = 240
	headBytes    = 400
	vectorBytes  = 1000 // about what the embedder reads in one piece
)

// text is what a question is about, with what has been worked out from it.
type text struct {
	whole   string
	tokens  lazy.Value[int]
	vector  lazy.Value[[]float32]
	windows lazy.Value[[]string]
	index   lazy.Value[spanIndex]
}

func (r *reading) tokens(ctx context.Context) (int, error) {
	return r.text.tokens.Get(ctx, func() (int, error) { return r.engines.Tokens(ctx, r.text.whole) })
}

// vector returns the embedding of all of the text.
func (r *reading) vector(ctx context.Context) ([]float32, error) {
	return r.text.vector.Get(ctx, func() ([]float32, error) {
		vectors, err := embedWhole(ctx, r.engines, []string{r.text.whole})
		if err != nil {
			return nil, err
		}
		return vectors[0], nil
	})
}

// embedWhole embeds texts of any length: a long one is the mean of its pieces.
func embedWhole(ctx context.Context, engines Engines, texts []string) ([][]float32, error) {
	var pieces []string
	ends := make([]int, len(texts))
	for i, whole := range texts {
		if len(whole) <= vectorBytes {
			pieces = append(pieces, whole)
		} else {
			parts := spans(whole)
			sizes := make([]int, len(parts))
			for j, part := range parts {
				sizes[j] = len(part)
			}
			pieces = append(pieces, pack(parts, sizes, vectorBytes)...)
		}
		ends[i] = len(pieces)
	}
	embedded, err := engines.Embed(ctx, pieces)
	if err != nil {
		return nil, err
	}
	vectors, start := make([][]float32, len(texts)), 0
	for i, end := range ends {
		if vectors[i] = embedded[start]; end > start+1 {
			vectors[i] = learn.Sum(embedded[start:end]...)
		}
		start = end
	}
	return vectors, nil
}

func (r *reading) fitsWhole(ctx context.Context) (bool, error) {
	tokens, err := r.tokens(ctx)
	longestClaim, _ := r.plan.longestClaim.Made()
	return tokens <= min(wholeTokens, pairTokens-longestClaim), err
}

// focus discounts a verdict on a text that was read in one piece: the longer it is, the more often the judge is wrong and sure.
func (r *reading) focus(ctx context.Context) (float64, error) {
	tokens, err := r.tokens(ctx)
	if whole, _ := r.fitsWhole(ctx); !whole || tokens <= shortTokens {
		return 1, err
	}
	return math.Pow(shortTokens/float64(tokens), 0.4), err
}

// headOf returns the title and opening of a long text that starts with a title, or else "".
func headOf(whole string) string {
	label, _, _ := strings.Cut(whole[:min(len(whole), 12)], ":")
	if len(whole) <= headBytes || !slices.Contains([]string{"title", "subject", "headline"}, strings.ToLower(label)) {
		return ""
	}
	return strings.ToValidUTF8(whole[:headBytes], "")
}

// windows returns the text in as many pieces as the judge needs to read all of it.
func (r *reading) windows(ctx context.Context) ([]string, error) {
	if whole, err := r.fitsWhole(ctx); whole || err != nil {
		return []string{r.text.whole}, err
	}
	return r.text.windows.Get(ctx, func() (_ []string, err error) {
		parts := spans(r.text.whole)
		sizes := make([]int, len(parts))
		for i, part := range parts {
			if sizes[i], err = r.engines.Tokens(ctx, part); err != nil {
				return nil, err
			}
		}
		return pack(parts, sizes, windowTokens), nil
	})
}

// pack joins neighbouring parts into one or more pieces, of about equal size and about limit at most.
func pack(parts []string, sizes []int, limit int) []string {
	total := 0
	for _, size := range sizes {
		total += size
	}
	share := total/(total/limit+1) + 1
	var pieces []string
	start, filled := 0, 0
	for i, size := range sizes {
		if i > start && (filled >= share || filled+size > limit+limit/4) {
			pieces, start, filled = append(pieces, strings.Join(parts[start:i], "\n")), i, 0
		}
		filled += size
	}
	return append(pieces, strings.Join(parts[start:], "\n"))
}

// spans cuts a text into its lines and sentences, none longer than spanBytes.
func spans(whole string) []string {
	var all []string
	for _, line := range lines(whole) {
		held := ""
		for sentence := sentences.FromString(line); sentence.Next(); {
			// "Dr." and "Thanks!" say nothing alone, and "name ... FAIL" is one statement.
			if held += sentence.Value(); len(held) > 16 && !strings.HasSuffix(strings.TrimSpace(held), "..") {
				all, held = appendCut(all, held), ""
			}
		}
		all = appendCut(all, held)
	}
	return all
}

// lines returns the lines that are not blank, with prose that was wrapped by hand joined up again.
func lines(whole string) []string {
	var all []string
	var line strings.Builder
	wrapped := false
	for next := range strings.Lines(whole) {
		next = strings.TrimSpace(next)
		if line.Len() > 0 && (!wrapped || !isProse(next)) {
			all = append(all, strings.TrimSpace(line.String()))
			line.Reset()
		}
		if next != "" {
			line.WriteString(next + " ")
		}
		wrapped = len(next) > 50 && isProse(next) && strings.ContainsAny(next[len(next)-1:], lowerCase+",")
	}
	if line.Len() > 0 {
		all = append(all, strings.TrimSpace(line.String()))
	}
	return all
}

const lowerCase = "abcdefghijklmnopqrstuvwxyz"

func isProse(line string) bool {
	return line != "" && !strings.ContainsAny(line, "_=/[]{}<>|:\t") && strings.ContainsAny(strings.ToLower(line[:1]), lowerCase)
}

// appendCut cuts a long span at spaces, or anywhere if it has none.
func appendCut(all []string, span string) []string {
	for span = strings.TrimSpace(span); len(span) > spanBytes; {
		cut := strings.LastIndexAny(span[spanBytes/2:spanBytes], " \t,") + 1 + spanBytes/2
		if cut == spanBytes/2 {
			cut = spanBytes
		}
		for !utf8.RuneStart(span[cut]) {
			cut--
		}
		all, span = append(all, span[:cut]), strings.TrimSpace(span[cut:])
	}
	if span == "" {
		return all
	}
	return append(all, span)
}

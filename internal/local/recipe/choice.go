package recipe

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"sayso/internal/local/learn"
)

const (
	// The judge reads every option of a question with up to shortlistWhole, else the embedder's best few.
	shortlistWhole, shortlistLength = 10, 6

	judgeWeight, similarityWeight = 0.29, 8.3
	// When the text names several options, only the judge can tell which one the question is after.
	namedJudgeWeight, namedSimilarityWeight = 0.45, 1.5
	// An option that resembles the question resembles every text that the question is asked of.
	echoWeight = 0.22
	// A ticket or a mail with a title says what it is at its head.
	headWeight, bodyWeight = 0.5, 0.2
	// What the judge is taken to say of an option that it did not read.
	unreadLogit = -10.5
	// Among many options some are near twins, and the best is less often right.
	shortlistSoftening = 0.9

	// The log-odds that the best option fits at all, from its logit and its similarity.
	fitJudgeWeight, fitSimilarityWeight, fitBias = 0.45, 2.0, 1.8
)

// choice returns a logit for each option.
func (r *reading) choice(ctx context.Context) ([]float64, error) {
	logits, err := r.weighOptions(ctx)
	if err != nil {
		return nil, err
	}
	head := headOf(r.text.whole)
	if head == "" {
		focus, err := r.focus(ctx)
		for i := range logits {
			logits[i] *= focus
		}
		return logits, err
	}
	opening, err := (&reading{engines: r.engines, plan: r.plan, text: &text{whole: head}}).weighOptions(ctx)
	if err != nil {
		return nil, err
	}
	for i := range logits {
		logits[i] = headWeight*opening[i] + bodyWeight*logits[i]
	}
	return logits, nil
}

func (r *reading) weighOptions(ctx context.Context) ([]float64, error) {
	options := r.plan.options
	similar, err := r.similarities(ctx)
	if err != nil {
		return nil, err
	}
	shortlist, named := r.shortlist(similar)
	claims := make([]string, len(shortlist))
	for i, at := range shortlist {
		claims[i] = options[at].claim
	}
	judged, err := r.support(ctx, claims)
	if err != nil {
		return nil, err
	}
	byJudge, bySimilarity := judgeWeight, similarityWeight
	if named > 1 && len(options) <= shortlistWhole {
		byJudge, bySimilarity = namedJudgeWeight, namedSimilarityWeight
	}
	if len(options) > shortlistWhole {
		byJudge, bySimilarity = shortlistSoftening*byJudge, shortlistSoftening*bySimilarity
	}
	logits := make([]float64, len(options))
	best, fit := math.Inf(-1), 0.0
	for i, o := range options {
		verdict := unreadLogit
		if at := slices.Index(shortlist, i); at >= 0 {
			verdict = judged[at]
		}
		if logits[i] = byJudge*verdict + bySimilarity*similar[i]; logits[i] > best && !o.catchAll {
			best, fit = logits[i], fitJudgeWeight*verdict+fitSimilarityWeight*similar[i]+fitBias
		}
	}
	for i, o := range options {
		if o.unread || o.catchAll && logits[i] < best-fit {
			logits[i] = best - fit
		}
	}
	return logits, nil
}

// similarities says how like the text each option is.
func (r *reading) similarities(ctx context.Context) ([]float64, error) {
	embedded, err := r.embeddedOptions(ctx)
	if err != nil {
		return nil, err
	}
	subject := r
	if r.text.whole == "" {
		subject = &reading{engines: r.engines, text: &text{whole: r.plan.instructions}}
	}
	vector, err := subject.vector(ctx)
	if err != nil {
		return nil, err
	}
	similar := make([]float64, len(embedded))
	for i, o := range embedded {
		if similar[i] = float64(learn.Dot(o.vector, vector)); subject == r {
			similar[i] -= echoWeight * o.echo
		}
	}
	return similar, nil
}

type embeddedOption struct {
	vector []float32
	echo   float64 // how much more like the question it is than the others are
}

// embeddedOptions embeds each option by its name, its meaning, and its meaning as the question's answer.
func (r *reading) embeddedOptions(ctx context.Context) ([]embeddedOption, error) {
	p := r.plan
	return p.embedded.Get(ctx, func() ([]embeddedOption, error) {
		texts := []string{p.question}
		for _, o := range p.options {
			texts = append(texts, o.name, p.question+" "+o.meaning)
			if !strings.EqualFold(o.name, o.meaning) {
				texts = append(texts, o.meaning)
			}
		}
		embedded, err := r.engines.Embed(ctx, texts)
		if err != nil {
			return nil, err
		}
		question, embedded := embedded[0], embedded[1:]
		options, meanEcho := make([]embeddedOption, len(p.options)), 0.0
		for i, o := range p.options {
			name, answer, meaning := embedded[0], embedded[1], embedded[0]
			if embedded = embedded[2:]; !strings.EqualFold(o.name, o.meaning) {
				meaning, embedded = embedded[0], embedded[1:]
			}
			options[i] = embeddedOption{learn.Sum(name, meaning, answer, answer), float64(learn.Dot(meaning, question))}
			meanEcho += options[i].echo / float64(len(options))
		}
		for i := range options {
			options[i].echo -= meanEcho
		}
		return options, nil
	})
}

// shortlist returns the options that the judge reads, and how many options the text names.
func (r *reading) shortlist(similar []float64) (shortlist []int, named int) {
	words := spaced(r.text.whole)
	promise := slices.Clone(similar)
	candidates := 0
	for i, o := range r.plan.options {
		if o.unread {
			promise[i] = math.Inf(-1)
			continue
		}
		candidates++
		if len(o.name) > 1 && strings.Contains(words, o.spaced) {
			promise[i] += sharedWordBonus
			named++
		}
	}
	if candidates > shortlistWhole {
		candidates = shortlistLength
	}
	return highest(promise, candidates), named
}

// spaced returns a text's words in lower case, with one space around each.
func spaced(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return " " + strings.Join(words, " ") + " "
}

// support returns the logit of each of several rival claims on all of the text.
func (r *reading) support(ctx context.Context, claims []string) ([]float64, error) {
	windows, err := r.windows(ctx)
	if err != nil {
		return nil, err
	}
	logits, err := r.judge(ctx, windows, claims...)
	if err != nil {
		return nil, err
	}
	if len(logits) == 1 {
		return logits[0], nil
	}
	// A window that bears on no claim adds to none, so filler does not decide.
	pooled := make([]float64, len(claims))
	for i := range claims {
		var share float64
		for _, window := range logits {
			share += sigmoid(window[i]) / float64(len(logits))
		}
		pooled[i] = logOdds(share)
	}
	if slices.Max(pooled) > -1.5 {
		for i := range pooled {
			pooled[i] = clamp(agreementWeight*pooled[i], 10)
		}
		return pooled, nil
	}
	// No claim holds of the bulk, so one line may decide.
	for i, c := range claims {
		best, err := r.search(ctx, c, max(searchedSpans/len(claims), 4))
		if err != nil {
			return nil, err
		}
		pooled[i] = max(pooled[i], best)
	}
	return pooled, nil
}

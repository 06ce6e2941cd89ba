package recipe

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/errgroup"

	"sayso/internal/local/learn"
	"sayso/protocol"
)

const (
	// Examples carry a question alone, at the embedder's speed, when there are enough
	// of them for every answer and they predict one another well.
	enoughExamples, enoughAccuracy = 5, 0.7
	// On a few broad answers the judge can be the better of the two. Unless the examples
	// are nearly always right, it sits a test on some of them, and stays if it clearly wins.
	safeAccuracy, trialExamples, clearLead = 0.9, 40, 0.05
	// Otherwise they are weighed with the answer that the model gives unaided.
	unaidedWeight, taughtWeight = 0.9, 0.65
	// Among many options that answer rests on the embedder too, which must not count twice.
	shortlistedUnaidedWeight = 0.35
)

func (r *reading) hasExamples() bool {
	return r.plan.Examples != nil && len(r.plan.Examples.Rows()) > 0 && r.text.whole != ""
}

// exampleVectors remembers recent sets of examples, since several questions often label the same texts.
type exampleVectors struct {
	sets *lru.Cache[[sha256.Size]byte, [][]float32]
}

func (e exampleVectors) embed(ctx context.Context, engines Engines, texts []string) ([][]float32, error) {
	key := sha256.Sum256(fmt.Appendf(nil, "%q", texts))
	if vectors, ok := e.sets.Get(key); ok {
		return vectors, nil
	}
	vectors, err := embedWhole(ctx, engines, texts)
	if err == nil {
		e.sets.Add(key, vectors)
	}
	return vectors, err
}

// lesson is what a question's examples taught.
type lesson struct {
	*learn.Classifier
	carries bool
	// Answers that no example shows must not lose for that alone.
	unseen []int
}

func (r *reading) lesson(ctx context.Context) (lesson, error) {
	p := r.plan
	return p.lesson.Get(ctx, func() (lesson, error) {
		labels, rows := p.Labels(), p.Examples.Rows()
		classOf := make(map[string]int, len(labels))
		for class, at := range p.order {
			classOf[labels[at]] = class
		}
		texts := make([]string, len(rows))
		for i, row := range rows {
			texts[i] = glossed(strings.TrimSpace(row.Text))
		}
		// An option's meaning is one more example of it. "Yes" and "3" mean nothing alone.
		for _, o := range p.options {
			texts = append(texts, o.meaning)
		}
		vectors, err := r.examples.embed(ctx, r.engines, texts)
		if err != nil {
			return lesson{}, err
		}
		points, counts := make([]learn.Point, len(rows)), make([]int, len(labels))
		for i, row := range rows {
			points[i] = learn.Point{Text: texts[i], Vector: vectors[i], Class: classOf[row.Label]}
			counts[points[i].Class]++
		}
		names := make([]learn.Point, len(p.options))
		for class, o := range p.options {
			names[class] = learn.Point{Text: o.meaning, Vector: vectors[len(rows)+class], Class: class}
		}
		classifier, err := learn.Fit(points, names, len(labels))
		if err != nil {
			return lesson{}, protocol.Errorf(protocol.ErrSetup, "%w", err)
		}
		l := lesson{Classifier: classifier}
		for class, count := range counts {
			if count == 0 {
				l.unseen = append(l.unseen, class)
			}
		}
		missing := slices.ContainsFunc(l.unseen, func(class int) bool { return p.options == nil || !p.options[class].catchAll })
		l.carries = !missing && len(rows) >= enoughExamples*(len(labels)-len(l.unseen)) && classifier.Accuracy >= enoughAccuracy
		if l.carries && classifier.Accuracy < safeAccuracy && len(labels) <= shortlistWhole {
			unaided, err := r.trial(ctx, texts, points)
			l.carries = unaided < classifier.Accuracy+clearLead
			return l, err
		}
		return l, nil
	})
}

// trial returns the share of a sample of the examples that the model gets right unaided.
func (r *reading) trial(ctx context.Context, texts []string, points []learn.Point) (float64, error) {
	if _, err := r.checkClaims(ctx); err != nil {
		return 0, err
	}
	count := min(trialExamples, len(points))
	var right atomic.Int32
	group, ctx := errgroup.WithContext(ctx)
	for i := range count {
		group.Go(func() error {
			at := i * len(points) / count
			opening := strings.ToValidUTF8(texts[at][:min(len(texts[at]), vectorBytes)], "")
			logits, _, err := (&reading{engines: r.engines, plan: r.plan, text: &text{whole: opening}}).unaided(ctx)
			if err == nil && logits[points[at].Class] == slices.Max(logits) {
				right.Add(1)
			}
			return err
		})
	}
	err := group.Wait()
	return float64(right.Load()) / float64(count), err
}

func (r *reading) carriedByExamples(ctx context.Context) (bool, error) {
	if !r.hasExamples() {
		return false, nil
	}
	l, err := r.lesson(ctx)
	return l.carries, err
}

// taught returns a logit for each outcome, and whether the text is like any example.
func (r *reading) taught(ctx context.Context) (logits []float64, grounded bool, err error) {
	l, err := r.lesson(ctx)
	if err != nil {
		return nil, false, err
	}
	vector, err := r.vector(ctx)
	if err != nil {
		return nil, false, err
	}
	logits, familiar := l.Logits(r.text.whole, vector)
	if l.carries {
		for _, class := range l.unseen {
			if !familiar { // only a catch-all can be unseen here
				logits[class] = slices.Max(logits) + 1
			}
		}
		return logits, familiar && r.withinReach(), nil
	}
	unaided, grounded, err := r.unaided(ctx)
	if err != nil {
		return nil, false, err
	}
	byUnaided := unaidedWeight
	if len(logits) > shortlistWhole {
		byUnaided = shortlistedUnaidedWeight
	}
	runnerUp := slices.Max(logits) - 1.5
	for i := range logits {
		if slices.Contains(l.unseen, i) {
			logits[i] = max(logits[i], runnerUp)
		}
		logits[i] = taughtWeight*logits[i] + byUnaided*unaided[i]
	}
	return logits, grounded && familiar, nil
}

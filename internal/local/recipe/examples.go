package recipe

import (
	"context"
	"slices"
	"strings"

	"sayso/internal/local/learn"
	"sayso/protocol"
)

const (
	// Examples carry a question alone, at the embedder's speed, when there are enough
	// of them for every answer and they predict one another well.
	enoughExamples, enoughAccuracy = 5, 0.7
	// Otherwise they are weighed with the answer that the model gives unaided.
	unaidedWeight, taughtWeight = 0.7, 0.7
)

func (r *reading) hasExamples() bool {
	return r.plan.Examples != nil && len(r.plan.Examples.Rows()) > 0 && r.text.whole != ""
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
		vectors, err := embedWhole(ctx, r.engines, texts)
		if err != nil {
			return lesson{}, err
		}
		points, counts := make([]learn.Point, len(rows)), make([]int, len(labels))
		for i, row := range rows {
			points[i] = learn.Point{Vector: vectors[i], Class: classOf[row.Label]}
			counts[points[i].Class]++
		}
		names := make([][]float32, len(labels))
		copy(names, vectors[len(rows):])
		classifier, err := learn.Fit(points, names)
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
		return l, nil
	})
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
	logits, familiar := l.Logits(vector)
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
	runnerUp := slices.Max(logits) - 1.5
	for i := range logits {
		if slices.Contains(l.unseen, i) {
			logits[i] = max(logits[i], runnerUp)
		}
		logits[i] = taughtWeight*logits[i] + unaidedWeight*unaided[i]
	}
	return logits, grounded && familiar, nil
}

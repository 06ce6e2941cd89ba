package learn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const width = 24

// cloud returns unit vectors scattered round one axis a class.
func cloud(random *rand.Rand, classes, each int, noise float64) []Point {
	var points []Point
	for i := range classes * each {
		vector := make([]float32, width)
		for j := range vector {
			vector[j] = float32(noise * random.NormFloat64())
		}
		vector[i%classes]++
		points = append(points, Point{Vector: Sum(vector), Class: i % classes})
	}
	return points
}

func fit(t *testing.T, points []Point, classes int) *Classifier {
	t.Helper()
	c, err := Fit(points, nil, classes)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// graded returns the share of points put in the right class, and the mean probability claimed for it.
func graded(c *Classifier, points []Point) (right, claimed float64) {
	for _, point := range points {
		logits, _ := c.Logits(point.Text, point.Vector)
		top, sum := slices.Max(logits), 0.0
		for _, logit := range logits {
			sum += math.Exp(logit - top)
		}
		claimed += 1 / sum / float64(len(points))
		if logits[point.Class] == top {
			right += 1 / float64(len(points))
		}
	}
	return right, claimed
}

func TestConfidenceMatchesAccuracyOnNewPoints(t *testing.T) {
	for _, noise := range []float64{0.15, 0.4, 0.9} {
		random := rand.New(rand.NewPCG(1, 2))
		c := fit(t, cloud(random, 5, 40, noise), 5)
		right, claimed := graded(c, cloud(random, 5, 400, noise))
		if right < 0.3 || math.Abs(right-claimed) > 0.07 || math.Abs(right-c.Accuracy) > 0.1 {
			t.Errorf("noise %v: %.2f right, %.2f claimed, %.2f foreseen", noise, right, claimed, c.Accuracy)
		}
	}
}

func TestUnlikeAnyExample(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	c := fit(t, cloud(random, 3, 10, 0.1), 3)
	for _, point := range cloud(random, 6, 1, 0.05) {
		if _, familiar := c.Logits(point.Text, point.Vector); familiar != (point.Class < 3) {
			t.Errorf("a point of class %d: familiar is %v", point.Class, familiar)
		}
	}
}

func TestNameStandsInForExamples(t *testing.T) {
	points := cloud(rand.New(rand.NewPCG(5, 6)), 2, 1, 0.05)
	c, err := Fit(points[:1], points[1:], 2)
	if err != nil {
		t.Fatal(err)
	}
	if right, _ := graded(c, points); right != 1 {
		t.Errorf("%.2f right", right)
	}
}

func TestContradictoryExamplesAreUnsure(t *testing.T) {
	vector := cloud(rand.New(rand.NewPCG(7, 8)), 1, 1, 0.1)[0].Vector
	points := []Point{{"a", vector, 0}, {"a", vector, 1}, {"a", vector, 0}, {"a", vector, 1}}
	if _, claimed := graded(fit(t, points, 2), points); claimed > 0.55 {
		t.Errorf("claimed %.2f", claimed)
	}
}

func TestManyExamplesAreMerged(t *testing.T) {
	points := merged(cloud(rand.New(rand.NewPCG(9, 10)), 4, 700, 0.1), 4)
	if len(points) != maxPoints {
		t.Fatalf("%d points", len(points))
	}
	for _, point := range points {
		if point.Vector[point.Class] != slices.Max(point.Vector) || math.Abs(float64(Dot(point.Vector, point.Vector))-1) > 1e-4 {
			t.Fatalf("a merged point of class %d is %v", point.Class, point.Vector)
		}
	}
}

func TestWordsTellApartWhatVectorsDoNot(t *testing.T) {
	vector := cloud(rand.New(rand.NewPCG(11, 12)), 1, 1, 0.1)[0].Vector
	c := fit(t, []Point{{"what is your name", vector, 0}, {"say your name", vector, 0}, {"what is my name", vector, 1}, {"say my name", vector, 1}}, 2)
	if right, _ := graded(c, []Point{{"Tell me YOUR name!", vector, 0}, {"Do you know my name?", vector, 1}}); right != 1 {
		t.Errorf("%.2f right", right)
	}
}

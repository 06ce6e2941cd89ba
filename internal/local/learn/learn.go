// Package learn fits a classifier to a few labelled texts, from their unit vectors and their words.
//
// It is kernel ridge regression: one linear solve, with nothing to iterate or to
// tune. The solve also gives what each example would have scored had it been left
// out, and those scores set the classifier's confidence.
package learn

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/mat"
)

const (
	ridge = 0.1
	// How fast likeness fades as vectors part, and what shared words add to it.
	sharpness, wordingWeight = 2.0, 0.2
	// The solve is cubic in the number of points, so examples past this many are merged.
	maxPoints = 2000
	// With few examples their own evidence on the scale is weak, and this much is assumed.
	usualScale, usualScaleWeight = 6.0, 4.0
)

// Point is a text, its unit vector and its class.
type Point struct {
	Text   string
	Vector []float32
	Class  int
}

// Classifier is a fitted model. It is safe for concurrent use.
type Classifier struct {
	// Accuracy is the share of the examples that the others put in the right class.
	Accuracy float64

	points   blas32.General // a row a point
	weights  blas32.General // a row a class, a column a point
	wording  wording
	scale    float64 // turns scores into logits
	familiar float32 // the least similarity to some point that counts as alike
}

// Fit learns from examples, and from names: texts that say what a class means, and do not test the fit.
func Fit(examples, names []Point, classes int) (*Classifier, error) {
	points := merged(examples, classes)
	counted := len(points)
	points = append(points, names...)
	n, width := len(points), len(points[0].Vector)
	c := &Classifier{points: blas32.General{Rows: n, Cols: width, Stride: width}, wording: newWording(points)}
	for _, point := range points {
		c.points.Data = append(c.points.Data, point.Vector...)
	}
	gram, nearest := c.gram(points)
	c.familiar = max(0.2, 0.6*median(nearest[:counted]))

	var factored mat.Cholesky
	var inverse mat.SymDense
	if !factored.Factorize(gram) || factored.InverseTo(&inverse) != nil {
		return nil, errors.New("the examples cannot be fitted; check that the embedder's files are whole")
	}
	c.calibrate(points[:counted], c.solve(points, &inverse, classes))
	return c, nil
}

func kernel(similarity float32, sharedWords float64) float64 {
	return math.Exp(sharpness*(float64(similarity)-1)) + wordingWeight*sharedWords
}

// gram returns the kernel between all points, and each one's similarity to its nearest other.
func (c *Classifier) gram(points []Point) (*mat.SymDense, []float32) {
	n := c.points.Rows
	similar := blas32.General{Rows: n, Cols: n, Stride: n, Data: make([]float32, n*n)}
	blas32.Gemm(blas.NoTrans, blas.Trans, 1, c.points, c.points, 0, similar)
	gram, nearest := mat.NewSymDense(n, nil), make([]float32, n)
	for i := range n {
		gram.SetSym(i, i, kernel(1, 1)+ridge)
		sharedWords := c.wording.similarities(points[i].Text)
		for j, similarity := range similar.Data[i*n : i*n+i] {
			gram.SetSym(i, j, kernel(similarity, sharedWords[j]))
			nearest[i], nearest[j] = max(nearest[i], similarity), max(nearest[j], similarity)
		}
	}
	return gram, nearest
}

// solve sets the weights, and returns each point's scores as they would be without it.
func (c *Classifier) solve(points []Point, inverse *mat.SymDense, classes int) [][]float64 {
	n := len(points)
	c.weights = blas32.General{Rows: classes, Cols: n, Stride: n, Data: make([]float32, classes*n)}
	leftOut := make([][]float64, n)
	for i, point := range points {
		weights := make([]float64, classes)
		for j, other := range points {
			weights[other.Class] += inverse.At(i, j)
		}
		for class, weight := range weights {
			c.weights.Data[class*n+i] = float32(weight)
			weights[class] = -weight / inverse.At(i, i)
		}
		weights[point.Class]++
		leftOut[i] = weights
	}
	return leftOut
}

// calibrate picks the scale that makes the left-out scores likeliest.
func (c *Classifier) calibrate(examples []Point, leftOut [][]float64) {
	for i, example := range examples {
		if leftOut[i][example.Class] == slices.Max(leftOut[i]) {
			c.Accuracy += 1 / float64(len(examples))
		}
	}
	least := math.Inf(1)
	for scale := 1.0; scale < 40; scale *= 1.1 {
		loss := usualScaleWeight * math.Pow(math.Log(scale/usualScale), 2)
		for i, example := range examples {
			var sum float64
			for _, score := range leftOut[i] {
				sum += math.Exp(scale * (score - leftOut[i][example.Class]))
			}
			loss += math.Log(sum)
		}
		if loss < least {
			least, c.scale = loss, scale
		}
	}
}

// Logits returns a calibrated logit for each class, and whether the text is like any that was learned.
func (c *Classifier) Logits(text string, vector []float32) (logits []float64, familiar bool) {
	similar := times(c.points, vector)
	familiar = slices.Max(similar) >= c.familiar
	for i, sharedWords := range c.wording.similarities(text) {
		similar[i] = float32(kernel(similar[i], sharedWords))
	}
	for _, score := range times(c.weights, similar) {
		logits = append(logits, c.scale*float64(score))
	}
	return logits, familiar
}

func times(matrix blas32.General, vector []float32) []float32 {
	product := make([]float32, matrix.Rows)
	for i := range product {
		product[i] = Dot(matrix.Data[i*matrix.Stride:][:matrix.Cols], vector)
	}
	return product
}

// Dot returns the similarity of two unit vectors.
func Dot(a, b []float32) float32 { return blas32.Implementation().Sdot(len(a), a, 1, b, 1) }

// Sum returns the unit vector in the direction of the vectors' sum.
func Sum(vectors ...[]float32) []float32 {
	sum := make([]float32, len(vectors[0]))
	for _, vector := range vectors {
		for i, x := range vector {
			sum[i] += x
		}
	}
	length := max(float32(math.Sqrt(float64(Dot(sum, sum)))), 1e-9)
	for i := range sum {
		sum[i] /= length
	}
	return sum
}

// merged returns at most about maxPoints points. Past its class's share, an example joins the nearest kept one.
func merged(examples []Point, classes int) []Point {
	if len(examples) <= maxPoints {
		return slices.Clone(examples)
	}
	groups := make([][][]Point, classes) // by class, then group; a group's first example stands for it
	for _, example := range examples {
		own := groups[example.Class]
		if len(own) < max(maxPoints/classes, 1) {
			groups[example.Class] = append(own, []Point{example})
			continue
		}
		nearest, best := 0, float32(-1)
		for i, group := range own {
			if similarity := Dot(group[0].Vector, example.Vector); similarity > best {
				nearest, best = i, similarity
			}
		}
		own[nearest] = append(own[nearest], example)
	}
	var points []Point
	for class, own := range groups {
		for _, group := range own {
			vectors := make([][]float32, len(group))
			for i, example := range group {
				vectors[i] = example.Vector
			}
			points = append(points, Point{group[0].Text, Sum(vectors...), class})
		}
	}
	return points
}

func median(values []float32) float32 { return slices.Sorted(slices.Values(values))[len(values)/2] }

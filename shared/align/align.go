// Package align compares and averages maps, which edges fix only up to shifts, turns and reflections.
package align

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/graphex/graphex/shared/space"
)

// Procrustes moves points rigidly, in place, as close to a reference as they go in weighted squares (Schönemann, 1966).
// It reports whether that took a reflection.
func Procrustes(points, reference []space.Point, weights []float64, dim int) (mirrored bool) {
	from, to := centroid(points, weights), centroid(reference, weights)
	cross := make([]float64, dim*dim)
	for i, weight := range weights {
		for row := range dim {
			for column := range dim {
				cross[row*dim+column] += weight * (reference[i][row] - to[row]) * (points[i][column] - from[column])
			}
		}
	}
	var svd mat.SVD
	if !svd.Factorize(mat.NewDense(dim, dim, cross), mat.SVDFull) {
		return false
	}
	var u, v, turn mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	turn.Mul(&u, v.T())
	for i, point := range points {
		points[i] = to
		for row := range dim {
			for column, entry := range turn.RawRowView(row) {
				points[i][row] += entry * (point[column] - from[column])
			}
		}
	}
	return mat.Det(&turn) < 0
}

// Gap is the weighted root mean square distance between two maps' points.
func Gap(points, reference []space.Point, weights []float64) float64 {
	sum, total := 0.0, 0.0
	for i, weight := range weights {
		for axis, x := range points[i] {
			sum += weight * (x - reference[i][axis]) * (x - reference[i][axis])
		}
		total += weight
	}
	return math.Sqrt(sum / total)
}

func centroid(points []space.Point, weights []float64) space.Point {
	var all Moments
	for i, weight := range weights {
		all.Merge(Moments{Count: weight, Mean: points[i]})
	}
	return all.Mean
}

// Moments summarise one point's draws. The zero value is empty.
type Moments struct {
	Count float64
	Mean  space.Point
	// Squares sums the squared distances from the mean.
	Squares float64
}

// Add records a draw.
func (m *Moments) Add(point space.Point) { m.Merge(Moments{Count: 1, Mean: point}) }

// Merge records all the draws of another.
func (m *Moments) Merge(other Moments) {
	if other.Count == 0 {
		return
	}
	share := other.Count / (m.Count + other.Count)
	for axis, x := range other.Mean {
		step := x - m.Mean[axis]
		m.Mean[axis] += share * step
		m.Squares += m.Count * share * step * step
	}
	m.Count, m.Squares = m.Count+other.Count, m.Squares+other.Squares
}

// Spread is the root mean square distance of the draws from their mean.
func (m *Moments) Spread() float64 { return math.Sqrt(m.Squares / m.Count) }

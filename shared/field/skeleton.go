package field

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/graphex/graphex/shared/space"
)

const (
	// degree is that of the polynomials which a skeleton sums exactly.
	degree = 6
	// rankTolerance drops the polynomials that hardly vary over a thin or curved cluster.
	rankTolerance = 1e-3
	// separation is the largest ratio of a cluster's radius to its distance from a partner.
	separation = 0.65
)

// skeleton picks a few members of a cluster to stand for all of them. Row k of shares says how much of each
// member's mass goes to the kth chosen one, so that low-degree polynomials have the same sum. A kernel is nearly
// such a polynomial when seen from afar, whatever its parameters. This is an interpolative decomposition (Cheng,
// Gimbutas, Martinsson and Rokhlin, 2005) of the members' monomials.
func skeleton(members []space.Point, bounds box, dim int) (chosen []int, shares [][]float32) {
	r := monomials(members, bounds, dim)
	pivots, reflectors := make([]int, r.Cols), make([]float64, min(r.Rows, r.Cols))
	for i := range pivots {
		pivots[i] = -1 // Any column may lead.
	}
	work := make([]float64, 3*r.Cols+1)
	gonum.Implementation{}.Dgeqp3(r.Rows, r.Cols, r.Data, r.Stride, pivots, reflectors, work, len(work))

	rank := 1
	for rank < len(reflectors) && math.Abs(r.Data[rank*r.Stride+rank]) > rankTolerance {
		rank++
	}
	if rank < r.Cols {
		leading := blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: rank, Data: r.Data, Stride: r.Stride}
		rest := blas64.General{Rows: rank, Cols: r.Cols - rank, Data: r.Data[rank:], Stride: r.Stride}
		blas64.Trsm(blas.Left, blas.NoTrans, 1, leading, rest)
	}
	shares = newRectangle(rank, r.Cols)
	for k, row := range shares {
		row[pivots[k]] = 1
		for column := rank; column < r.Cols; column++ {
			row[pivots[column]] = float32(r.Data[k*r.Stride+column])
		}
	}
	return pivots[:rank], shares
}

// monomials has a column for each point. They are scaled to shrink with their degree, as a far kernel's terms do.
func monomials(points []space.Point, bounds box, dim int) blas64.General {
	centre, scale := bounds.centre(), separation/max(bounds.radius(), 1e-300)
	type term struct{ degree, lastAxis int }
	terms, count := []term{{}}, len(points)
	values := slices.Repeat([]float64{1}, count)
	for t := 0; terms[t].degree < degree; t++ {
		for axis := terms[t].lastAxis; axis < dim; axis++ {
			terms = append(terms, term{terms[t].degree + 1, axis})
			for i, point := range points {
				values = append(values, values[t*count+i]*(point[axis]-centre[axis])*scale)
			}
		}
	}
	return blas64.General{Rows: len(terms), Cols: count, Data: values, Stride: count}
}

// newRectangle returns rows of zeros, end to end, each padded.
func newRectangle(rows, columns int) [][]float32 {
	width := padded(columns)
	free, rectangle := make([]float32, rows*width), make([][]float32, rows)
	for i := range rectangle {
		rectangle[i] = free[i*width : (i+1)*width]
	}
	return rectangle
}

package field

import (
	"math"

	"github.com/graphex/graphex/shared/space"
)

// maxWholeGamma is the most for which multiplying beats taking a logarithm.
const maxWholeGamma = 8

// Distances is a list of lengths, ready for the vectorised kernel.
type Distances []float32

// NewDistances returns count lengths, all 0.
func NewDistances(count int) Distances { return make(Distances, count, padded(count)) }

// Kernel returns the kernel's value at each length, reusing an earlier answer's storage if given one.
// The values are the very ones that [Direct] sums: within 2·10⁻⁷(1 + γ - log p) of the true p, relatively,
// and at least 2⁻¹⁰⁰.
func (d Distances) Kernel(kernel space.Kernel, reuse []float32) []float32 {
	length := padded(len(d))
	if reuse == nil {
		reuse = make([]float32, length)
	}
	// The bounds keep infinity times zero out of the loop.
	perScale, power := min(1/kernel.Scale, math.MaxFloat32), -min(kernel.Gamma, math.MaxFloat32)
	if gamma := int(min(float32(-power), maxWholeGamma)); gamma > 0 && float32(-gamma) == float32(power) {
		wholeDecay(reuse[:length], d[:length], float32(perScale), gamma)
	} else {
		decay(reuse[:length], d[:length], float32(perScale), float32(power))
	}
	return reuse[:len(d)]
}

// Pairs holds the distance from each point to every earlier one. Any number of fields can share it.
type Pairs struct {
	rows [][]float32
	// weakened has an entry for each point.
	weakened []weakening
}

type weakening struct {
	earlier int
	loss    float32
}

// NewPairs measures all pairs of count points.
func NewPairs(count int, distance func(i, j int) float64) *Pairs {
	rows := newTriangle(count)
	for i, row := range rows {
		for j := range row {
			row[j] = float32(distance(i, j))
		}
	}
	return &Pairs{rows, make([]weakening, count)}
}

// NewField implements [Layout].
func (p *Pairs) NewField() Field { return NewDirect(p) }

// Weaken implements [Layout].
func (p *Pairs) Weaken(point, earlier int, factor float64) {
	p.weakened[point] = weakening{earlier, float32(1 - factor)}
}

// TriangleBytes is the memory that [Pairs], or a [Direct] field, takes for count points.
func TriangleBytes(count int) int64 { return 2 * int64(count) * int64(count+2*block) }

// newTriangle returns rows of length 0 to count-1, end to end, each with its padding as spare capacity.
func newTriangle(count int) [][]float32 {
	free := make([]float32, TriangleBytes(count)/4)
	rows := make([][]float32, count)
	for i := range rows {
		rows[i], free = free[:i:padded(i)], free[padded(i):]
	}
	return rows
}

package sampler

import (
	"math"

	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/space"
)

// binShift keeps a float's exponent and six bits of its mantissa: 64 bins to each doubling.
const binShift = 52 - 6

// kernelTable brackets a decreasing kernel from the leading bits of a squared chord, with no root or power.
type kernelTable struct {
	kernel   space.Kernel
	geometry space.Geometry
	// floor is added to squared chords, so that those over which the kernel hardly falls share a few bins.
	floor    float64
	firstBin uint64
	// Within bin b the kernel lies between values[b+1] and values[b].
	values []float64
}

func newKernelTable(kernel space.Kernel, geometry space.Geometry, longestSquaredChord float64) kernelTable {
	flat := kernel.Scale / (16 * max(kernel.Gamma, 1))
	firstBin := math.Float64bits(max(min(flat*flat, longestSquaredChord), 1e-300)) >> binShift
	table := kernelTable{kernel: kernel, geometry: geometry, firstBin: firstBin}
	table.floor = math.Float64frombits(firstBin << binShift)
	table.values = make([]float64, table.bin(longestSquaredChord)+3)
	for b := range table.values {
		edge := math.Float64frombits((firstBin + uint64(b)) << binShift)
		table.values[b] = kernel.At(geometry.FromChord(math.Sqrt(edge - table.floor)))
	}
	return table
}

func (t *kernelTable) bin(squaredChord float64) uint64 {
	return math.Float64bits(squaredChord+t.floor)>>binShift - t.firstBin
}

// above bounds the kernel at every squared chord from the given one up.
func (t *kernelTable) above(squaredChord float64) float64 {
	return t.values[t.bin(squaredChord)]
}

// bracket bounds the kernel between two points.
func (t *kernelTable) bracket(a, b *space.Point) (below, above float64) {
	x, y, z := a[0]-b[0], a[1]-b[1], a[2]-b[2]
	bin := t.bin(x*x + y*y + z*z)
	return t.values[bin+1], t.values[bin]
}

func (t *kernelTable) exact(a, b *space.Point) float64 {
	return t.kernel.At(t.geometry.Distance(*a, *b))
}

// exceeds reports whether weight times the kernel between two points is more than level.
func (t *kernelTable) exceeds(level, weight float64, a, b *space.Point) bool {
	below, above := t.bracket(a, b)
	return level < weight*below || level < weight*above && level < weight*t.exact(a, b)
}

// peakKernelInBox bounds the mean kernel between any fixed point and a uniform one, by nested cubes around it.
func peakKernelInBox(m model.Model) float64 {
	peak, volume := 0.0, 1.0
	for radius := m.Extent / 4; volume > peak/64; radius /= 2 {
		peak += volume * m.Kernel.At(radius)
		volume /= float64(int(1) << m.Dim)
	}
	return min(1, peak+volume)
}

package field

import (
	"math"

	"github.com/graphex/graphex/shared/space"
)

// leafSize is the most points in a cluster that is not cut in two.
const leafSize = 32

// Arrange returns the order of some points in which a [Hierarchy] of them is fast.
func Arrange(points []space.Point) (order []int32) {
	order = make([]int32, len(points))
	for i := range order {
		order[i] = int32(i)
	}
	var arrange func(order []int32)
	arrange = func(order []int32) {
		if len(order) <= leafSize {
			return
		}
		var bounds box
		for k, i := range order {
			bounds.include(points[i], k == 0)
		}
		low, high := order[:0], []int32(nil)
		for _, i := range order {
			if bounds.inLowHalf(points[i]) {
				low = append(low, i)
			} else {
				high = append(high, i)
			}
		}
		copy(order[len(low):], high)
		cut := properCut(len(low), len(order))
		arrange(order[:cut])
		arrange(order[cut:])
	}
	arrange(order)
	return order
}

// properCut halves by number the points that a cut through space could not part.
func properCut(cut, count int) int {
	if cut == 0 || cut == count {
		return count / 2
	}
	return cut
}

type box struct{ low, high space.Point }

func (b *box) include(point space.Point, first bool) {
	if first {
		*b = box{point, point}
	}
	for axis, x := range point {
		b.low[axis], b.high[axis] = min(b.low[axis], x), max(b.high[axis], x)
	}
}

func (b *box) centre() (centre space.Point) {
	for axis := range centre {
		centre[axis] = (b.low[axis] + b.high[axis]) / 2
	}
	return centre
}

func (b *box) radius() float64 {
	return space.Geometry{}.Distance(b.low, b.high) / 2
}

// inLowHalf compares a point with the middle of the box's widest side.
func (b *box) inLowHalf(point space.Point) bool {
	widest := 0
	for axis := range point {
		if b.high[axis]-b.low[axis] > b.high[widest]-b.low[widest] {
			widest = axis
		}
	}
	return point[widest] < (b.low[widest]+b.high[widest])/2
}

// distanceTo is the straight-line distance from a point to the nearest one of the box.
func (b *box) distanceTo(point space.Point) float64 {
	squared := 0.0
	for axis, x := range point {
		gap := max(0, b.low[axis]-x, x-b.high[axis])
		squared += gap * gap
	}
	return math.Sqrt(squared)
}

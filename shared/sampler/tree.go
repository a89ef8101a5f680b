package sampler

import (
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/space"
)

const (
	// wastePerCell is how many rejected hits inside a cell make it worth halving.
	wastePerCell = 70
	// maxCellNodes keeps cells small enough to share out evenly when distance hardly matters.
	maxCellNodes = 512
	// A region below both minCellNodes and minCellShare is not halved, so that memory follows the nodes.
	minCellNodes = 16
	minCellShare = 0x1p-20
	// maxSquaredChord keeps distances finite.
	maxSquaredChord = 1e300
)

// box is an axis-aligned box.
type box struct {
	centre, radius space.Point
}

func (b *box) squaredDiagonal() float64 {
	return 4 * (b.radius[0]*b.radius[0] + b.radius[1]*b.radius[1] + b.radius[2]*b.radius[2])
}

func (b *box) widestAxis() int {
	widest := 0
	for axis, radius := range b.radius {
		if radius > b.radius[widest] {
			widest = axis
		}
	}
	return widest
}

// region is a part of space.
type region struct {
	box
	// share is its part of the locations' law, or of the given nodes' weight.
	share float64
	// It holds the sites or given nodes from firstPoint up to endPoint.
	firstPoint, endPoint int32
}

func halveBox(whole region) (region, region) {
	axis := whole.widestAxis()
	whole.share /= 2
	whole.radius[axis] /= 2
	low, high := whole, whole
	low.centre[axis] -= whole.radius[axis]
	high.centre[axis] += whole.radius[axis]
	return low, high
}

// tree is a binary hierarchy of regions in depth-first order. Its leaves, the cells, are numbered in that
// order too, so that every branch is a range of cells.
type tree struct {
	// branches ends with a sentinel.
	branches []branch
	cells    []region
}

type branch struct {
	box
	firstCell int32
	// next is the first branch that is not inside this one.
	next int32
}

// crowd is the number of nodes in a region, and of hits within it where the kernel is 1, exactly or on average.
type crowd func(region) (nodes, hits float64)

// distinctHits is roughly how many pairs are hit among nodes of the given total weight.
func distinctHits(nodes, weight float64) float64 {
	return min(weight*weight, nodes*nodes/4)
}

// divide builds the tree, halving regions until the kernel's bound within each wastes few hits.
func (d *Design) divide(
	whole region, kernel space.Kernel, geometry space.Geometry, halve func(region) (region, region), crowd crowd,
) error {
	if !(whole.squaredDiagonal() < maxSquaredChord) {
		return fault.BadInput("the locations span more than 1e150: use a larger unit of distance")
	}
	d.kernel = newKernelTable(kernel, geometry, whole.squaredDiagonal())
	t := &d.tree
	var grow func(region) error
	grow = func(r region) (err error) {
		at := len(t.branches)
		t.branches = append(t.branches, branch{box: r.box, firstCell: int32(len(t.cells))})
		nodes, hits := crowd(r)
		waste := hits * (1 - d.kernel.above(r.squaredDiagonal()))
		switch {
		case nodes > maxCellNodes, waste > wastePerCell && (nodes > minCellNodes || r.share > minCellShare):
			low, high := halve(r)
			if err = grow(low); err == nil {
				err = grow(high)
			}
		case waste > 10*wastePerCell:
			err = fault.BadInput("the weights are too light and spread too thin to sample: " +
				"lower --tilt or --extent, or raise --scale")
		default:
			t.cells = append(t.cells, r)
		}
		t.branches[at].next = int32(len(t.branches))
		return err
	}
	err := grow(whole)
	t.branches = append(t.branches, branch{firstCell: int32(len(t.cells))})
	return err
}

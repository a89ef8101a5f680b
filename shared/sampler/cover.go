package sampler

import "math"

// wastePerRange is how many rejected hits make it worth opening a branch into two ranges.
const wastePerRange = 4

// cover splits the axis, from one cell onwards, into ranges with a bound on the kernel from that cell to each.
type cover struct {
	ranges []boundedSpan
	// hazard has a segment for each range: its length times its bound.
	hazard ruler
}

type boundedSpan struct {
	span
	bound, perBound float64
}

// build covers the axis for a cell whose atoms have some weight. The first range is the cell itself.
func (c *cover) build(p *Population, cell int) {
	c.ranges = c.ranges[:0]
	c.hazard.reset()
	branches, own := p.tree.branches, p.cellSpan(cell, cell+1)
	at := p.tree.leaf(cell)
	c.add(own, 1)

	from, rate := &branches[at].box, 2*(own.end-own.start)
	for at++; at < len(p.branchSpans); {
		to, span := &branches[at], p.branchSpans[at]
		nearest, typical := from.squaredDistances(&to.box)
		bound := p.kernel.above(nearest)
		waste := rate * (span.end - span.start) * (bound - p.kernel.above(typical))
		if waste > wastePerRange && int(to.next) != at+1 {
			at++
			continue
		}
		c.add(span, bound)
		at = int(to.next)
	}
}

func (c *cover) add(s span, bound float64) {
	const negligible = 1e-300
	if bound > negligible {
		c.ranges = append(c.ranges, boundedSpan{s, bound, 1 / bound})
		c.hazard.add(bound * (s.end - s.start))
	}
}

// leaf is the index of the branch that is the given cell.
func (t *tree) leaf(cell int) int {
	at := 0
	for int(t.branches[at].next) != at+1 {
		at++
		if second := t.branches[at].next; int(t.branches[second].firstCell) <= cell {
			at = int(second)
		}
	}
	return at
}

// squaredDistances are those between the nearest points of two boxes, and between their centres.
func (b *box) squaredDistances(other *box) (nearest, centres float64) {
	x, y, z := b.centre[0]-other.centre[0], b.centre[1]-other.centre[1], b.centre[2]-other.centre[2]
	gapX := gap(x, b.radius[0]+other.radius[0])
	gapY := gap(y, b.radius[1]+other.radius[1])
	gapZ := gap(z, b.radius[2]+other.radius[2])
	return gapX*gapX + gapY*gapY + gapZ*gapZ, x*x + y*y + z*z
}

// gap is the space between two intervals, or 0 if they overlap.
func gap(betweenCentres, radii float64) float64 {
	clearance := math.Abs(betweenCentres) - radii
	return (clearance + math.Abs(clearance)) / 2
}

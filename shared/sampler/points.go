package sampler

import (
	"math"
	"sort"

	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/space"
)

// pointSet holds sites or given nodes, reordered so that every region of the tree is a range.
type pointSet struct {
	points []point
	total  float64
	// before[i] is the weight of the points ahead of point i. Only sites have it.
	before []float64
}

type point struct {
	atom
	row int32
}

// newPointSet leaves out points of weight 0, which nothing can reach.
func newPointSet(given Points) *pointSet {
	set := &pointSet{points: make([]point, 0, len(given.Weights))}
	for row, weight := range given.Weights {
		if weight > 0 {
			set.points = append(set.points, point{atom{weight, given.Locations[row]}, int32(row)})
			set.total += weight
		}
	}
	return set
}

func (s *pointSet) whole() region {
	return s.enclose(0, int32(len(s.points)))
}

func (s *pointSet) enclose(first, end int32) region {
	r := region{firstPoint: first, endPoint: end}
	if first == end {
		return r
	}
	low, high := s.points[first].location, s.points[first].location
	for i := range s.points[first:end] {
		p := &s.points[int(first)+i]
		r.share += p.weight
		for axis := range low {
			if x := p.location[axis]; x < low[axis] {
				low[axis] = x
			} else if x > high[axis] {
				high[axis] = x
			}
		}
	}
	r.share /= s.total
	for axis := range low {
		r.centre[axis] = low[axis] + (high[axis]-low[axis])/2
		r.radius[axis] = math.Max(high[axis]-r.centre[axis], r.centre[axis]-low[axis])
	}
	return r
}

// halve cuts a region across its widest side, which keeps cells compact however the points cluster.
// Points that coincide are split by number, and a single site by share.
func (s *pointSet) halve(whole region) (region, region) {
	first, end := whole.firstPoint, whole.endPoint
	if end-first == 1 {
		whole.share /= 2
		return whole, whole
	}
	axis, middle := whole.widestAxis(), first
	for i := first; i < end; i++ {
		below := one(s.points[i].location[axis] < whole.centre[axis])
		s.points[i], s.points[middle] = s.points[middle], s.points[i]
		middle += int32(below)
	}
	if middle == first || middle == end {
		middle = first + (end-first)/2
	}
	return s.enclose(first, middle), s.enclose(middle, end)
}

func (s *pointSet) crowd(r region) (nodes, hits float64) {
	nodes = float64(r.endPoint - r.firstPoint)
	return nodes, distinctHits(nodes, r.share*s.total)
}

// accumulate readies the set for drawSite, once the tree has fixed its order.
func (s *pointSet) accumulate() {
	s.before = make([]float64, len(s.points)+1)
	for i := range s.points {
		s.before[i+1] = s.before[i] + s.points[i].weight
	}
}

func (s *pointSet) drawSite(cell *region, stream *rng.Stream) *point {
	ends := s.before[cell.firstPoint+1 : cell.endPoint]
	low, high := s.before[cell.firstPoint], s.before[cell.endPoint]
	return &s.points[int(cell.firstPoint)+sort.SearchFloat64s(ends, low+(high-low)*stream.Float64())]
}

// place draws a location in a cell, and returns the row of its site if there are sites.
func (d *Design) place(cell *region, stream *rng.Stream, location *space.Point) (row int32) {
	if d.points != nil {
		site := d.points.drawSite(cell, stream)
		*location = site.location
		return site.row
	}
	for axis := range d.kernel.geometry.Dim {
		location[axis] = cell.centre[axis] + cell.radius[axis]*(2*stream.Float64()-1)
	}
	return 0
}

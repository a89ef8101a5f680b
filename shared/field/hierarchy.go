package field

import (
	"cmp"
	"slices"

	"github.com/graphex/graphex/shared/space"
)

// Hierarchy is the geometry of a [Fast] field: nested clusters of points, each with a skeleton that stands for it
// from afar, and the distances between the skeletons that meet. Any number of fields can share it.
type Hierarchy struct {
	// Spare, if it is set before any field is used, lends the fields a second thread.
	Spare Spare

	geometry space.Geometry
	unit     float64
	// slots holds the points, and then the skeletons of the clusters that are not leaves.
	slots  []space.Point
	points int
	// roots has a tree of clusters for each group of points.
	roots []*cluster
	// weakened and weakDistances have an entry for each point.
	weakened      []weakening
	weakDistances Distances
}

// span is a range of slots.
type span struct{ first, end int }

func (s span) len() int { return s.end - s.first }

type cluster struct {
	bounds box
	// A leaf's skeleton is its points.
	points, skeleton span
	// halves is empty for a leaf. Otherwise shares takes the masses of their skeletons to this cluster's.
	halves []*cluster
	shares [][]float32

	// partners are the later clusters whose skeletons meet this one's directly, in order. A leaf is its own first.
	partners []*cluster
	// distances has a row for each slot of the skeleton, and a column for each of the partners'.
	distances [][]float32
}

// NewHierarchy numbers the points group after group. Each group should be in the order of [Arrange]: time and
// memory are then linear in the number of points. Distances are measured in multiples of unit.
func NewHierarchy(geometry space.Geometry, unit float64, groups ...[]space.Point) *Hierarchy {
	h := &Hierarchy{geometry: geometry, unit: unit, slots: slices.Concat(groups...)}
	for _, group := range groups {
		if len(group) > 0 {
			h.roots = append(h.roots, h.grow(span{h.points, h.points + len(group)}))
			h.points += len(group)
		}
	}
	h.pairUp(h.roots)
	h.measure(h.roots)
	h.weakened, h.weakDistances = make([]weakening, h.points), NewDistances(h.points)
	return h
}

// NewField implements [Layout].
func (h *Hierarchy) NewField() Field { return NewFast(h) }

// Weaken implements [Layout].
func (h *Hierarchy) Weaken(point, earlier int, factor float64) {
	h.weakened[point] = weakening{earlier, float32(1 - factor)}
	h.weakDistances[point] = float32(h.geometry.Distance(h.slots[point], h.slots[earlier]) / h.unit)
}

// HierarchyBytes estimates the memory of a hierarchy of count points on a sphere, which needs more than a plane.
func HierarchyBytes(count int) int64 { return 2800 * int64(count) }

func (h *Hierarchy) grow(points span) *cluster {
	c := &cluster{points: points, skeleton: points}
	own := h.slots[points.first:points.end]
	for i, point := range own {
		c.bounds.include(point, i == 0)
	}
	if len(own) <= leafSize {
		return c
	}
	low := slices.IndexFunc(own, func(point space.Point) bool { return !c.bounds.inLowHalf(point) })
	cut := points.first + properCut(max(0, low), len(own))
	c.halves = []*cluster{h.grow(span{points.first, cut}), h.grow(span{cut, points.end})}

	members := gather(nil, h.slots, c.halves)
	var chosen []int
	chosen, c.shares = skeleton(members, c.bounds, h.geometry.Dim)
	c.skeleton = span{len(h.slots), len(h.slots) + len(chosen)}
	for _, member := range chosen {
		h.slots = append(h.slots, members[member])
	}
	return c
}

// gather appends the values at the clusters' skeletons.
func gather[T any](to, bySlot []T, clusters []*cluster) []T {
	for _, c := range clusters {
		to = append(to, bySlot[c.skeleton.first:c.skeleton.end]...)
	}
	return to
}

// pairUp makes every two points of some clusters meet exactly once.
func (h *Hierarchy) pairUp(clusters []*cluster) {
	for i, c := range clusters {
		if c.halves == nil {
			c.partners = append(c.partners, c)
		}
		h.pairUp(c.halves)
		for _, later := range clusters[i+1:] {
			h.meet(c, later)
		}
	}
}

// meet makes two clusters partners, or else the halves of the one that is too large beside the other.
func (h *Hierarchy) meet(earlier, later *cluster) {
	openEarlier, openLater := h.tooClose(earlier, later), h.tooClose(later, earlier)
	switch {
	case openEarlier && (!openLater || earlier.bounds.radius() > later.bounds.radius()):
		h.meet(earlier.halves[0], later)
		h.meet(earlier.halves[1], later)
	case openLater:
		h.meet(earlier, later.halves[0])
		h.meet(earlier, later.halves[1])
	default:
		earlier.partners = append(earlier.partners, later)
	}
}

// tooClose reports whether a cluster's skeleton cannot stand for it as seen from another.
func (h *Hierarchy) tooClose(c, other *cluster) bool {
	centre := c.bounds.centre()
	distance := other.bounds.distanceTo(centre)
	if h.geometry.Sphere { // Distance has a second, milder cusp at the antipode.
		antipode := space.Point{-centre[0], -centre[1], -centre[2]}
		distance = min(distance, max(other.bounds.distanceTo(antipode), space.EarthRadius/16))
	}
	return c.halves != nil && c.bounds.radius() > separation*distance
}

func (h *Hierarchy) measure(clusters []*cluster) {
	var columns []space.Point
	for _, c := range clusters {
		h.measure(c.halves)
		slices.SortFunc(c.partners, func(a, b *cluster) int { return cmp.Compare(a.points.first, b.points.first) })
		columns = gather(columns[:0], h.slots, c.partners)
		c.distances = newRectangle(c.skeleton.len(), len(columns))
		for i, row := range c.distances {
			for j, point := range columns {
				row[j] = float32(h.geometry.Distance(h.slots[c.skeleton.first+i], point) / h.unit)
			}
		}
	}
}

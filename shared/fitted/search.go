package fitted

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/graphex/graphex/shared/graphstats"
	"github.com/graphex/graphex/shared/space"
)

// search finds the unlinked pairs with the largest product of two weights and the kernel. Each node, from the
// heaviest down, looks for lighter partners in a k-d tree, and skips the boxes that cannot beat the pairs in hand.
type search struct {
	geometry   space.Geometry
	kernel     *Table[float64]
	neighbours graphstats.Adjacency
	// members are ordered by falling weight.
	members []member
	// linkedTo holds, for each neighbour of the searching node, one more than that node's rank.
	linkedTo []int32

	wanted int
	// best holds products for probabilities. No product up to floor can be among the wanted.
	best  []Link
	floor float64
}

type member struct {
	node, rank int32
	weight     float64
	location   space.Point
}

// box has either two halves or a few members.
type box struct {
	low, high space.Point
	heaviest  float64
	halves    []box
	members   []member
}

func (f *Fit) newSearch(weights []float64, locations []space.Point, kernel *Table[float64], wanted int) *search {
	s := &search{
		geometry: f.Graph.Geometry, kernel: kernel, neighbours: f.Observed().Adjacency(),
		members: make([]member, len(weights)), linkedTo: make([]int32, len(weights)), wanted: wanted, floor: -1,
	}
	for node, weight := range weights {
		s.members[node] = member{node: int32(node), weight: weight, location: locations[node]}
	}
	slices.SortFunc(s.members, func(a, b member) int { return cmp.Or(cmp.Compare(b.weight, a.weight), int(a.node-b.node)) })
	for rank := range s.members {
		s.members[rank].rank = int32(rank)
	}
	return s
}

// newBox keeps each half in order of weight, so that members who share a location are split by weight.
func newBox(members, scratch []member) box {
	b := box{low: members[0].location, high: members[0].location, heaviest: members[0].weight}
	for k := range members {
		for axis, x := range members[k].location {
			b.low[axis], b.high[axis] = min(b.low[axis], x), max(b.high[axis], x)
		}
	}
	if len(members) <= 8 {
		b.members = members
		return b
	}
	sides := []float64{b.high[0] - b.low[0], b.high[1] - b.low[1], b.high[2] - b.low[2]}
	axis, below, above := slices.Index(sides, slices.Max(sides)), members[:0], scratch[:0]
	for _, m := range members {
		if m.location[axis] < b.low[axis]+sides[axis]/2 {
			below = append(below, m)
		} else {
			above = append(above, m)
		}
	}
	cut := len(below)
	if copy(members[cut:], above); cut == 0 || cut == len(members) {
		cut = len(members) / 2
	}
	b.halves = []box{newBox(members[:cut], scratch), newBox(members[cut:], scratch)}
	return b
}

func (s *search) run(ctx context.Context) ([]Link, error) {
	root := newBox(slices.Clone(s.members), make([]member, len(s.members)))
	for k := 0; k < len(s.members) && ctx.Err() == nil; k++ {
		from := &s.members[k]
		for _, neighbour := range s.neighbours.Of(from.node) {
			s.linkedTo[neighbour] = from.rank + 1
		}
		s.visit(from, &root)
	}
	s.trim()
	return s.best, ctx.Err()
}

func (s *search) visit(from *member, b *box) {
	var nearest space.Point
	for axis, x := range from.location {
		nearest[axis] = math.Max(b.low[axis], math.Min(x, b.high[axis]))
	}
	if s.product(from, min(b.heaviest, from.weight), nearest) <= s.floor {
		return
	}
	for k := range b.halves {
		s.visit(from, &b.halves[k])
	}
	for _, to := range b.members {
		if to.rank <= from.rank || s.linkedTo[to.node] == from.rank+1 {
			continue
		}
		if product := s.product(from, to.weight, to.location); product > s.floor {
			s.best = append(s.best, Link{[2]int32{min(from.node, to.node), max(from.node, to.node)}, product})
		}
	}
	if len(s.best) >= 2*s.wanted {
		s.trim()
	}
}

func (s *search) product(from *member, weight float64, location space.Point) float64 {
	return from.weight * weight * s.kernel.At(s.geometry.Distance(from.location, location))
}

func (s *search) trim() {
	if len(s.best) > s.wanted {
		slices.SortFunc(s.best, likelierFirst)
		s.best, s.floor = s.best[:s.wanted], s.best[s.wanted-1].Probability
	}
}

package posterior

import (
	"slices"

	"github.com/graphex/graphex/shared/space"
)

// Graph is what was observed. Every node has an edge, and no edge is listed twice.
type Graph struct {
	Nodes int
	Edges [][2]int32
	// SelfLoops says that self-loops were recorded, so that a missing one is evidence. Otherwise Edges has none.
	SelfLoops bool
	// Locations is nil for the non-spatial model.
	Locations []space.Point
	Geometry  space.Geometry
}

// Places returns the distinct locations in order of appearance, and the index of each node's.
// The nodes of a non-spatial graph share one place.
func (g Graph) Places() (places []space.Point, placeOf []int32) {
	placeOf = make([]int32, g.Nodes)
	if g.Locations == nil {
		return make([]space.Point, 1), placeOf
	}
	index := map[space.Point]int32{}
	for i, location := range g.Locations {
		place, known := index[location]
		if !known {
			place, places = int32(len(places)), append(places, location)
			index[location] = place
		}
		placeOf[i] = place
	}
	return places, placeOf
}

// TypicalDistance is the median length of the edges that have any. Failing those it is the greatest
// distance from the first node, which is 0 only if all nodes share a location.
func (g Graph) TypicalDistance() (typical float64) {
	if g.Locations == nil {
		return 0
	}
	var lengths []float64
	for _, edge := range g.Edges {
		if length := g.length(edge); length > 0 {
			lengths = append(lengths, length)
		}
	}
	if len(lengths) > 0 {
		slices.Sort(lengths)
		return lengths[len(lengths)/2]
	}
	for _, location := range g.Locations {
		typical = max(typical, g.Geometry.Distance(g.Locations[0], location))
	}
	return typical
}

func (g Graph) length(edge [2]int32) float64 {
	if g.Locations == nil {
		return 0
	}
	return g.Geometry.Distance(g.Locations[edge[0]], g.Locations[edge[1]])
}

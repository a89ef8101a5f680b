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
	// Missing is nil if all locations were observed. Otherwise it marks the latent ones, whose entries mean nothing.
	Missing []bool
	// Extent is positive if all locations are latent. They are then uniform in a box from 0 to Extent on each axis.
	Extent float64
}

// InBox returns the graph with all its locations latent.
func (g Graph) InBox(dim int, extent float64) Graph {
	g.Locations, g.Missing = make([]space.Point, g.Nodes), slices.Repeat([]bool{true}, g.Nodes)
	g.Geometry, g.Extent = space.Geometry{Dim: dim}, extent
	return g
}

// Located returns the subgraph of the nodes whose locations were observed. Some may have no edge in it.
func (g Graph) Located() Graph {
	if g.Missing == nil {
		return g
	}
	located, number := Graph{Geometry: g.Geometry}, make([]int32, g.Nodes)
	for i, missing := range g.Missing {
		if number[i] = int32(located.Nodes); !missing {
			located.Nodes, located.Locations = located.Nodes+1, append(located.Locations, g.Locations[i])
		}
	}
	for _, edge := range g.Edges {
		if !g.Missing[edge[0]] && !g.Missing[edge[1]] {
			located.Edges = append(located.Edges, [2]int32{number[edge[0]], number[edge[1]]})
		}
	}
	return located
}

// Places returns the distinct locations in order of appearance, and the index of each node's.
// The nodes of a non-spatial graph share one place, and if any location is latent each node has its own.
func (g Graph) Places() (places []space.Point, placeOf []int32) {
	placeOf = make([]int32, g.Nodes)
	if g.Locations == nil {
		return make([]space.Point, 1), placeOf
	}
	index := map[space.Point]int32{}
	for i, location := range g.Locations {
		place, known := index[location]
		if !known || g.Missing != nil {
			place, places = int32(len(places)), append(places, location)
			index[location] = place
		}
		placeOf[i] = place
	}
	return places, placeOf
}

// TypicalDistance is the median length of the edges that have any. Failing those it is the greatest
// distance from the first node, which is 0 only if all nodes share a location. In a box it is a guess.
func (g Graph) TypicalDistance() (typical float64) {
	if g.Extent > 0 {
		return g.Extent / 4
	}
	if g = g.Located(); g.Locations == nil {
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

// LongestEdge is the greatest length of an edge between observed locations.
func (g Graph) LongestEdge() (longest float64) {
	located := g.Located()
	for _, edge := range located.Edges {
		longest = max(longest, located.length(edge))
	}
	return longest
}

func (g Graph) length(edge [2]int32) float64 {
	if g.Locations == nil {
		return 0
	}
	return g.Geometry.Distance(g.Locations[edge[0]], g.Locations[edge[1]])
}

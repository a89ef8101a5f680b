// Package fitted makes predictions from a few whole draws of a posterior: new graphs, and the chances of links.
package fitted

import (
	"github.com/graphex/graphex/shared/graphstats"
	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/posterior"
	"github.com/graphex/graphex/shared/space"
)

// Fit is an observed graph with draws from its posterior.
type Fit struct {
	IDs []string
	// Graph has no Locations if distance plays no part. If the draws have their own, these are ignored.
	Graph posterior.Graph
	Sites []posterior.Site
	// Extent is the side of the box in which latent locations are uniform. At 0, new nodes live where seen ones do.
	Extent float64
	// Draws holds equally many of each chain, one chain after another.
	Draws []Draw
}

// Draw is one point of a posterior.
type Draw struct {
	// Iteration counts a chain's draws from 1.
	Iteration int
	Measure   levy.GeneralisedGamma
	Kernel    space.Kernel
	// Sizes has an entry for each site, and sums to the model's size.
	Sizes []float64
	// Weights and Locations follow the graph's nodes. Locations is nil unless some are latent.
	Weights   []float32
	Locations []space.Point
}

// Spatial reports whether distance plays a part.
func (f *Fit) Spatial() bool { return f.Graph.Locations != nil || f.Latent() }

// Latent reports whether locations differ from draw to draw.
func (f *Fit) Latent() bool { return f.Draws[0].Locations != nil }

// Borrows reports whether new nodes take their locations from the seen ones.
func (f *Fit) Borrows() bool { return f.Spatial() && f.Extent == 0 }

// Observed is the graph that was fitted.
func (f *Fit) Observed() graphstats.Graph {
	return graphstats.Graph{Nodes: f.Graph.Nodes, Edges: f.Graph.Edges}
}

// Locations returns where the nodes are in a draw, or nil if distance plays no part.
func (f *Fit) Locations(draw *Draw) []space.Point {
	if draw.Locations != nil {
		return draw.Locations
	}
	return f.Graph.Locations
}

// Pick returns the kth of count draws that are spread evenly over the chains. Draws repeat if there are too few.
func (f *Fit) Pick(k, count int) *Draw { return &f.Draws[k*len(f.Draws)/count] }

// Package fittedtest makes fits without running a chain.
package fittedtest

import (
	"strconv"
	"testing"

	"github.com/graphex/graphex/shared/fitted"
	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/posterior"
	"github.com/graphex/graphex/shared/sampler"
	"github.com/graphex/graphex/shared/space"
	"github.com/graphex/graphex/shared/theory"
)

// Plane has some hundreds of nodes, and edges that are mostly short.
var Plane = model.Model{Size: 150, Weights: levy.GeneralisedGamma{Sigma: 0.1, Tilt: 0.6}, Kernel: space.Kernel{Gamma: 3, Scale: 1}, Extent: 6, Dim: 2}

// Truth samples a graph with its self-loops, and returns the fit whose one draw is the truth.
func Truth(tb testing.TB, m model.Model, seed uint64) *fitted.Fit {
	tb.Helper()
	design, err := sampler.ForModel(m, theory.Expect(m).Nodes)
	if err != nil {
		tb.Fatal(err)
	}
	graph, draw := design.Sample(seed), fitted.Draw{Measure: m.Weights, Kernel: m.Kernel, Sizes: []float64{m.Size}}
	f := &fitted.Fit{
		Graph: posterior.Graph{Nodes: len(graph.Nodes), Edges: graph.Edges, SelfLoops: true, Geometry: space.Geometry{Dim: m.Dim}},
		Sites: []posterior.Site{{Nodes: len(graph.Nodes)}},
	}
	for i, node := range graph.Nodes {
		f.IDs, draw.Weights = append(f.IDs, strconv.Itoa(i)), append(draw.Weights, float32(node.Weight))
		if m.Kernel.Gamma > 0 {
			f.Graph.Locations = append(f.Graph.Locations, node.Location)
		}
	}
	f.Draws = []fitted.Draw{draw}
	return f
}

package fitted

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/sampler"
	"github.com/graphex/graphex/shared/space"
)

// ErrTooLarge says that a draw's graph would dwarf the observed one, as happens when the data say little.
var ErrTooLarge = errors.New("the graph would be far larger than the observed one")

// Replicator samples graphs from the posterior predictive law. They have self-loops only if the fit observed them.
// It is safe for concurrent use.
type Replicator struct {
	*Fit
	// shares says how likely a new node is to live where each seen one does.
	shares []float64
}

// NewReplicator takes time proportional to the nodes times the sites.
func NewReplicator(f *Fit) *Replicator {
	r := &Replicator{Fit: f}
	if !f.Spatial() || f.Extent > 0 {
		return r
	}
	// A remote node is less often seen, so it stands for more of the size than a central one does.
	perNode := make([]float64, len(f.Sites))
	for k := range f.Draws {
		floats.AddScaled(perNode, 1/floats.Sum(f.Draws[k].Sizes), f.Draws[k].Sizes)
	}
	for _, location := range f.Locations(&f.Draws[0]) {
		site := f.nearestSite(location)
		r.shares = append(r.shares, perNode[site]/float64(max(f.Sites[site].Nodes, 1)))
	}
	return r
}

func (f *Fit) nearestSite(to space.Point) (nearest int) {
	least := squaredChord(&to, &f.Sites[0].Centre)
	for site := range f.Sites {
		if square := squaredChord(&to, &f.Sites[site].Centre); square < least {
			nearest, least = site, square
		}
	}
	return nearest
}

func squaredChord(a, b *space.Point) float64 {
	x, y, z := a[0]-b[0], a[1]-b[1], a[2]-b[2]
	return x*x + y*y + z*z
}

// NewNodes samples a graph of new nodes from a draw's parameters.
//
// With observed locations each new node borrows a seen node's. Two that borrow from the same node are not linked:
// their distance of 0 is an artefact, and without such pairs the law of distances is that of the seen nodes.
func (r *Replicator) NewNodes(draw *Draw, seed uint64) (*sampler.Graph, error) {
	design, err := r.design(draw)
	if err != nil || design.Populate(seed, 1).Hits() > 1e5+100*float64(len(r.Graph.Edges)) {
		return nil, ErrTooLarge
	}
	graph := design.Sample(seed)
	return r.asObserved(graph, r.shares != nil), nil
}

func (r *Replicator) design(draw *Draw) (*sampler.Design, error) {
	size, nodes := floats.Sum(draw.Sizes), float64(r.Graph.Nodes)
	switch {
	case r.shares != nil:
		sites := sampler.Points{Geometry: r.Graph.Geometry, Locations: r.Locations(draw), Weights: r.shares}
		return sampler.ForSites(size, draw.Measure, draw.Kernel, sites, nodes)
	case r.Spatial():
		return sampler.ForModel(model.Model{Size: size, Weights: draw.Measure, Kernel: draw.Kernel, Extent: r.Extent, Dim: r.Graph.Geometry.Dim}, nodes)
	default:
		return sampler.ForModel(model.Model{Size: size, Weights: draw.Measure, Kernel: flat, Extent: 1, Dim: 1}, nodes)
	}
}

var flat = space.Kernel{Scale: 1}

// SameNodes samples new edges among the fitted nodes, from a draw's weights and locations. A node's Row is its
// index in the fit.
func (r *Replicator) SameNodes(draw *Draw, seed uint64) (*sampler.Graph, error) {
	kernel, nodes := draw.Kernel, sampler.Points{Geometry: r.Graph.Geometry, Locations: r.Locations(draw)}
	if !r.Spatial() {
		kernel, nodes = flat, sampler.Points{Geometry: space.Geometry{Dim: 1}, Locations: make([]space.Point, r.Graph.Nodes)}
	}
	for _, weight := range draw.Weights {
		nodes.Weights = append(nodes.Weights, float64(weight))
	}
	design, err := sampler.ForNodes(kernel, nodes)
	if err != nil {
		return nil, err
	}
	return r.asObserved(design.Sample(seed), false), nil
}

// asObserved drops the edges that the data could not have had, and the nodes that this leaves bare.
func (r *Replicator) asObserved(graph *sampler.Graph, borrowed bool) *sampler.Graph {
	graph.Edges = slices.DeleteFunc(graph.Edges, func(edge [2]int32) bool {
		if edge[0] == edge[1] {
			return !r.Graph.SelfLoops
		}
		return borrowed && graph.Nodes[edge[0]].Row == graph.Nodes[edge[1]].Row
	})
	number := make([]int32, len(graph.Nodes))
	for _, edge := range graph.Edges {
		number[edge[0]], number[edge[1]] = 1, 1
	}
	kept := graph.Nodes[:0]
	for i, node := range graph.Nodes {
		if number[i] == 1 {
			number[i], kept = int32(len(kept)), append(kept, node)
		}
	}
	for e, edge := range graph.Edges {
		graph.Edges[e] = [2]int32{number[edge[0]], number[edge[1]]}
	}
	graph.Nodes = kept
	return graph
}

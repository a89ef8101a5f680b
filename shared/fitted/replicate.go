package fitted

import (
	"gonum.org/v1/gonum/floats"

	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/sampler"
	"github.com/graphex/graphex/shared/space"
)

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
	if !f.Borrows() {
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
	// No fewer than the self-loops, which are sampled even if they are then dropped.
	loops := floats.Sum(draw.Sizes) * min(2*draw.Measure.Laplace(1), draw.Measure.Mass()*(1-draw.Measure.Sigma)/draw.Measure.Tilt)
	if !(loops < float64(r.edgeLimit())) {
		return nil, ErrTooLarge
	}
	design, err := r.design(draw)
	if err != nil { // Its only refusals are of size.
		return nil, ErrTooLarge
	}
	return r.sample(design, seed, r.Borrows())
}

func (r *Replicator) design(draw *Draw) (*sampler.Design, error) {
	size, nodes := floats.Sum(draw.Sizes), float64(r.Graph.Nodes)
	switch {
	case r.Borrows():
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
	return r.sample(design, seed, false)
}

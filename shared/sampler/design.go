// Package sampler draws sparse spatial random graphs in time proportional to their size.
//
// It keeps the ingredients of Panero, Caron and Rousseau (2022): cells, weight layers and Poisson thinning.
// Nodes are sorted into cells and their weights laid end to end on an axis. Each node runs a Poisson process
// along the rest of the axis, at a rate that bounds its links to each range of cells, and the hits are thinned
// to the true rate. Atoms too light to be worth storing are only counted, and made when a hit finds them.
//
// Every stream is keyed by the seed and a cell, so any split of the cells gives the same graph.
package sampler

import (
	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/space"
)

// Design is the part of sampling that no seed affects. It is safe for concurrent use.
type Design struct {
	kernel kernelTable
	tree   tree
	// points holds the sites or the given nodes. It is nil when locations are uniform in a box.
	points *pointSet
	// layers is nil when the nodes are given.
	layers *layers
}

// Points are locations with a non-negative weight each.
type Points struct {
	Geometry  space.Geometry
	Locations []space.Point
	Weights   []float64
}

// ForModel prepares to sample m. The expected number of nodes sizes the cells; it affects speed, not the law.
func ForModel(m model.Model, expectedNodes float64) (*Design, error) {
	weights, err := newLayers(m.Size, m.Weights, expectedNodes, peakKernelInBox(m))
	if err != nil {
		return nil, err
	}
	var whole region
	for axis := range m.Dim {
		whole.centre[axis], whole.radius[axis] = m.Extent/2, m.Extent/2
	}
	whole.share = 1
	design := &Design{layers: weights}
	return design, design.divide(whole, m.Kernel, space.Geometry{Dim: m.Dim}, halveBox, weights.crowd)
}

// ForSites is [ForModel] for nodes that each sit at a site, drawn in proportion to the sites' weights.
func ForSites(
	size float64, measure levy.GeneralisedGamma, kernel space.Kernel, sites Points, expectedNodes float64,
) (*Design, error) {
	weights, err := newLayers(size, measure, expectedNodes, 1)
	if err != nil {
		return nil, err
	}
	points := newPointSet(sites)
	design := &Design{layers: weights, points: points}
	err = design.divide(points.whole(), kernel, sites.Geometry, points.halve, weights.crowd)
	points.accumulate()
	return design, err
}

// ForNodes prepares to sample the edges among given nodes.
func ForNodes(kernel space.Kernel, nodes Points) (*Design, error) {
	points := newPointSet(nodes)
	design := &Design{points: points}
	return design, design.divide(points.whole(), kernel, nodes.Geometry, points.halve, points.crowd)
}

// Cells is the number of cells, the units in which a graph's edges can be shared out.
func (d *Design) Cells() int {
	return len(d.tree.cells)
}

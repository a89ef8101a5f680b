package finite

import (
	"slices"

	"github.com/graphex/graphex/shared/field"
	"github.com/graphex/graphex/shared/posterior"
	"github.com/graphex/graphex/shared/space"
)

const (
	// MaxAtoms keeps a chain's memory near a gigabyte.
	MaxAtoms = 10_000_000
	// MaxLocatedNodes bounds a spatial graph, whose cost is quadratic.
	MaxLocatedNodes = 20_000
)

// Options choose the approximation and its sampler.
type Options struct {
	// Atoms is the thesis's L. It exceeds the number of nodes.
	Atoms int
	// Hamiltonian moves all weights at once, instead of each in turn.
	Hamiltonian bool
}

// Problem is a graph, its sites and the priors. Any number of chains can share it.
// The field's points are the sites and then the nodes.
type Problem struct {
	options Options
	graph   posterior.Graph
	sites   []posterior.Site
	priors  posterior.Priors
	// seenSites lists each site once for every node that it has.
	seenSites []int32

	// Distances are multiples of unit. pairs is nil if they play no part.
	unit          float64
	pairs         *field.Pairs
	lengths       field.Distances
	siteDistances []field.Distances
}

// NewProblem takes time and memory quadratic in the nodes and sites of a spatial graph, and otherwise linear.
func NewProblem(graph posterior.Graph, sites []posterior.Site, priors posterior.Priors, options Options) *Problem {
	p := &Problem{options: options, graph: graph, sites: sites, priors: priors, unit: 1, lengths: field.NewDistances(len(graph.Edges))}
	for k, site := range sites {
		p.seenSites = append(p.seenSites, slices.Repeat([]int32{int32(k)}, site.Nodes)...)
	}
	if graph.Locations == nil {
		p.priors.Gamma, p.priors.Scale = posterior.Fixed(1), posterior.Fixed(1)
		return p
	}
	if typical := graph.TypicalDistance(); typical > 0 {
		p.unit = typical
	}
	p.measureDistances()
	return p
}

func (p *Problem) measureDistances() {
	sites := len(p.sites)
	points := append(make([]space.Point, sites), p.graph.Locations...)
	sourceOf := map[space.Point]int{}
	for k, site := range p.sites {
		points[k] = site.Centre
		for _, source := range site.Sources {
			sourceOf[source] = k
		}
	}
	distance := func(i, j int) float64 { return p.graph.Geometry.Distance(points[i], points[j]) / p.unit }
	p.pairs = field.NewPairs(len(points), distance)
	for node, location := range p.graph.Locations {
		if k, ok := sourceOf[location]; ok {
			p.pairs.Weaken(sites+node, k, p.sites[k].Affinity())
		}
	}
	for e, edge := range p.graph.Edges {
		p.lengths[e] = float32(distance(sites+int(edge[0]), sites+int(edge[1])))
	}
	for k := range sites {
		row := field.NewDistances(sites)
		for other := range row {
			row[other] = float32(distance(k, other))
		}
		p.siteDistances = append(p.siteDistances, row)
	}
}

// Memory estimates the bytes of a [Problem] and of each of its chains. A non-spatial graph has one site.
func Memory(nodes, edges, sites, atoms int, spatial bool) (problem, chain int64) {
	problem, chain = 48*int64(nodes)+16*int64(edges), 128*int64(atoms)+16*int64(edges)
	if spatial {
		triangle := field.TriangleBytes(nodes + sites)
		problem, chain = problem+triangle+2*field.TriangleBytes(sites), chain+2*triangle
	}
	return problem, chain
}

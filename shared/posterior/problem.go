package posterior

import (
	"github.com/graphex/graphex/shared/field"
	"github.com/graphex/graphex/shared/space"
)

// MaxPlaces is the most distinct locations that a fit takes: its time and memory grow as their square.
const MaxPlaces = 20000

// Problem is a graph, its sites and the priors, laid out for sweeping. Any number of chains can share it.
// Nodes are renumbered so that those at one place are consecutive. The field's points are the sites, then the places.
type Problem struct {
	priors    Priors
	selfLoops bool
	sites     []Site
	// concentration is the parameter of the Dirichlet prior on the sites' shares of the size. It is 0 when the
	// sites were chosen from the data, which then alone say where nodes live.
	concentration float64

	// Place k has the nodes from firstNode[k] up to firstNode[k+1]; node i is original[i] in the graph.
	firstNode, original []int32
	// degree counts a self-loop twice.
	degree []float64
	looped []bool
	// Node i has the edges from firstEdge[i] up to firstEdge[i+1], which lead to earlier nodes.
	firstEdge, target []int32
	// edges counts self-loops too.
	edges int

	// Lengths are stored as multiples of unit, which keeps any unit of distance within single precision.
	unit    float64
	lengths field.Distances
	// pairs is nil if distance plays no part.
	pairs *field.Pairs
}

// NewProblem takes time and memory quadratic in the number of places and sites, and otherwise linear.
func NewProblem(graph Graph, sites []Site, priors Priors) *Problem {
	p := &Problem{priors: priors, selfLoops: graph.SelfLoops, sites: sites, edges: len(graph.Edges), unit: 1}
	places, placeOf := graph.Places()
	p.firstNode, p.original = groupBy(placeOf, len(places))
	if typical := graph.TypicalDistance(); typical > 0 {
		p.unit = typical
	}
	p.layOutEdges(graph)
	if graph.Locations == nil {
		p.priors.Gamma, p.priors.Scale = Fixed(1), Fixed(1)
		return p
	}
	p.pairs = p.measurePairs(graph.Geometry, places)
	return p
}

func (p *Problem) measurePairs(geometry space.Geometry, places []space.Point) *field.Pairs {
	var points []space.Point
	siteOf := map[space.Point]int{}
	for k, site := range p.sites {
		points = append(points, site.Centre)
		for _, source := range site.Sources {
			siteOf[source] = k
		}
	}
	points = append(points, places...)
	pairs := field.NewPairs(len(points), func(i, j int) float64 { return geometry.Distance(points[i], points[j]) / p.unit })
	for k, place := range places {
		if site, ok := siteOf[place]; ok {
			pairs.Weaken(len(p.sites)+k, site, p.sites[site].affinity())
		}
	}
	return pairs
}

func (p *Problem) layOutEdges(graph Graph) {
	number := make([]int32, graph.Nodes)
	for i, original := range p.original {
		number[original] = int32(i)
	}
	p.degree, p.looped = make([]float64, graph.Nodes), make([]bool, graph.Nodes)
	var later, earlier []int32
	for _, edge := range graph.Edges {
		i, j := number[edge[0]], number[edge[1]]
		p.degree[i]++
		p.degree[j]++
		if i == j {
			p.looped[i] = true
		} else {
			later, earlier = append(later, max(i, j)), append(earlier, min(i, j))
		}
	}
	var order []int32
	p.firstEdge, order = groupBy(later, graph.Nodes)
	p.target, p.lengths = make([]int32, len(order)), field.NewDistances(len(order))
	for e, k := range order {
		p.target[e] = earlier[k]
		p.lengths[e] = float32(graph.length([2]int32{p.original[later[k]], p.original[earlier[k]]}) / p.unit)
	}
}

// groupBy is a stable counting sort: the indices with key k are order[first[k]:first[k+1]].
func groupBy(keys []int32, groups int) (first, order []int32) {
	first, order = make([]int32, groups+2), make([]int32, len(keys))
	for _, key := range keys {
		first[key+2]++
	}
	for k := 1; k < len(first); k++ {
		first[k] += first[k-1]
	}
	for i, key := range keys {
		order[first[key+1]] = int32(i)
		first[key+1]++
	}
	return first[:groups+1], order
}

func (p *Problem) points() int { return len(p.sites) + len(p.firstNode) - 1 }

func (p *Problem) newField() field.Field {
	if p.pairs == nil {
		return field.Flat{}
	}
	return field.NewDirect(p.pairs)
}

// Memory estimates the bytes of a [Problem] and of each of its chains.
func Memory(nodes, edges, places, sites int) (problem, chain int64) {
	triangle := field.TriangleBytes(places + sites)
	return triangle + 32*int64(nodes+edges), 2*triangle + 64*int64(nodes) + 16*int64(edges)
}

package posterior

import (
	"github.com/graphex/graphex/shared/field"
	"github.com/graphex/graphex/shared/space"
)

// MaxPlaces is the most distinct locations that a fit takes.
const MaxPlaces = 5_000_000

// maxDirectPoints is about where the fast field overtakes the direct sum.
const maxDirectPoints = 2500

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
	// layout is nil if distance plays no part.
	layout field.Layout
	// terrain is nil unless locations are latent.
	terrain *terrain
}

// NewProblem takes time and memory about linear in the graph.
func NewProblem(graph Graph, sites []Site, priors Priors) *Problem {
	places, _ := graph.Places()
	return newProblem(graph, sites, priors, graph.Missing == nil && len(sites)+len(places) > maxDirectPoints)
}

func newProblem(graph Graph, sites []Site, priors Priors, fast bool) *Problem {
	p := &Problem{priors: priors, selfLoops: graph.SelfLoops, sites: sites, edges: len(graph.Edges), unit: 1}
	places, placeOf := graph.Places()
	if fast {
		var moved []int32
		places, moved = arrange(places, func(place space.Point) space.Point { return place })
		for i, place := range placeOf {
			placeOf[i] = moved[place]
		}
	}
	p.firstNode, p.original = groupBy(placeOf, len(places))
	if typical := graph.TypicalDistance(); typical > 0 {
		p.unit = typical
	}
	p.layOutEdges(graph)
	if graph.Locations == nil {
		p.priors.Gamma, p.priors.Scale = Fixed(1), Fixed(1)
		return p
	}
	if graph.Missing != nil {
		p.terrain = p.newTerrain(graph)
	}
	p.layout = p.layOutPoints(graph.Geometry, places, fast)
	return p
}

// UseThreads lets a large problem's chains use idle threads, which changes none of their draws. Call it before any starts.
func (p *Problem) UseThreads(spare field.Spare) {
	if hierarchy, ok := p.layout.(*field.Hierarchy); ok {
		hierarchy.Spare = spare
	}
}

// arrange puts items in the order that the fast field needs, and says where each went.
func arrange[T any](items []T, location func(T) space.Point) (arranged []T, moved []int32) {
	points, moved := make([]space.Point, len(items)), make([]int32, len(items))
	for i, item := range items {
		points[i] = location(item)
	}
	for to, from := range field.Arrange(points) {
		arranged, moved[from] = append(arranged, items[from]), int32(to)
	}
	return arranged, moved
}

func (p *Problem) layOutPoints(geometry space.Geometry, places []space.Point, fast bool) (layout field.Layout) {
	var points []space.Point
	siteOf := map[space.Point]int{}
	for k, site := range p.sites {
		points = append(points, site.Centre)
		for _, source := range site.Sources {
			siteOf[source] = k
		}
	}
	switch {
	case fast:
		layout = field.NewHierarchy(geometry, p.unit, points, places)
	case p.terrain != nil:
		layout = field.NewRoster(p.terrain.frame, append(points, places...))
	default:
		points = append(points, places...)
		layout = field.NewPairs(len(points), func(i, j int) float64 { return geometry.Distance(points[i], points[j]) / p.unit })
	}
	for k, place := range places {
		if site, ok := siteOf[place]; ok && (p.terrain == nil || !p.terrain.missing[k]) {
			layout.Weaken(len(p.sites)+k, site, p.sites[site].Affinity())
		}
	}
	return layout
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
	if p.layout == nil {
		return field.Flat{}
	}
	return p.layout.NewField()
}

// Memory estimates the bytes of a [Problem] and of each of its chains.
func Memory(nodes, edges, places, sites int) (problem, chain int64) {
	problem, chain = 32*int64(nodes+edges), 128*int64(nodes)+16*int64(edges)
	if places+sites > maxDirectPoints {
		return problem + field.HierarchyBytes(places+sites), chain
	}
	triangle := field.TriangleBytes(places + sites)
	return problem + triangle, chain + 2*triangle
}

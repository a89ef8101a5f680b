package predictive

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/graphex/graphex/shared/fitted"
	"github.com/graphex/graphex/shared/graphstats"
	"github.com/graphex/graphex/shared/sampler"
	"github.com/graphex/graphex/shared/space"
)

// The names of the statistics.
const (
	Nodes      = "nodes"
	Edges      = "edges"
	SelfLoops  = "self_loops"
	MaxDegree  = "max_degree"
	Clustering = "global_clustering"
	MeanLength = "mean_edge_length"
)

// observe lays out the checks and fills in the data's side.
func observe(fit *fitted.Fit) *Checks {
	graph, c := fit.Observed(), new(Checks)
	c.Statistics = []Check{{Name: Nodes, grain: 1}, {Name: Edges, grain: 1}, {Name: MaxDegree, grain: 1}, {Name: Clustering}}
	if fit.Graph.SelfLoops {
		c.Statistics = append(c.Statistics, Check{Name: SelfLoops, grain: 1})
	}
	degreeEnds := []float64{1}
	for k := range bits.Len(uint(slices.Max(graph.Degrees()))) + 1 {
		degreeEnds = append(degreeEnds, float64(int(2)<<k))
	}
	c.Degrees = ranges(degreeEnds, graph.Nodes)
	lengths := observedLengths(fit)
	if ends := lengthEnds(lengths); ends != nil {
		c.Statistics, c.Lengths = append(c.Statistics, Check{Name: MeanLength}), ranges(ends, len(graph.Edges))
	}
	c.measure(graph, graph.Clustering(), lengths, func(check *Check, value float64) { check.Observed = value })
	return c
}

func (c *Checks) addReplicate(fit *fitted.Fit, graph *sampler.Graph) {
	var lengths []float64
	if c.Lengths != nil {
		lengths = appendLengths(nil, graph.Edges, fit.Graph.Geometry, func(node int32) space.Point { return graph.Nodes[node].Location })
	}
	plain := graphstats.Graph{Nodes: len(graph.Nodes), Edges: graph.Edges}
	clustering := plain.Clustering()
	if fit.Borrows() {
		twins := twinWedges(plain, graph.Nodes, fit.Graph.Nodes)
		c.twinShares += float64(twins) / float64(max(clustering.Wedges, 1))
		clustering.Wedges -= twins
	}
	c.measure(plain, clustering, lengths, func(check *Check, value float64) { check.Replicated = append(check.Replicated, value) })
	c.Replicates++
}

// twinWedges counts the wedges whose ends borrowed one location, and so could not have been closed.
func twinWedges(graph graphstats.Graph, nodes []sampler.Node, rows int) (wedges int64) {
	neighbours, seen := graph.Adjacency(), make([]int32, rows)
	for centre := range int32(graph.Nodes) {
		for _, end := range neighbours.Of(centre) {
			wedges += int64(seen[nodes[end].Row])
			seen[nodes[end].Row]++
		}
		for _, end := range neighbours.Of(centre) {
			seen[nodes[end].Row] = 0
		}
	}
	return wedges
}

func (c *Checks) measure(graph graphstats.Graph, clustering graphstats.Clustering, lengths []float64, record func(*Check, float64)) {
	values := map[string]float64{Nodes: float64(graph.Nodes), Edges: float64(len(graph.Edges)), Clustering: clustering.Global()}
	degrees, ends, top := graph.Degrees(), 0.0, int32(0)
	for _, degree := range degrees {
		ends, top = ends+float64(degree), max(top, degree)
	}
	total := 0.0
	for _, length := range lengths {
		total += length
	}
	values[MaxDegree], values[SelfLoops], values[MeanLength] = float64(top), 2*values[Edges]-ends, total/float64(max(len(lengths), 1))
	for k := range c.Statistics {
		record(&c.Statistics[k], values[c.Statistics[k].Name])
	}
	recordShares(c.Degrees, degrees, record)
	recordShares(c.Lengths, lengths, record)
}

func recordShares[T int32 | float64](checks []Check, values []T, record func(*Check, float64)) {
	if checks == nil {
		return
	}
	counts := make([]int, len(checks))
	for _, value := range values {
		counts[sort.Search(len(checks)-1, func(k int) bool { return float64(value) < checks[k].Below })]++
	}
	for k, count := range counts {
		record(&checks[k], float64(count)/float64(max(len(values), 1)))
	}
}

func ranges(ends []float64, items int) (checks []Check) {
	for k, below := range ends[1:] {
		checks = append(checks, Check{From: ends[k], Below: below, grain: 1 / float64(items)})
	}
	return checks
}

// observedLengths pools several draws if locations are latent.
func observedLengths(fit *fitted.Fit) (lengths []float64) {
	draws := 0
	if fit.Latent() {
		draws = 8
	} else if fit.Spatial() {
		draws = 1
	}
	for k := range draws {
		locations := fit.Locations(fit.Pick(k, draws))
		lengths = appendLengths(lengths, fit.Graph.Edges, fit.Graph.Geometry, func(node int32) space.Point { return locations[node] })
	}
	return lengths
}

func appendLengths(lengths []float64, edges [][2]int32, geometry space.Geometry, locate func(int32) space.Point) []float64 {
	lengths = slices.Grow(lengths, len(edges))
	for _, edge := range edges {
		if edge[0] != edge[1] {
			lengths = append(lengths, geometry.Distance(locate(edge[0]), locate(edge[1])))
		}
	}
	return lengths
}

// lengthEnds returns 0 and then round numbers, from about the shortest hundredth of the edges to past the longest.
// It returns nil if no edge has any length.
func lengthEnds(lengths []float64) []float64 {
	sorted := slices.DeleteFunc(slices.Clone(lengths), func(length float64) bool { return length == 0 })
	if len(sorted) == 0 {
		return nil
	}
	slices.Sort(sorted)
	longest := sorted[len(sorted)-1]
	shortest, ends := max(sorted[len(sorted)/100], longest/1e5), []float64{0}
	for power := int(math.Floor(math.Log10(shortest))); ; power++ {
		for _, digit := range []float64{1, 2, 5} {
			if end := digit * math.Pow10(power); end > shortest/2 {
				if ends = append(ends, end); end > longest {
					return ends
				}
			}
		}
	}
}

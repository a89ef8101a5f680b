package fitted

import (
	"errors"
	"slices"

	"github.com/graphex/graphex/shared/sampler"
)

// ErrTooLarge says that a draw's graph would dwarf the observed one, as happens when the data say little.
var ErrTooLarge = errors.New("the graph would be far larger than the observed one")

func (r *Replicator) edgeLimit() int { return 100_000 + 30*len(r.Graph.Edges) }

// sample leaves out the edges that the data could not have had, and the nodes that have no other.
func (r *Replicator) sample(design *sampler.Design, seed uint64, borrowed bool) (*sampler.Graph, error) {
	population := design.Populate(seed, 1)
	var edges []sampler.Edge
	for _, found := range population.Edges(0, population.Cells()) {
		if edges = append(edges, found...); len(edges) > r.edgeLimit() {
			return nil, ErrTooLarge
		}
	}
	whole := population.Graph(edges)
	nodes := whole.Nodes
	graph := &sampler.Graph{Nodes: make([]sampler.Node, 0, len(nodes)), Edges: make([][2]int32, 0, len(edges))}
	numbers := slices.Repeat([]int32{-1}, len(nodes))
	number := func(id int32) int32 {
		if numbers[id] < 0 {
			numbers[id], graph.Nodes = int32(len(graph.Nodes)), append(graph.Nodes, nodes[id])
		}
		return numbers[id]
	}
	for _, edge := range whole.Edges {
		a, b := edge[0], edge[1]
		if a == b && r.Graph.SelfLoops || a != b && (!borrowed || nodes[a].Row != nodes[b].Row) {
			i, j := number(a), number(b)
			graph.Edges = append(graph.Edges, [2]int32{min(i, j), max(i, j)})
		}
	}
	return graph, nil
}

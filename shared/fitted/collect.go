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
	edges, ok := collect(population, len(r.Graph.Edges), r.edgeLimit())
	if !ok {
		return nil, ErrTooLarge
	}
	roster := population.NewRoster()
	roster.Add(edges)
	roster.Tidy()
	ids := roster.Number()
	nodes := make([]sampler.Node, 0, ids.Len())
	for key := range ids.Keys(0, ids.Len()) {
		nodes = append(nodes, population.Node(key))
	}
	graph := &sampler.Graph{Nodes: make([]sampler.Node, 0, len(nodes)), Edges: make([][2]int32, 0, len(edges))}
	numbers := slices.Repeat([]int32{-1}, len(nodes))
	number := func(id int) int32 {
		if numbers[id] < 0 {
			numbers[id], graph.Nodes = int32(len(graph.Nodes)), append(graph.Nodes, nodes[id])
		}
		return numbers[id]
	}
	for _, edge := range edges {
		a, b := ids.ID(edge.Source), ids.ID(edge.Target)
		if a == b && r.Graph.SelfLoops || a != b && (!borrowed || nodes[a].Row != nodes[b].Row) {
			i, j := number(a), number(b)
			graph.Edges = append(graph.Edges, [2]int32{min(i, j), max(i, j)})
		}
	}
	return graph, nil
}

// collect gives up past a limit. One hub can have any number of edges, so it must leave in the middle of a cell.
func collect(population *sampler.Population, likely, limit int) (edges []sampler.Edge, ok bool) {
	edges = make([]sampler.Edge, 0, likely+likely/4)
	defer func() {
		if len(edges) > limit {
			_ = recover()
		}
	}()
	_ = population.Edges(0, population.Cells(), func(found []sampler.Edge) {
		if edges = append(edges, found...); len(edges) > limit {
			panic(ErrTooLarge)
		}
	}, func(int) error { return nil })
	return edges, true
}

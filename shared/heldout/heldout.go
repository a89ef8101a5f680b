// Package heldout scores fits on pairs of nodes that they never saw.
//
// Hiding random pairs would leave a graph that the model does not describe, since a fit reads every absent edge
// as evidence. So nodes are split instead. The edges within a random half are exactly the model at half its size,
// and are fitted as usual. The edges across the split then give the other half their weights, and the pairs
// within that half are predicted.
package heldout

import (
	"cmp"
	"slices"

	"github.com/graphex/graphex/shared/graphstats"
	"github.com/graphex/graphex/shared/posterior"
	"github.com/graphex/graphex/shared/rng"
)

// maxTested bounds the nodes whose pairs are scored, at a cost that is quadratic in them.
const maxTested = 4000

// Fold is one half of a graph to be fitted, and the nodes of the other to be tested.
type Fold struct {
	graph      posterior.Graph
	neighbours graphstats.Adjacency
	// Training holds the edges within the half.
	Training [][2]int32
	// Trained marks the nodes that have such an edge.
	Trained []bool
	tested  []int32
}

// Split returns the two folds of a graph with locations and no self-loops.
func Split(graph posterior.Graph, random rng.Stream) (folds [2]*Fold) {
	halves := make([]int, graph.Nodes)
	for node := range halves {
		halves[node] = int(random.Below(2))
	}
	neighbours := graphstats.Graph{Nodes: graph.Nodes, Edges: graph.Edges}.Adjacency()
	for half := range folds {
		f := &Fold{graph: graph, neighbours: neighbours, Trained: make([]bool, graph.Nodes)}
		for _, edge := range graph.Edges {
			if halves[edge[0]] == half && halves[edge[1]] == half {
				f.Training, f.Trained[edge[0]], f.Trained[edge[1]] = append(f.Training, edge), true, true
			}
		}
		f.chooseTested(func(node int32) bool { return halves[node] != half }, &random)
		folds[half] = f
	}
	return folds
}

// chooseTested takes the nodes with the most edges to trained ones. It looks at no held-out pair, and breaks
// ties at random, because the order of a file can betray them.
func (f *Fold) chooseTested(isHeldOut func(node int32) bool, random *rng.Stream) {
	known := make([]float64, f.graph.Nodes)
	for node := range int32(f.graph.Nodes) {
		for _, neighbour := range f.neighbours.Of(node) {
			if f.Trained[neighbour] {
				known[node]++
			}
		}
		if isHeldOut(node) && known[node] > 0 {
			f.tested, known[node] = append(f.tested, node), known[node]+random.Float64()
		}
	}
	slices.SortStableFunc(f.tested, func(a, b int32) int { return cmp.Compare(known[b], known[a]) })
	f.tested = f.tested[:min(len(f.tested), maxTested)]
}

// TestedEdges counts the edges among the pairs that will be scored.
func (f *Fold) TestedEdges() int {
	isTested, edges := make([]bool, f.graph.Nodes), 0
	for _, node := range f.tested {
		isTested[node] = true
		for _, neighbour := range f.neighbours.Of(node) {
			if isTested[neighbour] {
				edges++
			}
		}
	}
	return edges
}

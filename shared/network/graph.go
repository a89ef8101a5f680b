// Package network reads observed graphs: edge lists, tables of nodes, and the join of the two.
package network

import "slices"

// Edge joins two nodes, the lower index first.
type Edge [2]int32

// Graph is a simple undirected graph with its self-loops kept apart. Every node has an edge or a loop.
type Graph struct {
	// IDs are the nodes' names, valid UTF-8, in order of first appearance.
	IDs []string
	// Edges are sorted and distinct.
	Edges []Edge
	// Loops are the nodes that link to themselves, sorted.
	Loops []int32
	// Counts say what became of the file's rows.
	Counts Counts
}

// DropLoops removes the self-loops, and then the nodes left without an edge. Call it before [Graph.Locate].
func (g *Graph) DropLoops() {
	g.Counts.DroppedLoops += len(g.Loops)
	g.Loops = nil
	g.restrict(func(int32) bool { return true })
}

// restrict keeps the edges between wanted nodes, and the nodes that still have one. It returns their old indices.
func (g *Graph) restrict(wanted func(node int32) bool) []int32 {
	before := len(g.Edges) + len(g.Loops)
	g.Edges = slices.DeleteFunc(g.Edges, func(edge Edge) bool { return !wanted(edge[0]) || !wanted(edge[1]) })
	g.Loops = slices.DeleteFunc(g.Loops, func(node int32) bool { return !wanted(node) })
	g.Counts.DroppedEdges += before - len(g.Edges) - len(g.Loops)

	linked := make([]bool, len(g.IDs))
	for _, edge := range g.Edges {
		linked[edge[0]], linked[edge[1]] = true, true
	}
	for _, node := range g.Loops {
		linked[node] = true
	}
	var kept []int32
	for node := range int32(len(g.IDs)) {
		if linked[node] {
			kept = append(kept, node)
		} else if wanted(node) {
			g.Counts.Isolated++
		}
	}
	g.renumber(kept)
	return kept
}

func (g *Graph) renumber(kept []int32) {
	index := make([]int32, len(g.IDs))
	for i, old := range kept {
		index[old], g.IDs[i] = int32(i), g.IDs[old]
	}
	g.IDs = g.IDs[:len(kept)]
	for i, edge := range g.Edges {
		g.Edges[i] = Edge{index[edge[0]], index[edge[1]]}
	}
	for i, node := range g.Loops {
		g.Loops[i] = index[node]
	}
}

// merge sorts pairs and removes repeats, by a counting sort on the lower end. It reuses their memory.
func merge(pairs []Edge, nodes int) (edges []Edge, loops []int32) {
	end := make([]int, nodes+1)
	for _, pair := range pairs {
		end[pair[0]+1]++
	}
	for node := range nodes {
		end[node+1] += end[node]
	}
	partners := make([]int32, len(pairs))
	for _, pair := range pairs {
		partners[end[pair[0]]] = pair[1]
		end[pair[0]]++
	}
	edges, start := pairs[:0], 0
	for node := range int32(nodes) {
		row := partners[start:end[node]]
		start = end[node]
		slices.Sort(row)
		for _, partner := range slices.Compact(row) {
			if partner == node {
				loops = append(loops, node)
			} else {
				edges = append(edges, Edge{node, partner})
			}
		}
	}
	return edges, loops
}

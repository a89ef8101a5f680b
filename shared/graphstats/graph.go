// Package graphstats measures simple undirected graphs.
package graphstats

// Graph has nodes numbered from 0. No edge is listed twice, and a self-loop has the same node at both ends.
type Graph struct {
	Nodes int
	Edges [][2]int32
}

// Degrees counts each node's neighbours. A self-loop adds one.
func (g Graph) Degrees() []int32 {
	degrees := g.loopFreeDegrees()
	for _, edge := range g.Edges {
		if edge[0] == edge[1] {
			degrees[edge[0]]++
		}
	}
	return degrees
}

func (g Graph) loopFreeDegrees() []int32 {
	degrees := make([]int32, g.Nodes)
	for _, edge := range g.Edges {
		if edge[0] != edge[1] {
			degrees[edge[0]]++
			degrees[edge[1]]++
		}
	}
	return degrees
}

// Adjacency lists each node's neighbours, in the order of the edges.
type Adjacency struct {
	first   []int
	targets []int32
}

// Of returns a node's neighbours.
func (a Adjacency) Of(node int32) []int32 { return a.targets[a.first[node]:a.first[node+1]] }

// Adjacency leaves out self-loops.
func (g Graph) Adjacency() Adjacency {
	a := reserve(g.loopFreeDegrees())
	for _, edge := range g.Edges {
		if edge[0] != edge[1] {
			a.add(edge[0], edge[1])
			a.add(edge[1], edge[0])
		}
	}
	return a
}

// reserve makes room for lists of the given lengths. They can be read once add has filled them all.
func reserve(lengths []int32) Adjacency {
	first := make([]int, len(lengths)+2)
	for node, length := range lengths {
		first[node+2] = first[node+1] + int(length)
	}
	return Adjacency{first, make([]int32, first[len(lengths)+1])}
}

func (a Adjacency) add(node, neighbour int32) {
	a.targets[a.first[node+1]] = neighbour
	a.first[node+1]++
}

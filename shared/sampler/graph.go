package sampler

// Graph is a sampled graph in memory. Every node has an edge.
type Graph struct {
	Nodes []Node
	// Edges holds indexes into Nodes, the lower first. A self-loop has the same one twice.
	Edges [][2]int32
}

// Sample draws a whole graph on the calling goroutine. To stream a large one, see [Design.Populate].
func (d *Design) Sample(seed uint64) *Graph {
	population := d.Populate(seed, 1)
	var edges []Edge
	for _, found := range population.Edges(0, d.Cells()) {
		edges = append(edges, found...)
	}
	return population.Graph(edges)
}

// Graph gathers some of a population's edges with the nodes that they touch.
func (p *Population) Graph(edges []Edge) *Graph {
	roster := p.NewRoster()
	roster.Add(edges)
	roster.Tidy()
	ids := roster.Number()
	graph := &Graph{Nodes: make([]Node, 0, ids.Len()), Edges: make([][2]int32, len(edges))}
	for key := range ids.Keys(0, ids.Len()) {
		graph.Nodes = append(graph.Nodes, p.Node(key))
	}
	for i, edge := range edges {
		a, b := int32(ids.ID(edge.Source)), int32(ids.ID(edge.Target))
		graph.Edges[i] = [2]int32{min(a, b), max(a, b)}
	}
	return graph
}

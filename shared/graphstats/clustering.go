package graphstats

// Clustering counts what self-loops play no part in.
type Clustering struct {
	Triangles int64
	// Wedges are the paths of two edges, closed or not.
	Wedges int64
}

// Global is the share of wedges that are closed, or 0 if there are none.
func (c Clustering) Global() float64 {
	return 3 * float64(c.Triangles) / float64(max(c.Wedges, 1))
}

// Clustering points each edge at its end of higher degree, so that hubs have short lists and each triangle is
// found once (Chiba and Nishizeki, 1985). It takes O(m^1.5) time for m edges, and far less if the graph is sparse.
func (g Graph) Clustering() (c Clustering) {
	degrees := g.loopFreeDegrees()
	for _, degree := range degrees {
		c.Wedges += int64(degree) * int64(degree-1) / 2
	}
	heavier, marked := g.orient(rankByDegree(degrees)), make([]uint8, g.Nodes)
	for node := range int32(g.Nodes) {
		neighbours := heavier.Of(node)
		if len(neighbours) < 2 {
			continue
		}
		for _, neighbour := range neighbours {
			marked[neighbour] = 1
		}
		for _, neighbour := range neighbours {
			c.Triangles += countMarked(heavier.Of(neighbour), marked)
		}
		for _, neighbour := range neighbours {
			marked[neighbour] = 0
		}
	}
	return c
}

func countMarked(nodes []int32, marked []uint8) (count int64) {
	for _, node := range nodes {
		count += int64(marked[node])
	}
	return count
}

// rankByDegree numbers the nodes by rising degree, which also puts the most visited lists together in memory.
func rankByDegree(degrees []int32) []int32 {
	next := make([]int32, len(degrees)+1)
	for _, degree := range degrees {
		next[degree+1]++
	}
	for degree := range degrees {
		next[degree+1] += next[degree]
	}
	ranks := make([]int32, len(degrees))
	for node, degree := range degrees {
		ranks[node] = next[degree]
		next[degree]++
	}
	return ranks
}

// orient lists for each rank its neighbours of higher rank.
func (g Graph) orient(ranks []int32) Adjacency {
	lengths := make([]int32, g.Nodes)
	for _, edge := range g.Edges {
		if a, b := ranks[edge[0]], ranks[edge[1]]; a != b {
			lengths[min(a, b)]++
		}
	}
	heavier := reserve(lengths)
	for _, edge := range g.Edges {
		if a, b := ranks[edge[0]], ranks[edge[1]]; a != b {
			heavier.add(min(a, b), max(a, b))
		}
	}
	return heavier
}

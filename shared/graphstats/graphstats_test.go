package graphstats_test

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/graphex/graphex/shared/graphstats"
	"github.com/graphex/graphex/shared/network"
	"github.com/graphex/graphex/shared/rng"
)

func TestCountsMatchAnAdjacencyMatrix(t *testing.T) {
	for nodes := range 30 {
		random, graph, linked := rng.New(uint64(nodes)), graphstats.Graph{Nodes: nodes}, map[[2]int]bool{}
		density, degrees := random.Float64(), make([]int32, nodes)
		for i := range nodes {
			for j := range i + 1 {
				if random.Float64() < density {
					graph.Edges = append(graph.Edges, [2]int32{int32(i), int32(j)})
					linked[[2]int{i, j}], linked[[2]int{j, i}] = true, true
				}
			}
		}
		for pair := range linked {
			degrees[pair[0]]++
		}
		if got := graph.Degrees(); !slices.Equal(got, degrees) {
			t.Errorf("degrees %v, want %v", got, degrees)
		}
		if got, want := graph.Clustering(), naiveClustering(linked); got != want {
			t.Errorf("%d nodes: got %v, want %v", nodes, got, want)
		}
	}
}

func naiveClustering(linked map[[2]int]bool) (c graphstats.Clustering) {
	for edge := range linked {
		for other := range edge[1] {
			if centre := edge[0]; centre != edge[1] && centre != other && linked[[2]int{centre, other}] {
				c.Wedges++
				if centre < other && linked[[2]int{other, edge[1]}] {
					c.Triangles++
				}
			}
		}
	}
	return c
}

func TestPublicNetworksMatchNetworkX(t *testing.T) {
	for name, want := range map[string]struct {
		maxDegree  int32
		triangles  int64
		clustering float64
	}{
		"usairport-2010/airports10.txt":          {314, 245172, 0.384143},
		"kapferer/kapfts1_edges.csv":             {24, 201, 0.385057},
		"brightkite/loc-brightkite_edges.txt.gz": {1134, 494728, 0.110567},
		"formats/as20graph.txt":                  {1458, 6584, 0.009591},
		"formats/us_companies_ownership.csv":     {545, 77, 0.000691},
	} {
		file, err := os.Open("../../../shared/data/" + name)
		if err != nil {
			t.Skip(err)
		}
		read, err := network.ReadEdges(name, file, network.EdgeOptions{})
		if _ = file.Close(); err != nil {
			t.Fatal(err)
		}
		graph := graphstats.Graph{Nodes: len(read.IDs)}
		for _, edge := range read.Edges {
			graph.Edges = append(graph.Edges, edge)
		}
		got, top := graph.Clustering(), slices.Max(graph.Degrees())
		if got.Triangles != want.triangles || math.Abs(got.Global()-want.clustering) > 5e-7 || top != want.maxDegree {
			t.Errorf("%s: got %d, %v and %g, want %v", name, top, got, got.Global(), want)
		}
	}
}

package network_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphex/graphex/shared/network"
)

// openData opens a public data set, kept beside the repository because it may not be redistributed.
func openData(t *testing.T, name string) io.Reader {
	t.Helper()
	file, err := os.Open(filepath.Join("../../../shared/data", name))
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file
}

func TestPublicNetworksMatchNetworkX(t *testing.T) {
	for _, c := range []struct {
		file    string
		columns []string
		want    [4]int // Rows, nodes, edges, loops.
	}{
		{"usairport-2010/airports10.txt", nil, [4]int{28236, 1574, 17215, 0}},
		{"openflights/routes.dat.gz", []string{"3", "5"}, [4]int{67663, 3425, 19256, 1}},
		{"kapferer/kapfts1_edges.csv", nil, [4]int{158, 39, 158, 0}},
		{"brightkite/loc-brightkite_edges.txt.gz", nil, [4]int{214078, 58228, 214078, 0}},
		{"formats/as20graph.txt", nil, [4]int{26467, 6474, 12572, 1323}},
		{"formats/out.moreno_innovation_innovation", nil, [4]int{1098, 241, 923, 0}},
		{"formats/asoiaf-book1-edges.csv", nil, [4]int{684, 187, 684, 0}},
		{"formats/us_companies_ownership.csv", nil, [4]int{6721, 7172, 6662, 2}},
	} {
		t.Run(c.file, func(t *testing.T) {
			graph, err := network.ReadEdges(c.file, openData(t, c.file), network.EdgeOptions{Columns: c.columns})
			if err != nil {
				t.Fatal(err)
			}
			if got := [4]int{graph.Counts.Rows, len(graph.IDs), len(graph.Edges), len(graph.Loops)}; got != c.want {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestPublicFilesOfOtherFormatsAreNamed(t *testing.T) {
	for file, format := range map[string]string{
		"formats/out.moreno_crime_crime":  "bipartite KONECT",
		"formats/dolphins.mtx":            "Matrix Market",
		"formats/airlines.graphml":        "GraphML",
		"formats/Geant2012.graphml":       "GraphML",
		"formats/Cogentco.gml":            "GML",
		"formats/netscience.gml":          "GML",
		"formats/USAir97.net":             "Pajek",
		"kapferer/KAPTAIL.DAT":            "UCINET",
		"sydney-roads/Sydney_net.tntp.gz": "TNTP",
	} {
		_, err := network.ReadEdges("edges", openData(t, file), network.EdgeOptions{})
		if err == nil || !strings.Contains(err.Error(), format) {
			t.Errorf("%s: got %v, want a refusal of %s", file, err, format)
		}
	}
}

func TestContiguousUnitedStates(t *testing.T) {
	graph, err := network.ReadEdges("edges", openData(t, "usairport-2010/airports10.txt"), network.EdgeOptions{})
	if err != nil {
		t.Fatal(err)
	}
	located, err := graph.Locate("airports", openData(t, "usairport-2010/nodes_joined.csv"),
		network.LocateOptions{Where: []string{"country=US", "state!=AK,HI,PR,VI,TT"}})
	if err != nil {
		t.Fatal(err)
	}
	if len(located.Points) != 713 || len(graph.Edges) != 11248 || graph.Counts.Isolated != 732-713 {
		t.Error(graph.Summary())
	}
}

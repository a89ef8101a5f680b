package network_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/network"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/table"
)

func mustRead(t *testing.T, text string, options network.EdgeOptions) *network.Graph {
	t.Helper()
	graph, err := network.ReadEdges("edges", strings.NewReader(text), options)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return graph
}

func spell(graph *network.Graph) string {
	var edges []string
	for _, edge := range graph.Edges {
		edges = append(edges, graph.IDs[edge[0]]+"-"+graph.IDs[edge[1]])
	}
	return strings.Join(edges, " ")
}

func wantFault(t *testing.T, err error, want string) {
	t.Helper()
	if !fault.IsBadInput(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestHeadersAreToldFromEdges(t *testing.T) {
	for text, want := range map[string]string{
		"1 2\n2 3\n":                             "1-2 2-3",
		"a,b\nb,c\n":                             "a-b b-c",
		"a,b\nc,d\n":                             "a-b c-d",
		"1,2\n2,3\np,q\n3,4\n":                   "1-2 2-3 3-4 p-q",
		"a,b\nb,c\n1,2\n":                        "a-b b-c 1-2",
		"a,b\na,c\nstart,end\n":                  "a-b a-c start-end",
		"a,b\n":                                  "a-b",
		"7,007\n7,99999999999999999999\n":        "7-007 7-99999999999999999999",
		"p,q\n1,2\n2,3\n":                        "1-2 2-3",
		"hub,1\nhub,2\n3,4\n":                    "hub-1 hub-2 3-4",
		"hub,1\n2,3\n":                           "hub-1 2-3",
		"who,whom,calls\na,b,3\nb,c,1\n":         "a-b b-c",
		"a,b,NA\nb,c,1\n":                        "a-b b-c",
		"Id,Target,Source\n0,b,a\n1,c,b\n":       "a-b b-c",
		"node1,node2\na,b\n":                     "a-b",
		"node1,node2\nnode3,node4\n":             "node1-node2 node3-node4",
		",p,q\n0,5,6\n1,6,7\n":                   "5-6 6-7",
		"Calls in 2010\n1 2\n2 3\n":              "1-2 2-3",
		"Calls 2010\n1 2 5\n2 3 5\n":             "1-2 2-3",
		"Calls from A to B\nfrom to\na b\nb c\n": "a-b b-c",
		"1 2\n2 3 0.5\n3 4 0.5\n":                "1-2 2-3 3-4",
		"1 2 0,5\n2 3 0,7\n":                     "1-2 2-3",
		"a b {'p': 1, 'q': 2}\nb c {}\n":         "a-b b-c",
		"New York,Los Angeles\nNew York,Reno\n":  "New York-Los Angeles New York-Reno",
		"Li, A;Wu, B\nLi, A;Ng, C\n":             "Li, A-Wu, B Li, A-Ng, C",
	} {
		if got := spell(mustRead(t, text, network.EdgeOptions{})); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestOptionsSettleAnAmbiguousFile(t *testing.T) {
	const text = "person,friend,place\na,b,x\nb,c,x\n"
	_, err := network.ReadEdges("edges", strings.NewReader(text), network.EdgeOptions{})
	wantFault(t, err, "pass --header")
	for want, options := range map[string]network.EdgeOptions{
		"a-b b-c":               {Header: table.WithHeader},
		"person-friend a-b b-c": {Header: table.WithoutHeader},
		"a-x x-b":               {Columns: []string{"Person", "place"}},
		"b-x x-c":               {Columns: []string{"2", "3"}, Header: table.WithHeader},
	} {
		if got := spell(mustRead(t, text, options)); got != want {
			t.Errorf("%+v: got %q, want %q", options, got, want)
		}
	}
}

func TestBadEdgeListsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"source,target\n":                         "no edges",
		"1,2\n2,NA\n3,NA\n":                       `line 2: "NA" marks a missing id`,
		"a\nb\n":                                  "one column",
		"1,2\n3,\n4,5\n":                          "line 2: column 2 is empty",
		"a b\nNew York c\nb c\n":                  "line 2: the row has 3 field",
		"\"from\" \"to\"\n\"1\" \"a\" \"b\"\n":    "name every column",
		"id,p,q\n1,2,3\n":                         "--columns",
		"%%MatrixMarket matrix\n3 3 1\n1 2\n":     "Matrix Market",
		"% bip unweighted\n1 1\n":                 "bipartite",
		"<?xml version=\"1.0\"?>\n<graphml/>\n":   "GraphML",
		"*Vertices 2\n1 \"a\"\n2 \"b\"\n*Edges\n": "Pajek",
	} {
		_, err := network.ReadEdges("edges", strings.NewReader(text), network.EdgeOptions{})
		wantFault(t, err, want)
	}
}

func TestRepeatsAndLoopsAreCounted(t *testing.T) {
	graph := mustRead(t, "z z\na b\nb a\nb b\nb b\nb c\n", network.EdgeOptions{})
	if !slices.Equal(graph.Loops, []int32{0, 2}) {
		t.Errorf("loops are %v", graph.Loops)
	}
	graph.DropLoops()
	const want = "3 nodes and 2 edges from 6 rows; merged 2 repeated or reversed rows; dropped 2 self-loops, 1 node left without an edge"
	if spell(graph) != "a-b b-c" || graph.Summary() != want {
		t.Errorf("got %s: %s", spell(graph), graph.Summary())
	}
}

func BenchmarkReadTenMillionEdges(b *testing.B) {
	for name, row := range map[string]string{"integers": "%d,%d\n", "names": "n%d,n%d\n"} {
		b.Run(name, func(b *testing.B) {
			var text []byte
			random := rng.New(1)
			for range 10_000_000 {
				text = fmt.Appendf(text, row, random.Below(1e6), random.Below(1e6))
			}
			for b.Loop() {
				if _, err := network.ReadEdges("edges", bytes.NewReader(text), network.EdgeOptions{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

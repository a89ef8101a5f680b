package network_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/graphex/graphex/shared/network"
	"github.com/graphex/graphex/shared/space"
)

const path = "a,b\nb,c\nc,d\nd,e\n"

func TestLocateKeepsPointsWithTheirNodes(t *testing.T) {
	const places = "row,id,x,zone\n1,e,5,N\n2,d,5,N\n3,c,3,S\n4,b,2,E\n5,a,1,N\n6,a,1,N\n7,unused,oops,N\n"
	for _, c := range []struct {
		where []string
		edges string
		x     []float64
	}{
		{nil, "a-b b-c c-d d-e", []float64{1, 2, 3, 5, 5}},
		{[]string{"zone=n"}, "d-e", []float64{5, 5}},
		{[]string{"zone!=S"}, "a-b d-e", []float64{1, 2, 5, 5}},
		{[]string{"Zone = S, E"}, "b-c", []float64{2, 3}},
		{[]string{"x>=2", "x<5"}, "b-c", []float64{2, 3}},
	} {
		graph := mustRead(t, path, network.EdgeOptions{})
		located, err := graph.Locate("places", strings.NewReader(places), network.LocateOptions{Where: c.where})
		if err != nil {
			t.Fatal(err)
		}
		onLine := func(point space.Point, x float64) bool { return point == space.Point{x} }
		if spell(graph) != c.edges || !slices.EqualFunc(located.Points, c.x, onLine) {
			t.Errorf("%v: got %s at %v", c.where, spell(graph), located.Points)
		}
	}
}

func TestUnlocatedNodesAreDroppedOnRequest(t *testing.T) {
	graph := mustRead(t, path, network.EdgeOptions{})
	located, err := graph.Locate("places", strings.NewReader("code,Lng,Lat\na,0,0\nb,NA,NA\nc,20,10\nd,0,0\n"), network.LocateOptions{DropUnlocated: true})
	if err != nil {
		t.Fatal(err)
	}
	want := network.Counts{Rows: 4, Unlocated: 2, DroppedEdges: 3, Isolated: 1}
	if graph.Counts != want || located.Geometry != space.Earth || located.Points[0] != space.FromDegrees(10, 20) {
		t.Errorf("got %+v at %+v", graph.Counts, located)
	}
}

func TestBadLocationsAreRefused(t *testing.T) {
	for _, c := range []struct {
		text  string
		where []string
		want  string
	}{
		{"id,x\na,1\nb,2\nc,3\n", nil, `2 nodes: "d", "e"; add the missing rows, or pass --drop-unlocated`},
		{"id,x\na,1\na,2\n", nil, `line 3: node "a" has another location on line 2`},
		{"id,x\n1,1\n", nil, "--id-column"},
		{"x,y\n1,1\n", nil, "no id column"},
		{"id,x,z\na,1,1\n", nil, "names x (then y, z)"},
		{"id,lat,lon\na,151,-33\n", nil, "swapped"},
		{"id,x\na,inf\n", nil, "finite"},
		{"id,x\na,1\n", []string{"zone=N"}, `no column "zone"`},
		{"id,x\na,1\n", []string{"x"}, "not a condition"},
		{"id,x\na,1\nb,1\nc,1\nd,1\ne,1\n", []string{"x>1"}, "no edge joins"},
	} {
		_, err := mustRead(t, path, network.EdgeOptions{}).Locate("places", strings.NewReader(c.text), network.LocateOptions{Where: c.where})
		wantFault(t, err, c.want)
	}
}

func TestReadWeighted(t *testing.T) {
	nodes, err := network.ReadWeighted("nodes", strings.NewReader("id,weight,time,x,y\n0,1e-05,3,1,2\n1,0,4,-3,4\n"))
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(nodes.IDs, []string{"0", "1"}) || !slices.Equal(nodes.Weights, []float64{1e-5, 0}) ||
		nodes.Geometry.Dim != 2 || !slices.Equal(nodes.Points, []space.Point{{1, 2}, {-3, 4}}) {
		t.Errorf("got %+v", nodes)
	}
	for text, want := range map[string]string{
		"x\n1\n":                                 `no column "weight"`,
		"x,weight\n1,-1\n":                       "line 2: the weight is -1",
		"id,x,weight\na,1,1\nb,2,2\nTotal,3,3\n": "row of totals",
		"x,weight\n1,0\n":                        "no row with a positive weight",
		"x,weight\nNA,1\n":                       "finite",
		"id,x,weight\na,1,1\na,2,1\n":            "used before",
	} {
		_, err := network.ReadWeighted("nodes", strings.NewReader(text))
		wantFault(t, err, want)
	}
}

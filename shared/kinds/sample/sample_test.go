package sample

import (
	"bytes"
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job/jobtest"
)

// sampled is a finished job, with its files parsed.
type sampled struct {
	*pb.SampleResult
	edges, nodes [][]string
}

// runSample takes a SampleSpec as text, and the content of the one file that it may name.
func runSample(t *testing.T, threads int, text, file string) (sampled, error) {
	t.Helper()
	spec, runner := new(pb.SampleSpec), &jobtest.Runner{Threads: threads}
	if err := prototext.Unmarshal([]byte(text), spec); err != nil {
		t.Fatal(err)
	}
	for _, input := range []*pb.Input{spec.GetSites(), spec.GetGivenNodes()} {
		if input != nil {
			proto.Merge(input, runner.Input("places.csv", []byte(file)))
		}
	}
	result, err := runner.Run(t.Context(), Kind{}, &pb.JobSpec{Seed: new(uint64(7)), Kind: &pb.JobSpec_Sample{Sample: spec}})
	found := sampled{SampleResult: result.GetSample()}
	if len(result.GetFiles()) > 0 {
		found.edges, found.nodes = parse(t, runner.File(t, result, edgesFile)), parse(t, runner.File(t, result, nodesFile))
	}
	return found, err
}

func mustSample(t *testing.T, threads int, text, file string) sampled {
	t.Helper()
	found, err := runSample(t, threads, text, file)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func parse(t *testing.T, text []byte) [][]string {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func sameRows(a, b [][]string) bool { return slices.EqualFunc(a, b, slices.Equal) }

// This graph is cut into several parts, and has stored and virtual nodes.
const severalParts = "model {size: 1000 sigma: 0.7 gamma: 2 extent: 3 dim: 2}"

func TestFilesHoldTheCountedGraph(t *testing.T) {
	graph := mustSample(t, 1, severalParts, "")
	if got := strings.Join(slices.Concat(graph.edges[0], graph.nodes[0]), ","); got != "source,target,id,weight,time,x,y" {
		t.Errorf("the columns are %s", got)
	}
	seen, degrees, loops := map[[2]int]bool{}, make([]int, graph.GetNodes()), int64(0)
	for _, row := range graph.edges[1:] {
		source, _ := strconv.Atoi(row[0])
		target, _ := strconv.Atoi(row[1])
		if source > target || seen[[2]int{source, target}] {
			t.Fatalf("edge %v is reversed or repeated", row)
		}
		seen[[2]int{source, target}] = true
		degrees[source]++
		degrees[target]++
		if source == target {
			loops++
		}
	}
	if int64(len(seen)) != graph.GetEdges() || loops != graph.GetSelfLoops() || len(graph.nodes) != 1+len(degrees) {
		t.Errorf("the files have %d edges, %d loops and %d nodes, unlike %v", len(seen), loops, len(graph.nodes)-1, graph.SampleResult)
	}
	if graph.GetEdges() < edgesInOnePart || math.Abs(float64(graph.GetEdges())/graph.GetExpected().GetEdges()-1) > 0.15 {
		t.Errorf("got %v", graph.SampleResult)
	}
	for id, row := range graph.nodes[1:] {
		// Hubs are where the weights say, so the two files number the nodes alike.
		weight, _ := strconv.ParseFloat(row[1], 64)
		if row[0] != strconv.Itoa(id) || degrees[id] == 0 || (weight > 1 && degrees[id] < 50) {
			t.Fatalf("row %d is %v, and has degree %d", id, row, degrees[id])
		}
	}
}

func TestThreadsFormatAndMultiplicitiesLeaveTheGraphAsItIs(t *testing.T) {
	graph, threaded := mustSample(t, 1, severalParts, ""), mustSample(t, 3, severalParts, "")
	if !sameRows(graph.edges, threaded.edges) || !sameRows(graph.nodes, threaded.nodes) {
		t.Error("three threads wrote other files")
	}
	if counted := mustSample(t, 2, severalParts+" format: FORMAT_NONE", ""); !proto.Equal(counted.SampleResult, graph.SampleResult) {
		t.Errorf("counted %v, and wrote %v", counted.SampleResult, graph.SampleResult)
	}
	multigraph := mustSample(t, 2, severalParts+" multiplicities: true", "")
	if !slices.EqualFunc(graph.edges, multigraph.edges, func(a, b []string) bool { return slices.Equal(a, b[:2]) && b[2] != "0" }) {
		t.Error("multiplicities changed the edges")
	}
}

func TestGivenNodesKeepTheirNamesAndPlaces(t *testing.T) {
	const file = "ID;Weight;Latitude;Longitude\n=1+1;50;51,5;-0,12\nParis, TX;60;33,66;-95,55\nnever;0;0;0\n"
	graph := mustSample(t, 1, "model {gamma: 1 scale: 9000} given_nodes {}", file)
	want := [][]string{{"id", "weight", "latitude", "longitude"}, {"'=1+1", "50", "51.5", "-0.12"}, {"Paris, TX", "60", "33.66", "-95.55"}}
	if !sameRows(graph.nodes, want) || graph.GetEdges() != 3 || !slices.Equal(graph.edges[1], []string{"'=1+1", "Paris, TX"}) {
		t.Errorf("got %v and %v", graph.nodes, graph.edges)
	}
}

func TestNodesNameTheirSites(t *testing.T) {
	graph := mustSample(t, 1, "target {nodes: 2000} sites {}", "id,x,weight\nwest,-1,1\neast,2.5,3\n")
	if math.Abs(float64(graph.GetNodes())/2000-1) > 0.2 {
		t.Errorf("got %d nodes", graph.GetNodes())
	}
	for _, row := range graph.nodes {
		if place := row[3] + " " + row[4]; place != "x site" && place != "-1 west" && place != "2.5 east" {
			t.Fatalf("got the row %v", row)
		}
	}
}

func TestAHugeMultiplicityDoesNotOverflow(t *testing.T) {
	graph := mustSample(t, 1, "given_nodes {} multiplicities: true", "x,weight\n0,1e12\n")
	if count, _ := strconv.ParseFloat(graph.edges[1][2], 64); math.Abs(count/1e24-1) > 1e-9 {
		t.Errorf("got %v", graph.edges)
	}
}

func TestAnEmptyGraphHasHeaders(t *testing.T) {
	if graph := mustSample(t, 1, "model {size: 1e-9}", ""); len(graph.edges) != 1 || len(graph.nodes) != 1 {
		t.Errorf("got %v and %v", graph.edges, graph.nodes)
	}
}

func TestBadSamplesAreRefusedWithTheirCause(t *testing.T) {
	for _, c := range [][3]string{
		{"model {size: 1e12}", "", "the limits are"},
		{"model {size: 9} format: FORMAT_NONE multiplicities: true", "", "--multiplicities"},
		{"model {size: 9} given_nodes {}", "x,weight\n0,1\n", "only --gamma and --scale"},
		{"model {size: 9 dim: 1} sites {}", "x,weight\n0,1\n", "leave out --extent and --dim"},
		{"given_nodes {}", "latitude,longitude,weight\n0,0,1\n", "give --scale"},
		{"given_nodes {}", "x,weight\n0,1\n1,-2\n", "places.csv, line 3"},
	} {
		if _, err := runSample(t, 1, c[0], c[1]); !fault.IsBadInput(err) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v", c[0], err)
		}
	}
}

func TestIDsAreWrittenAsStrconvWould(t *testing.T) {
	for id := 0; id < 2e9; id += 1 + id/997 {
		for _, near := range []int{id, int(math.Pow10(id % 10)), int(math.Pow10(id%10)) - 1} {
			if got := string(appendID([]byte("x"), near)); got != "x"+strconv.Itoa(near) {
				t.Fatalf("%d is written %q", near, got)
			}
		}
	}
}

package fit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job/jobtest"
	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/posterior"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/sampler"
	"github.com/graphex/graphex/shared/space"
)

// steep returns a small graph whose edges say much of its map. Its locations file has every other node.
func steep(t *testing.T) (f files, graph *sampler.Graph) {
	t.Helper()
	design, err := sampler.ForModel(model.Model{
		Size: 40, Weights: levy.GeneralisedGamma{Sigma: -0.3, Tilt: 0.5}, Kernel: space.Kernel{Gamma: 3, Scale: 1}, Extent: 3, Dim: 1,
	}, 100)
	if err != nil {
		t.Fatal(err)
	}
	graph, f.locations = design.Sample(1), "id,x\n"
	for _, edge := range graph.Edges {
		f.edges += fmt.Sprintf("%d %d\n", edge[0], edge[1])
	}
	for id := 0; id < len(graph.Nodes); id += 2 {
		f.locations += fmt.Sprintf("%d,%g\n", id, graph.Nodes[id].Location[0])
	}
	return f, graph
}

// checkMap compares the inferred positions in nodes.csv with the truth, up to a reflection.
func checkMap(t *testing.T, nodes string, graph *sampler.Graph, inferred int64) {
	t.Helper()
	var got, want, weights []float64
	for _, row := range strings.Split(strings.TrimSpace(nodes), "\n")[1:] {
		cells := strings.Split(row, ",")
		id, _ := strconv.Atoi(cells[0])
		x, _ := strconv.ParseFloat(cells[4], 64)
		if truth := graph.Nodes[id]; cells[5] != "0" {
			got, want, weights = append(got, x), append(want, truth.Location[0]), append(weights, truth.Weight)
		} else if x != truth.Location[0] {
			t.Errorf("node %d moved from %g to %g", id, truth.Location[0], x)
		}
	}
	if r := math.Abs(stat.Correlation(got, want, weights)); !(r > 0.85) || int64(len(got)) != inferred {
		t.Errorf("%d of %d nodes have an error, and a correlation of %g with the truth", len(got), inferred, r)
	}
}

func TestLatentFitsRecoverTheMapAndSurviveInterruptions(t *testing.T) {
	half, graph := steep(t)
	for f, spec := range map[files]*pb.FitSpec{
		{edges: half.edges}: {Dim: new(int32(1)), Extent: new(3.0)},
		half:                {InferMissing: true},
	} {
		spec.Chains, spec.Draws = new(int32(2)), new(int32(200))
		result, nodes, draws := f.fit(t, &jobtest.Runner{Threads: 2}, Kind{}, spec)
		checkMap(t, nodes, graph, result.GetLatent().GetNodes())
		if _, sameNodes, sameDraws := f.fit(t, &jobtest.Runner{InterruptEvery: 97}, Kind{}, spec); sameNodes != nodes || sameDraws != draws {
			t.Errorf("%v: interruptions change the files", spec)
		}
	}
}

func TestChainsInDifferentFoldsDoNotConverge(t *testing.T) {
	// In a ring the first nodes count as the hubs. The fold is far from them, and changes no edge's length.
	const nodes = 40
	graph, line := posterior.Graph{Nodes: nodes}.InBox(1, nodes), make([]space.Point, nodes)
	for i := range int32(nodes) {
		graph.Edges, line[i][0] = append(graph.Edges, [2]int32{i, (i + 1) % nodes}), float64(min(i, nodes-i))
	}
	for _, fold := range []float64{nodes, 12} {
		result := &pb.FitResult{Chains: 2, Latent: describeLatent(graph, make([]string, nodes))}
		var quantities []quantity
		for _, name := range traceNames(result)[1:] {
			quantities = append(quantities, quantity{name, make([][]float64, 2)})
		}
		random, s := rng.New(1), newSurveyor(graph)
		for draw := range 4000 {
			chain, locations := draw%2, slices.Clone(line)
			for i, at := range locations {
				if locations[i][0] += 0.05 * random.Normal(); chain == 1 { // This chain is a mirror image too.
					locations[i][0] += fold - math.Abs(fold-at[0]) - at[0]
					locations[i][0] *= -1
				}
			}
			_, values := s.survey(locations, line)
			for k, value := range values {
				quantities[k].chains[chain] = append(quantities[k].chains[chain], value)
			}
		}
		if summarise(result, quantities); result.GetConverged() != (fold == nodes) {
			t.Errorf("fold at %g: converged is %t, for %q", fold, result.GetConverged(), result.GetReasons())
		}
	}
}

func TestDegenerateGraphsGiveAMapOfNumbers(t *testing.T) {
	for _, edges := range []string{"a b\n", "a b\na c\na d\na e\n", "a b\nb c\na c\nd e\n"} {
		spec := &pb.FitSpec{Dim: new(int32(2)), Chains: new(int32(1)), Draws: new(int32(20))}
		runner := new(jobtest.Runner)
		result, err := runner.Run(t.Context(), Kind{}, files{edges: edges}.job(runner, spec))
		if fault.IsBadInput(err) {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		text := string(runner.File(t, result, nodesFile)) + string(runner.File(t, result, drawsFile))
		if result.GetFit().GetConverged() || strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
			t.Errorf("%q gives %s", edges, text)
		}
	}
}

func TestBadLatentOptionsNameTheirCause(t *testing.T) {
	one, located := new(int32(1)), "id,x\na,1\nb,2\n"
	for want, c := range map[string]struct {
		locations string
		options   *pb.FitSpec
	}{
		"give 1, 2 or 3":        {"", &pb.FitSpec{Dim: new(int32(4))}},
		"leave out one":         {located, &pb.FitSpec{Dim: one}},
		"add --dim":             {"", &pb.FitSpec{Extent: new(5.0)}},
		"--extent is NaN":       {"", &pb.FitSpec{Dim: one, Extent: new(math.NaN())}},
		"--gamma 0":             {"", &pb.FitSpec{Dim: one, Gamma: new(0.0)}},
		"--infer-missing needs": {"", &pb.FitSpec{InferMissing: true}},
		"at one point":          {"id,x\na,1\n", &pb.FitSpec{InferMissing: true}},
	} {
		runner := new(jobtest.Runner)
		_, err := runner.Run(t.Context(), Kind{}, files{"a b\nb c\n", c.locations}.job(runner, c.options))
		if !fault.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

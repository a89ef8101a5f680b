package posterior

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/sampler"
	"github.com/graphex/graphex/shared/space"
)

var truth = model.Model{
	Size: 110, Weights: levy.GeneralisedGamma{Sigma: 0.2, Tilt: 1}, Kernel: space.Kernel{Gamma: 2, Scale: 1}, Extent: 4, Dim: 2,
}

// sampleGraph draws a graph, with its self-loops.
func sampleGraph(t *testing.T, truth model.Model) Graph {
	t.Helper()
	design, err := sampler.ForModel(truth, 400)
	if err != nil {
		t.Fatal(err)
	}
	sampled := design.Sample(1)
	graph := Graph{Nodes: len(sampled.Nodes), Edges: sampled.Edges, SelfLoops: true, Geometry: space.Geometry{Dim: 2}}
	for _, node := range sampled.Nodes {
		graph.Locations = append(graph.Locations, node.Location)
	}
	return graph
}

func warmChain(graph Graph, sites int) *Chain {
	chain := NewProblem(graph, graph.Sites(sites), DefaultPriors(graph.TypicalDistance())).Start(rng.New(1))
	for range 128 {
		chain.WarmUp()
	}
	return chain
}

var parameterNames = []string{"size", "sigma", "tilt", "gamma", "scale"}

// summarise returns the median and standard deviation of log size, σ, log tilt, log γ and log scale.
func summarise(chain *Chain, draws int) (median, sd [5]float64) {
	var traces [5][]float64
	for range draws {
		chain.Sweep()
		for k, value := range coordinates(chain.Size(), chain.Measure, chain.Kernel) {
			traces[k] = append(traces[k], value)
		}
	}
	for k, trace := range traces {
		slices.Sort(trace)
		median[k], sd[k] = trace[draws/2], stat.StdDev(trace, nil)
	}
	return median, sd
}

func coordinates(size float64, m levy.GeneralisedGamma, k space.Kernel) [5]float64 {
	return [5]float64{math.Log(size), m.Sigma, math.Log(m.Tilt), math.Log(k.Gamma), math.Log(k.Scale)}
}

func TestChainRecoversTheTruth(t *testing.T) {
	// Nodes are farther apart than the scale here, so that sites are thinly filled.
	local := model.Model{
		Size: 150, Weights: levy.GeneralisedGamma{Sigma: 0.2, Tilt: 0.1}, Kernel: space.Kernel{Gamma: 3, Scale: 1}, Extent: 30, Dim: 2,
	}
	for _, truth := range []model.Model{truth, local} {
		median, sd := summarise(warmChain(sampleGraph(t, truth), 0), 500)
		for k, want := range coordinates(truth.Size, truth.Weights, truth.Kernel) {
			if !(math.Abs(median[k]-want) < 3*sd[k] && sd[k] < 0.6) {
				t.Errorf("extent %g: %s is %g ± %g, and the truth is %g", truth.Extent, parameterNames[k], median[k], sd[k], want)
			}
		}
	}
}

func TestHalvingTheSitesMovesNoMedian(t *testing.T) {
	for _, crowded := range []bool{false, true} {
		graph := sampleGraph(t, truth)
		for i, location := range graph.Locations {
			if crowded && location[0] < 2 && location[1] < 3 {
				graph.Locations[i] = space.Point{1, 1.5}
			}
		}
		sites := len(graph.Sites(0))
		fine, sd := summarise(warmChain(graph, sites), 3000)
		coarse, _ := summarise(warmChain(graph, sites/2), 3000)
		for k, name := range parameterNames {
			if shift := math.Abs(fine[k]-coarse[k]) / sd[k]; !(shift < 0.2) {
				t.Errorf("crowded %t: %s moves by %.2f sd", crowded, name, shift)
			}
		}
	}
}

func TestTheUnitOfDistanceChangesOnlyTheScale(t *testing.T) {
	graph := sampleGraph(t, truth)
	want, sd := summarise(warmChain(graph, 0), 1500)
	const unit = 1e45
	for i, location := range graph.Locations {
		graph.Locations[i] = space.Point{unit * location[0], unit * location[1]}
	}
	got, _ := summarise(warmChain(graph, 0), 1500)
	want[4] += math.Log(unit)
	for k, name := range parameterNames {
		if !(math.Abs(got[k]-want[k]) < 0.25*sd[k]) {
			t.Errorf("%s is %g, want %g", name, got[k], want[k])
		}
	}
}

func TestLogLikelihoodMatchesTheNaiveSum(t *testing.T) {
	graph := sampleGraph(t, truth)
	chain := warmChain(graph, 0)
	weights, points := slices.Clone(chain.Weights), slices.Clone(graph.Locations)
	chain.EachWeight(func(node int, weight float64) { weights[node] = weight })
	for k, site := range chain.sites {
		weights, points = append(weights, chain.Dust[k]+totalWeight(chain.Grains[k])), append(points, site.Centre)
	}
	rate := func(i, j int) float64 {
		affinity := 1.0
		if site := max(i, j) - graph.Nodes; site >= 0 {
			if sources := chain.sites[site].Sources; i == j || min(i, j) < graph.Nodes && slices.Contains(sources, points[min(i, j)]) {
				affinity -= 1 / float64(len(sources))
			}
		}
		if i == j {
			return affinity * weights[i] * weights[i]
		}
		return affinity * 2 * weights[i] * weights[j] * chain.Kernel.At(graph.Geometry.Distance(points[i], points[j]))
	}
	want := 0.0
	for i := range weights {
		for j := range i + 1 {
			want -= rate(i, j)
		}
	}
	for _, edge := range graph.Edges {
		want += math.Log(math.Expm1(rate(int(edge[0]), int(edge[1]))))
	}
	if got := chain.LogLikelihood(); !(math.Abs(got-want) < 0.01) {
		t.Errorf("got %f, want %f", got, want)
	}
}

func TestSitesShareOutTheNodes(t *testing.T) {
	graph := Graph{Nodes: 90, Geometry: space.Geometry{Dim: 2}}
	for i := range graph.Nodes {
		graph.Locations = append(graph.Locations, space.Point{0.1 * float64(i%3), 0.7 * float64(i%5)})
	}
	for _, count := range []int{1, 2, 7, 15, 40} {
		sites, nodes := graph.Sites(count), 0
		for _, site := range sites {
			nodes += site.Nodes
		}
		if nodes != graph.Nodes || len(sites) != min(count, 15) {
			t.Errorf("asked for %d sites: got %d with %d nodes", count, len(sites), nodes)
		}
	}
}

func TestUnfoldingUndoesAFold(t *testing.T) {
	line := truth
	line.Dim, line.Extent = 1, 15
	graph := sampleGraph(t, line)
	hidden := graph.InBox(1, line.Extent)
	chain := NewProblem(hidden, hidden.Sites(0), DefaultPriors(1)).Start(rng.New(1))
	var want, got []float64
	for i, location := range graph.Locations {
		want, chain.Locations[i][0] = append(want, location[0]), math.Mod(location[0]+line.Extent/3, line.Extent)
	}
	chain.unfold()
	for _, location := range chain.Locations {
		got = append(got, location[0])
	}
	if r := math.Abs(stat.Correlation(got, want, chain.degree)); !(r > 0.85) {
		t.Errorf("the correlation with the truth is %g", r)
	}
}

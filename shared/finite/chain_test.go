package finite

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/mcmc"
	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/posterior"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/sampler"
	"github.com/graphex/graphex/shared/space"
)

// smallGraph has some 40 nodes on a line, and records self-loops.
func smallGraph(t *testing.T) posterior.Graph {
	t.Helper()
	design, err := sampler.ForModel(model.Model{
		Size: 14, Weights: levy.GeneralisedGamma{Sigma: 0.2, Tilt: 1}, Kernel: space.Kernel{Gamma: 1, Scale: 1}, Extent: 5, Dim: 1,
	}, 40)
	if err != nil {
		t.Fatal(err)
	}
	sample := design.Sample(1)
	graph := posterior.Graph{Nodes: len(sample.Nodes), Edges: sample.Edges, SelfLoops: true, Geometry: space.Geometry{Dim: 1}}
	for _, node := range sample.Nodes {
		graph.Locations = append(graph.Locations, node.Location)
	}
	return graph
}

func warmChain(graph posterior.Graph, priors posterior.Priors, options Options) *Chain {
	chain := NewProblem(graph, graph.Sites(20), priors, options).Start(rng.New(1))
	for range 300 {
		chain.WarmUp()
	}
	return chain
}

func TestLogLikelihoodIsThatOfEveryPair(t *testing.T) {
	graph := smallGraph(t)
	c := warmChain(graph, jointPriors, Options{Atoms: 200})
	locations := slices.Clone(graph.Locations)
	for _, site := range c.Sites {
		locations = append(locations, c.sites[site].Centre)
	}
	want := 0.0
	for j, weight := range c.weights {
		for i, other := range c.weights[:j+1] {
			rate := 2 * weight * other * c.Kernel.At(math.Abs(locations[i][0]-locations[j][0]))
			if i == j {
				rate /= 2
			} else if j >= graph.Nodes {
				if site := c.sites[c.pointOf(j)]; c.pointOf(i) == c.pointOf(j) || i < graph.Nodes && slices.Contains(site.Sources, locations[i]) {
					rate *= site.Affinity()
				}
			}
			if slices.Contains(graph.Edges, [2]int32{int32(i), int32(j)}) || slices.Contains(graph.Edges, [2]int32{int32(j), int32(i)}) {
				want += math.Log(-math.Expm1(-rate))
			} else {
				want -= rate
			}
		}
	}
	if got := c.LogLikelihood(); math.Abs(got-want) > 1e-3 {
		t.Errorf("log likelihood %g, want %g", got, want)
	}
}

// A wrong gradient would keep the posterior, but be refused unless its trajectories were short.
func TestTrajectoriesAreLong(t *testing.T) {
	chain := warmChain(smallGraph(t), jointPriors, Options{Atoms: 200, Hamiltonian: true})
	if step := chain.Steps[leapfrogMove]; step < 0.2 {
		t.Errorf("the leapfrog step was tuned to %g", step)
	}
}

func TestResumedChainContinuesExactly(t *testing.T) {
	for _, hamiltonian := range []bool{false, true} {
		chain := warmChain(smallGraph(t), jointPriors, Options{Atoms: 100, Hamiltonian: hamiltonian})
		state := chain.State
		state.LogWeights, state.Sites = slices.Clone(state.LogWeights), slices.Clone(state.Sites)
		resumed := chain.Resume(state)
		for range 20 {
			chain.Sweep()
			resumed.Sweep()
		}
		if !reflect.DeepEqual(chain.State, resumed.State) {
			t.Errorf("hamiltonian %t: the states differ", hamiltonian)
		}
	}
}

func TestAgreesWithTheCollapsedSampler(t *testing.T) {
	graph, priors := smallGraph(t), jointPriors
	priors.Sigma = posterior.Prior{Mean: -0.3, SD: 0.08} // This keeps the collapsed sampler above σ = 0.
	chain, collapsed := warmChain(graph, priors, Options{Atoms: 400}), posterior.NewProblem(graph, graph.Sites(20), priors).Start(rng.New(2))
	for range 300 {
		collapsed.WarmUp()
	}
	traces := map[string][2][]float64{}
	for range 8000 {
		chain.Sweep()
		collapsed.Sweep()
		for name, values := range map[string][2]float64{
			"size":           {chain.Size(), collapsed.Size()},
			"sigma":          {chain.Measure.Sigma, collapsed.Measure.Sigma},
			"tilt":           {chain.Measure.Tilt, collapsed.Measure.Tilt},
			"gamma":          {chain.Kernel.Gamma, collapsed.Kernel.Gamma},
			"log likelihood": {chain.LogLikelihood(), collapsed.LogLikelihood()},
		} {
			traces[name] = [2][]float64{append(traces[name][0], values[0]), append(traces[name][1], values[1])}
		}
	}
	for name, trace := range traces {
		got, want := mcmc.Summarise(trace[:1]), mcmc.Summarise(trace[1:])
		if !(math.Abs(got.Mean-want.Mean) < 0.25*want.SD && math.Abs(got.SD/want.SD-1) < 0.2) {
			t.Errorf("%s is %.3g ± %.2g, and collapsed %.3g ± %.2g", name, got.Mean, got.SD, want.Mean, want.SD)
		}
	}
}

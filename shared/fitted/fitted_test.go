package fitted_test

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/graphex/graphex/shared/fitted"
	"github.com/graphex/graphex/shared/fitted/fittedtest"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/space"
	"github.com/graphex/graphex/shared/theory"
)

func TestThinnedDrawsAreFewAndEvenlySpaced(t *testing.T) {
	var thinned fitted.Thinned
	for offered := 1; offered < 1000; offered++ {
		thinned.Offer(8, func() fitted.Draw { return fitted.Draw{Sizes: []float64{float64(offered)}} })
		held, stride := len(thinned.Draws), thinned.Draws[0].Iteration
		if held < min(offered, 8) || held >= 16 || held != offered/stride {
			t.Fatalf("%d of %d draws are held, at a stride of %d", held, offered, stride)
		}
		for k, draw := range thinned.Draws {
			if draw.Iteration != (k+1)*stride || draw.Sizes[0] != float64(draw.Iteration) {
				t.Fatalf("after %d draws, number %d is %v", offered, k, draw)
			}
		}
	}
}

// blurred returns a fit whose draws scatter about the truth, trading the scale against the weights as a chain does.
func blurred(t *testing.T, size, gamma float64, latent bool) *fitted.Fit {
	m, random := fittedtest.Plane, rng.New(2)
	m.Size, m.Kernel.Gamma = size, gamma
	f := fittedtest.Truth(t, m, 1)
	truth := f.Draws[0]
	f.Draws = nil
	for range 16 {
		draw, factor := truth, math.Exp(0.3*random.Normal())
		draw.Weights, draw.Kernel.Scale = nil, 1/factor
		for i, weight := range truth.Weights {
			draw.Weights = append(draw.Weights, weight*float32(factor*random.Gamma(5)/5))
			if latent {
				p := f.Graph.Locations[i]
				draw.Locations = append(draw.Locations, space.Point{p[0]*math.Copysign(1, factor-1) + 0.2*random.Normal(), p[1] + 0.2*random.Normal()})
			}
		}
		f.Draws = append(f.Draws, draw)
	}
	return f
}

func TestProbabilitiesAreTheFrequenciesOfSampledEdges(t *testing.T) {
	for _, f := range []*fitted.Fit{blurred(t, 8, 0, false), blurred(t, 20, 2, false), blurred(t, 20, 2, true)} {
		const graphs = 1600
		counts, replicator := map[[2]int]float64{}, fitted.NewReplicator(f)
		for k := range graphs {
			graph, err := replicator.SameNodes(f.Pick(k, graphs), uint64(k))
			if err != nil {
				t.Fatal(err)
			}
			for _, edge := range graph.Edges {
				i, j := graph.Nodes[edge[0]].Row, graph.Nodes[edge[1]].Row
				counts[[2]int{max(i, j), min(i, j)}]++
			}
		}
		for i := range f.Graph.Nodes {
			for j := range i + 1 {
				if got, want := counts[[2]int{i, j}], graphs*f.Probability(int32(i), int32(j)); math.Abs(got-want) > 3+4.5*math.Sqrt(want) {
					t.Fatalf("%d and %d linked %g times, want %.1f", i, j, got, want)
				}
			}
		}
	}
}

func TestMissingEdgesAreThoseOfAFullScan(t *testing.T) {
	for name, f := range map[string]*fitted.Fit{
		"flat": blurred(t, 50, 0, false), "observed": blurred(t, 120, 3, false), "latent": blurred(t, 120, 3, true), "tiny": blurred(t, 2, 0, false),
	} {
		var want []fitted.Link
		neighbours := f.Observed().Adjacency()
		for j := range int32(f.Graph.Nodes) {
			for i := range j {
				if !slices.Contains(neighbours.Of(j), i) {
					want = append(want, fitted.Link{Pair: [2]int32{i, j}, Probability: f.Probability(i, j)})
				}
			}
		}
		slices.SortFunc(want, func(a, b fitted.Link) int { return cmp.Compare(b.Probability, a.Probability) })
		if got, err := f.Missing(t.Context(), 500); err != nil || !slices.Equal(got, want[:min(500, len(want))]) {
			t.Errorf("%s: the lists differ (%v)", name, err)
		}
	}
}

func TestNewNodesHaveTheModelsEdges(t *testing.T) {
	m := fittedtest.Plane
	m.Size, m.Weights.Tilt, m.Weights.Sigma, m.Extent = 400, 1, -1, 15
	f := fittedtest.Truth(t, m, 1)
	f.Graph.SelfLoops = false
	expected := theory.Expect(m)
	for _, f.Extent = range []float64{0, m.Extent} {
		var edges []float64
		for seed := range uint64(60) {
			graph, err := fitted.NewReplicator(f).NewNodes(&f.Draws[0], seed)
			if err != nil {
				t.Fatal(err)
			}
			if slices.ContainsFunc(graph.Edges, func(e [2]int32) bool { return graph.Nodes[e[0]].Location == graph.Nodes[e[1]].Location }) {
				t.Fatal("an edge is a self-loop, or joins nodes that borrowed one location")
			}
			edges = append(edges, float64(len(graph.Edges)))
		}
		if got, want := stat.Mean(edges, nil), expected.Edges-expected.SelfLoops; math.Abs(got/want-1) > 0.1 {
			t.Errorf("extent %g: %.0f edges, want %.0f", f.Extent, got, want)
		}
	}
}

func TestAHugeGraphIsRefused(t *testing.T) {
	f := blurred(t, 10, 0, false)
	for _, size := range []float64{1e4, 1e30} {
		f.Draws[0].Sizes = []float64{size}
		if _, err := fitted.NewReplicator(f).NewNodes(&f.Draws[0], 1); !errors.Is(err, fitted.ErrTooLarge) {
			t.Errorf("size %g: got %v", size, err)
		}
	}
}

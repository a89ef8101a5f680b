package heldout

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/graphex/graphex/shared/fitted"
	"github.com/graphex/graphex/shared/fitted/fittedtest"
	"github.com/graphex/graphex/shared/rng"
)

// trainedOn stands in for a fit of a fold: it knows the true weights of the trained nodes, and no others.
func trainedOn(fold *Fold, truth *fitted.Fit, gamma float64) Model {
	draw, m := truth.Draws[0], Model{Fit: &fitted.Fit{Graph: truth.Graph}}
	draw.Weights, draw.Kernel.Gamma = nil, gamma
	for node, trained := range fold.Trained {
		if trained {
			m.Nodes, draw.Weights = append(m.Nodes, int32(node)), append(draw.Weights, truth.Draws[0].Weights[node])
		}
	}
	m.Draws = []fitted.Draw{draw}
	return m
}

func truth(t *testing.T, seed uint64) *fitted.Fit {
	f := fittedtest.Truth(t, fittedtest.Plane, seed)
	f.Graph.Edges = slices.DeleteFunc(f.Graph.Edges, func(edge [2]int32) bool { return edge[0] == edge[1] })
	return f
}

func TestPredictionsIgnoreTheHeldOutEdges(t *testing.T) {
	f := truth(t, 1)
	folds, blind := Split(f.Graph, rng.New(1)), f.Graph
	blind.Edges = slices.DeleteFunc(slices.Clone(blind.Edges), func(edge [2]int32) bool { return slices.Contains(folds[1].Training, edge) })
	var weights [][]byDraw
	for _, fold := range []*Fold{folds[0], Split(blind, rng.New(1))[0]} {
		p, err := fold.newPredictor(t.Context(), trainedOn(fold, f, 3))
		if err != nil {
			t.Fatal(err)
		}
		weights = append(weights, p.weights)
	}
	if len(weights[0]) < 100 || !slices.Equal(weights[0], weights[1]) {
		t.Errorf("%d weights changed with the held-out edges", len(weights[0]))
	}
}

func TestPredictionsAddUpToTheHeldOutEdges(t *testing.T) {
	var predicted, found float64
	for seed := range uint64(8) {
		f := truth(t, seed)
		for _, fold := range Split(f.Graph, rng.New(seed)) {
			p, _ := fold.newPredictor(t.Context(), trainedOn(fold, f, 3))
			for j, node := range fold.tested {
				for i, other := range fold.tested[:j] {
					predicted += math.Exp(p.logScore(i, j, fold.distance(node, other), true))
				}
			}
			found += float64(fold.TestedEdges())
		}
	}
	if math.Abs(predicted/found-1) > 0.06 {
		t.Errorf("predicted %.0f edges, and found %.0f", predicted, found)
	}
}

func TestTheStandardErrorCoversTheSpreadOverGraphs(t *testing.T) {
	var gains, errors []float64
	for seed := range uint64(30) {
		f, total := truth(t, seed), Tally{}
		for _, fold := range Split(f.Graph, rng.New(seed)) {
			tally, err := fold.Score(t.Context(), trainedOn(fold, f, 3), trainedOn(fold, f, 2))
			if err != nil || int(tally.Edges) != fold.TestedEdges() {
				t.Fatal(tally, err)
			}
			total.Add(tally)
		}
		gain, standardError := total.Gain()
		gains, errors = append(gains, gain), append(errors, standardError)
	}
	gain, spread := stat.MeanStdDev(gains, nil)
	if claimed := stat.Mean(errors, nil); gain < 3*claimed || claimed < 0.8*spread || claimed > 2*spread {
		t.Errorf("gain %.3f with spread %.3f and standard error %.3f", gain, spread, claimed)
	}
}

func TestLikeliestWeightMatchesAGridSearch(t *testing.T) {
	for _, hits := range [][]float64{{1e-6}, {0.1, 3, 50}, slices.Repeat([]float64{20}, 300)} {
		for _, sigma := range []float64{-3, 0, 0.95} {
			best, want := math.Inf(-1), 0.0
			for w := 1e-3; w < 100; w *= 1.002 {
				density := -sigma*math.Log(w) - 2*w
				for _, hit := range hits {
					density += math.Log(-math.Expm1(-hit * w))
				}
				if density > best {
					best, want = density, w
				}
			}
			if got := likeliestWeight(sigma, 2, hits); math.Abs(got/want-1) > 0.002 {
				t.Errorf("sigma %g and %d hits: got %g, want %g", sigma, len(hits), got, want)
			}
		}
	}
}

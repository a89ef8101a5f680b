package sampler

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/model/modeltest"
	"github.com/graphex/graphex/shared/rng"
)

// moment integrates a power of the weights that a band draws.
func (b *band) moment(power float64) (sum float64) {
	for _, s := range b.steps {
		f := func(w float64) float64 { return math.Pow(w, power) * math.Exp(b.measure.LogDensity(w)) }
		sum += quad.Fixed(f, s.low, s.low+s.width, 5, nil, 0)
	}
	return sum
}

func TestLayersHoldTheWholeMeasure(t *testing.T) {
	for _, sigma := range []float64{-150, -2, 0, 0.5, 0.9, 0.999} {
		measure := levy.GeneralisedGamma{Sigma: sigma, Tilt: 1.2}
		l, err := newLayers(100, measure, 500, 1)
		if err != nil {
			t.Fatal(err)
		}
		for power, want := range map[float64]float64{1: measure.Mass(), 2: measure.Mass() * (1 - sigma) / measure.Tilt} {
			got := l.stored.moment(power)
			for _, layer := range l.virtual {
				if layer.band == nil {
					got += layer.atoms / l.size * math.Pow(layer.bound, power)
				} else {
					got += layer.band.moment(power)
				}
			}
			if math.Abs(got/want-1) > 1e-9 {
				t.Errorf("σ = %v: moment %v is %v, want %v", sigma, power, got, want)
			}
		}
	}
}

func TestBandsCountAndDrawTheMeasure(t *testing.T) {
	// With σ = -1 the measure is exp(-w) dw.
	b, stream := newBand(levy.GeneralisedGamma{Sigma: -1, Tilt: 1}, 0.5, 50, math.Inf(1)), rng.New(1)
	if want := math.Exp(-0.5); math.Abs(b.counts.length/want-1) > 1e-12 {
		t.Errorf("measure %v, want %v", b.counts.length, want)
	}
	// A draw that ignored the slope within steps would sit in their middle on average.
	const draws = 2e6
	var total, tilt, expectedTilt float64
	for range int(draws) {
		w := b.draw(&stream)
		s := b.steps[b.counts.locate(math.Exp(-w))]
		total += w
		tilt += (w-s.low)/s.width - 0.5
		expectedTilt -= s.width / 12
	}
	if math.Abs(total/draws-1.5) > 4/math.Sqrt(draws) {
		t.Errorf("mean weight %v, want 1.5", total/draws)
	}
	if math.Abs(tilt-expectedTilt) > 4*math.Sqrt(draws/12) {
		t.Errorf("draws lean %v within their steps, want %v", tilt/draws, expectedTilt/draws)
	}
}

// A node of weight w has an edge with probability 1 - exp(-μ(w) - w²), and without space μ(w) = t·ψ(2w).
func TestActiveWeightsFollowTheirLawDownToDust(t *testing.T) {
	m := modeltest.InBox(30, 0.9, 1, 0, 1, 1)
	design := mustDesign(t, m, 1500)
	cuts := []float64{1e-30, 1e-12, 1e-7, 1e-5, 1e-3, 0.1, 40}
	const graphs = 400
	found := make([]float64, len(cuts)-1)
	for seed := range uint64(graphs) {
		for _, node := range design.Sample(seed).Nodes {
			for i := range found {
				found[i] += float64(one(cuts[i] <= node.Weight && node.Weight < cuts[i+1]))
			}
		}
	}
	active := func(logW float64) float64 {
		w := math.Exp(logW)
		return -math.Expm1(-m.Size*m.Weights.Laplace(2*w)-w*w) * m.Size * w * math.Exp(m.Weights.LogDensity(w))
	}
	for i := range found {
		want := graphs * quad.Fixed(active, math.Log(cuts[i]), math.Log(cuts[i+1]), 50, nil, 0)
		// The total weight adds a relative error of sqrt((1-σ)/t) a graph to the Poisson one.
		if math.Abs(found[i]/want-1) > 4*math.Sqrt(1/want+0.1/m.Size/graphs) {
			t.Errorf("%v nodes weigh from %v to %v, want %.0f", found[i], cuts[i], cuts[i+1], want)
		}
	}
}

func TestHopelessModelsAreRefused(t *testing.T) {
	for name, c := range map[string]modeltest.Reference{
		"too many nodes":  {Model: modeltest.InBox(1e12, 0.2, 1, 2, 1e10, 1), Expected: modeltest.Counts{1e13}},
		"tilt near 0":     {Model: modeltest.InBox(100, 0.9, 1e-30, 1, 5, 1), Expected: modeltest.Counts{1e4}},
		"spread too thin": {Model: modeltest.InBox(1e12, 0.5, 1e6, 3, 1e20, 1), Expected: modeltest.Counts{500}},
		"endless box":     {Model: modeltest.InBox(10, 0.5, 1, 3, 1e200, 2), Expected: modeltest.Counts{5}},
	} {
		if _, err := ForModel(c.Model, c.Expected[0]); !fault.IsBadInput(err) {
			t.Errorf("%s: got %v, want a refusal", name, err)
		}
	}
}

package posterior

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/graphex/graphex/shared/rng"
)

var statistics = map[string]func(*Chain) float64{
	"size":        func(c *Chain) float64 { return math.Log(c.Size()) - jointPriors.Size.Mean },
	"first share": func(c *Chain) float64 { return c.Sizes[0] / c.Size() },
	"sigma":       func(c *Chain) float64 { return c.Measure.Sigma },
	"tilt":        func(c *Chain) float64 { return math.Log(c.Measure.Tilt) - jointPriors.Tilt.Mean },
	"gamma":       func(c *Chain) float64 { return math.Log(c.Kernel.Gamma) - jointPriors.Gamma.Mean },
	"scale":       func(c *Chain) float64 { return math.Log(c.Kernel.Scale) },
	"hub":         func(c *Chain) float64 { return c.LogWeights[floats.MaxIdx(c.degree)] },
	"log weights": func(c *Chain) float64 { return stat.Mean(c.LogWeights, nil) + 1 },
	"weights":     func(c *Chain) float64 { return math.Log(floats.Sum(c.Weights)) },
	"dust":        func(c *Chain) float64 { return floats.Sum(c.Dust) },
	"grains":      func(c *Chain) float64 { return math.Sqrt(totalWeight(slices.Concat(c.Grains...))) },
}

// A move that starts from an exact draw of the posterior ends at one, so no statistic may drift (Geweke, 2004).
func TestMovesKeepThePosterior(t *testing.T) {
	for _, model := range []variant{{}, {spatial: true}, {spatial: true, selfLoops: true}, {spatial: true, thin: true}} {
		random := rng.New(1)
		drifts := map[string][]float64{}
		for range 10000 {
			chain, weight := drawJoint(&random, model)
			if chain == nil {
				continue
			}
			recordDrifts(drifts, chain, weight, "weights", func() { chain.drawFiringTimes(); chain.drawWeights() })
			recordDrifts(drifts, chain, weight, "measure", func() { chain.moveMeasure(false) })
			recordDrifts(drifts, chain, weight, "weight scale", func() { chain.drawFiringTimes(); chain.moveWeightScale() })
			if model.spatial {
				recordDrifts(drifts, chain, weight, "kernel", func() { chain.moveKernel(false) })
			}
			recordDrifts(drifts, chain, weight, "sweep", chain.Sweep)
		}
		for what, drift := range drifts {
			mean, sd := stat.MeanStdDev(drift, nil)
			if z := mean / sd * math.Sqrt(float64(len(drift))); !(math.Abs(z) < 4 || sd < 1e-12) {
				t.Errorf("%+v: %s drifts by %.1f standard errors", model, what, z)
			}
		}
	}
}

func recordDrifts(drifts map[string][]float64, c *Chain, weight float64, name string, move func()) {
	before := map[string]float64{}
	for statistic, of := range statistics {
		before[statistic] = of(c)
	}
	c.gatherMass(c.Weights)
	c.energy = c.tune(c.kernel, c.Kernel) + c.localEnergy(c.Weights)
	c.excess = c.logExcess(c.Weights, c.kernel.edges, 1)
	for range 3 {
		move()
	}
	for statistic, of := range statistics {
		what, from, to := "under the "+name+" move, "+statistic, before[statistic], of(c)
		drifts[what] = append(drifts[what], weight*(to-from))
		drifts[what+"²"] = append(drifts[what+"²"], weight*(to*to-from*from))
	}
}

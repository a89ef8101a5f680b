package posterior

import (
	"maps"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/graphex/graphex/shared/field"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/space"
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

var mapStatistics = map[string]func(*Chain) float64{
	"edge length": func(c *Chain) float64 { return c.kernel.logProduct / float64(c.edges) / c.kernel.kernel.Gamma },
	"hub's place": func(c *Chain) float64 { return math.Abs(c.Locations[floats.MaxIdx(c.degree)][0] - jointExtent/2.0) },
	"first place": func(c *Chain) float64 { return c.Locations[0][0] - jointExtent/2.0 },
	"field":       func(c *Chain) float64 { return math.Log(c.energy) - 2*math.Log(floats.Sum(c.mass)) },
	"heat":        func(c *Chain) float64 { return c.Heat },
}

func (v variant) moves() map[string]func(*Chain) {
	moves := map[string]func(*Chain){"sweep": (*Chain).Sweep}
	if v.heated {
		moves["heat"] = func(c *Chain) { // This is one side of a swap.
			if c.accept(c.OfferHeat(jointHeats[1] - c.Heat)) {
				c.TakeHeat()
			}
		}
		return moves
	}
	moves["weights"] = func(c *Chain) { c.drawFiringTimes(); c.drawWeights() }
	moves["measure"] = func(c *Chain) { c.moveMeasure(false) }
	moves["weight scale"] = func(c *Chain) { c.drawFiringTimes(); c.moveWeightScale() }
	if v.spatial {
		moves["kernel"] = func(c *Chain) { c.moveKernel(false) }
	}
	if v.box > 0 {
		moves["reflection"] = func(c *Chain) { c.reflectSlab(v.box - 1) }
		moves["warp"] = func(c *Chain) { c.warp(0) }
	}
	if v.box > 1 {
		moves["twist"] = func(c *Chain) { c.twist(0) }
	}
	return moves
}

// A move that starts from an exact draw of the posterior ends at one, so no statistic may drift (Geweke, 2004).
func TestMovesKeepThePosterior(t *testing.T) {
	for _, model := range []variant{
		{}, {spatial: true}, {spatial: true, selfLoops: true}, {spatial: true, thin: true}, {spatial: true, missing: true},
		{spatial: true, box: 1}, {spatial: true, box: 2, selfLoops: true}, {spatial: true, box: 1, heated: true},
	} {
		random, moves, drifts := rng.New(1), model.moves(), map[string][]float64{}
		for range 5000 {
			chain, weight := drawJoint(&random, model)
			for _, name := range slices.Sorted(maps.Keys(moves)) {
				if chain != nil {
					recordDrifts(drifts, chain, weight, name, moves[name])
				}
			}
		}
		for what, drift := range drifts {
			mean, sd := stat.MeanStdDev(drift, nil)
			if z := mean / sd * math.Sqrt(float64(len(drift))); !(math.Abs(z) < 4 || sd < 1e-6) {
				t.Errorf("%+v: %s drifts by %.1f standard errors", model, what, z)
			}
		}
	}
}

func recordDrifts(drifts map[string][]float64, c *Chain, weight float64, name string, move func(*Chain)) {
	measure := func() map[string]float64 {
		c.gatherMass(c.Weights)
		c.energy = c.tune(c.kernel, c.heated(c.Kernel, c.Heat), c.Locations) + c.localEnergy(c.Weights)
		c.excess = c.logExcess(c.Weights, c.kernel.edges, 1)
		values := map[string]float64{}
		for statistic, of := range statistics {
			values[statistic] = of(c)
		}
		for statistic, of := range mapStatistics {
			if c.terrain != nil {
				values[statistic] = of(c)
			}
		}
		return values
	}
	before := measure()
	for range 3 {
		move(c)
	}
	for statistic, to := range measure() {
		what, from := "under the "+name+" move, "+statistic, before[statistic]
		drifts[what] = append(drifts[what], weight*(to-from))
		drifts[what+"²"] = append(drifts[what+"²"], weight*(to*to-from*from))
	}
}

// On a sphere the proposals alone must keep the uniform law, under which height is uniform too.
func TestProposalsKeepASphereUniform(t *testing.T) {
	random, earth := rng.New(1), terrain{frame: field.Frame{Geometry: space.Earth}, span: 2 * space.EarthRadius}
	at, heights := space.FromDegrees(10, 10), []float64{}
	for range 100000 {
		to, logRatio, ok := earth.jump(at, space.FromDegrees(90, 0), halo{Gamma: 3, Scale: 9000}, &random)
		if ok && logRatio > -random.Exp() {
			at = to
		}
		at = earth.step(at, 500, &random)
		heights = append(heights, at[2]/space.EarthRadius)
	}
	if mean, variance := stat.MeanVariance(heights, nil); !(math.Abs(mean) < 0.02 && math.Abs(variance-1.0/3) < 0.01) {
		t.Errorf("height has mean %g and variance %g", mean, variance)
	}
}

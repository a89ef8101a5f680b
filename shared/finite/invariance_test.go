package finite

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/graphex/graphex/shared/rng"
)

func statistics(c *Chain) map[string]float64 {
	nodes, crowding, contact, pull := c.graph.Nodes, 0.0, 0.0, 0.0
	for unseen, site := range c.Sites {
		for other, otherSite := range c.Sites[:unseen] {
			if otherSite == site {
				crowding++
				contact += c.weights[nodes+unseen] * c.weights[nodes+other]
			}
		}
		pull += c.weights[nodes+unseen] * float64(c.sites[site].Nodes)
	}
	return map[string]float64{
		"size": math.Log(c.Size()) - jointPriors.Size.Mean, "sigma": c.Measure.Sigma, "tilt": math.Log(c.Measure.Tilt),
		"gamma": math.Log(c.Kernel.Gamma) - jointPriors.Gamma.Mean, "scale": math.Log(c.Kernel.Scale),
		"seen weight": math.Log(floats.Sum(c.weights[:nodes])), "unseen weight": math.Sqrt(floats.Sum(c.weights[nodes:])),
		"lightest atom": math.Asinh(floats.Min(c.LogWeights)), "crowding": crowding, "unseen weight near nodes": pull,
		"contact": contact, "tilted weight": math.Log(c.Measure.Tilt * floats.Sum(c.weights)), "log likelihood": c.LogLikelihood(),
	}
}

// A move that starts from an exact draw of the posterior ends at one, so no statistic may drift (Geweke, 2004).
func TestMovesKeepThePosterior(t *testing.T) {
	for _, k := range []moveCase{
		{"Gibbs", (*Chain).drawWeights, 6000, true}, {"HMC", (*Chain).leapWeights, 6000, true}, {"law", (*Chain).moveLaw, 6000, true},
		{"sites", (*Chain).moveSites, 15000, false}, {"kernel", (*Chain).moveKernel, 15000, false},
	} {
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			k.check(t, false, true)
			k.check(t, true, true)
			if k.withoutSpace {
				k.check(t, false, false)
			}
		})
	}
}

type moveCase struct {
	name         string
	move         func(*Chain)
	trials       int
	withoutSpace bool
}

func (k moveCase) check(t *testing.T, selfLoops, spatial bool) {
	t.Helper()
	random, drifts, moved := rng.New(1), map[string][]float64{}, false
	for range k.trials {
		chain := drawJoint(&random, selfLoops, spatial)
		if chain == nil {
			continue
		}
		before := statistics(chain)
		for range 4 {
			chain.drawCounts()
			k.move(chain)
		}
		for name, to := range statistics(chain) {
			from := before[name]
			drifts[name], drifts[name+"²"] = append(drifts[name], to-from), append(drifts[name+"²"], to*to-from*from)
		}
	}
	for name, drift := range drifts {
		mean, sd := stat.MeanStdDev(drift, nil)
		moved = moved || sd > 0.1
		if z := mean / sd * math.Sqrt(float64(len(drift))); !(math.Abs(z) < 4 || sd < 1e-12) {
			t.Errorf("self-loops %t, spatial %t: %s drifts by %.1f standard errors", selfLoops, spatial, name, z)
		}
	}
	if !moved {
		t.Errorf("self-loops %t, spatial %t: nothing moves", selfLoops, spatial)
	}
}

// The kernel move's ratio relies on these, and rescales too slightly for a fault in them to show as drift.
func TestKernelMoveKeepsTheEnergyAndTheWeightsUnderTheirLaw(t *testing.T) {
	c := warmChain(smallGraph(t), jointPriors, Options{Atoms: 100})
	kept := func() []float64 {
		return []float64{c.expose(c.kernel), c.Measure.Tilt * c.weights[0], c.LogCutoff + c.LogWeights[0]}
	}
	before, kernel := kept(), c.Kernel
	for range 10 {
		c.moveKernel()
	}
	if after := kept(); c.Kernel == kernel || !floats.EqualApprox(before, after, 1e-5) {
		t.Errorf("from %v to %v, %v became %v", kernel, c.Kernel, before, after)
	}
}

package finite

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/graphex/graphex/shared/field"
	"github.com/graphex/graphex/shared/space"
)

// moveLaw walks logit σ, log tilt and log ζ, given the weights. Only a step in ζ has to visit the atoms,
// so the others take several for each of those.
func (c *Chain) moveLaw() {
	const rounds, cheapSteps = 3, 5
	atoms, total, logTotal := float64(len(c.weights)), floats.Sum(c.weights), floats.Sum(c.LogWeights)
	density := func(law Law) float64 {
		logNorm, _ := math.Lgamma(1 - law.Measure.Sigma)
		return c.lawPrior(law) - law.Measure.Sigma*logTotal - law.Measure.Tilt*total - atoms*(logNorm+law.logLaplace())
	}
	current, kept := density(c.Law), c.logKept(c.LogWeights)
	try := func(m move, law Law, nextKept float64) {
		if next := density(law); c.accept(m, next-current+nextKept-kept) {
			c.Law, current, kept = law, next, nextKept
		}
	}
	for range rounds {
		for range cheapSteps {
			law := c.Law
			law.Measure.Sigma = 1 / (1 + (1/law.Measure.Sigma-1)*math.Exp(c.stride(sigmaMove)))
			try(sigmaMove, law, kept)
			law = c.Law
			law.Measure.Tilt *= math.Exp(c.stride(tiltMove))
			try(tiltMove, law, kept)
		}
		law := c.Law
		law.LogCutoff += c.stride(cutoffMove)
		try(cutoffMove, law, law.logKept(c.LogWeights))
	}
}

// lawPrior is the log density of logit σ, log tilt and log ζ. The last two terms are its Jacobian.
func (c *Chain) lawPrior(law Law) float64 {
	sigma := law.Measure.Sigma
	return c.priors.Size.LogDensity(c.sizeUnder(law)) + c.priors.Sigma.LogDensity(1-sigma) +
		c.priors.Tilt.LogDensity(law.Measure.Tilt) + math.Log(sigma) + law.logElasticity()
}

// moveKernel walks log γ, and then the log scale with γ following so that the slope at a typical edge stays.
func (c *Chain) moveKernel() {
	if c.priors.Gamma.Free() {
		c.tryKernel(gammaMove, space.Kernel{Gamma: c.Kernel.Gamma * math.Exp(c.stride(gammaMove)), Scale: c.Kernel.Scale})
	}
	if c.priors.Scale.Free() {
		to := space.Kernel{Gamma: c.Kernel.Gamma, Scale: c.Kernel.Scale * math.Exp(c.stride(scaleMove))}
		if c.priors.Gamma.Free() {
			to.Gamma *= (c.unit + to.Scale) / (c.unit + c.Kernel.Scale)
		}
		c.tryKernel(scaleMove, to)
	}
}

// tryKernel also rescales the weights and their law, to keep the energy. That leaves the edges' rates and the priors in the ratio.
func (c *Chain) tryKernel(m move, to space.Kernel) {
	c.trial = c.tune(c.trial, to)
	logGrowth := math.Log(c.expose(c.kernel) / c.expose(c.trial))
	logRatio := c.lawPrior(c.scaled(logGrowth/2)) - c.lawPrior(c.Law) +
		c.priors.Gamma.LogDensity(to.Gamma) - c.priors.Gamma.LogDensity(c.Kernel.Gamma) +
		c.priors.Scale.LogDensity(to.Scale) - c.priors.Scale.LogDensity(c.Kernel.Scale)
	for e, count := range c.counts {
		logRatio += count * (logGrowth + math.Log(float64(c.trial.edges[e])/float64(c.kernel.edges[e])))
	}
	if c.accept(m, logRatio) {
		c.Kernel, c.kernel, c.trial = to, c.trial, c.kernel
		c.rescale(logGrowth / 2)
	}
}

// tunedKernel is a kernel, with its scale in the problem's unit, evaluated on all pairs and on the edges.
type tunedKernel struct {
	space.Kernel
	field field.Field
	edges []float32
}

// tune evaluates a kernel, reusing the storage of t unless that is nil.
func (c *Chain) tune(t *tunedKernel, kernel space.Kernel) *tunedKernel {
	if t == nil {
		t = &tunedKernel{field: field.Flat{}}
		if c.pairs != nil {
			t.field = field.NewDirect(c.pairs)
		}
	}
	t.Kernel = space.Kernel{Gamma: kernel.Gamma, Scale: kernel.Scale / c.unit}
	t.edges = c.lengths.Kernel(t.Kernel, t.edges)
	t.field.Tune(t.Kernel, c.mass)
	return t
}

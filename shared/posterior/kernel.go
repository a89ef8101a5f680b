package posterior

import (
	"math"
	"slices"

	"github.com/graphex/graphex/shared/space"
)

// kernelCoordinates straightens the ridge between γ and the scale. Data mostly fix the slope of log p against log
// distance at a typical edge, γ/(1 + scale/unit), so that stands for γ. The change has Jacobian 1.
func (p *Problem) kernelCoordinates(k space.Kernel) vector {
	return vector{math.Log(k.Gamma) - p.ridge(k.Scale), math.Log(k.Scale)}
}

func (p *Problem) kernelAt(coordinates vector) space.Kernel {
	scale := math.Exp(coordinates[1])
	return space.Kernel{Gamma: math.Exp(coordinates[0] + p.ridge(scale)), Scale: scale}
}

func (p *Problem) ridge(scale float64) float64 {
	if p.priors.Gamma.SD < 0.1 { // The prior holds γ more tightly than the data are likely to.
		return 0
	}
	return math.Log1p(scale / p.unit)
}

func (p *Problem) estimatesKernel() bool { return p.priors.Gamma.Free() || p.priors.Scale.Free() }

func (p *Problem) kernelPriors() [2]Prior { return [2]Prior{p.priors.Gamma, p.priors.Scale} }

// moveKernel proposes γ and the scale, with the firing times integrated out. A steeper kernel needs heavier nodes to
// explain the same edges, so each weight follows its response, and then all are rescaled to keep Πλ over the edges.
func (c *Chain) moveKernel(adapt bool) {
	to, logRatio := c.KernelProposal.draw(c.kernelCoordinates(c.Kernel), &c.Random)
	move := c.tryKernel(to)
	accepted := c.accept(logRatio + move.logRatio)
	if accepted {
		c.takeKernel(move)
	}
	if adapt {
		c.KernelProposal.tuneStep(accepted)
		c.KernelProposal.learn(c.kernelCoordinates(c.Kernel))
	}
}

// kernelMove is a change to the trial kernel. The weights are those before the rescaling that multiplies rates by growth.
type kernelMove struct {
	kernel                           space.Kernel
	weights, logWeights              []float64
	growth, energy, excess, logRatio float64
}

func (c *Chain) tryKernel(to vector) kernelMove {
	if c.trial == nil {
		c.trial = &tunedKernel{field: c.newField()}
	}
	move := kernelMove{kernel: c.kernelAt(to), weights: slices.Clone(c.Weights), logWeights: slices.Clone(c.LogWeights)}
	from := c.kernelCoordinates(c.Kernel)
	for i, response := range c.Response {
		shift := response[0]*(to[0]-from[0]) + response[1]*(to[1]-from[1])
		move.weights[i] *= math.Exp(shift)
		move.logWeights[i] += shift
		move.logRatio += (c.degree[i]-c.Measure.Sigma)*shift - c.Measure.Tilt*(move.weights[i]-c.Weights[i])
	}
	c.gatherMass(move.weights)
	energy := c.tune(c.trial, move.kernel) + c.localEnergy(move.weights)
	move.growth = math.Exp((c.kernel.logProduct - c.trial.logProduct) / float64(c.edges))
	move.energy, move.excess = move.growth*energy, c.logExcess(move.weights, c.trial.edges, move.growth)
	move.logRatio += move.excess - c.excess - (move.energy - c.energy) +
		c.kernelPrior(move.kernel) - c.kernelPrior(c.Kernel) + c.rescalingRatio(math.Sqrt(move.growth), c.trial.sieve)
	if !c.canCompare(move.energy) {
		move.logRatio = math.Inf(-1)
	}
	return move
}

func (c *Chain) takeKernel(move kernelMove) {
	c.Kernel, c.Weights, c.LogWeights = move.kernel, move.weights, move.logWeights
	c.kernel, c.trial = c.trial, c.kernel
	c.energy, c.excess = move.energy, move.excess
	c.rescale(math.Sqrt(move.growth))
}

func (c *Chain) kernelPrior(k space.Kernel) float64 {
	return c.priors.Gamma.LogDensity(k.Gamma) + c.priors.Scale.LogDensity(k.Scale)
}

// tune evaluates a kernel into t, and returns the energy between points.
func (c *Chain) tune(t *tunedKernel, kernel space.Kernel) float64 {
	kernel.Scale /= c.unit
	t.edges = c.lengths.Kernel(kernel, t.edges)
	product := newLogProduct()
	for _, p := range t.edges {
		product.times(float64(p))
	}
	t.logProduct = product.log()
	t.sieve = baseSieve * math.Exp(t.logProduct/float64(2*c.edges))
	return t.field.Tune(kernel, c.mass)
}

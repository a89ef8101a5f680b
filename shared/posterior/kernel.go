package posterior

import (
	"math"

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
		c.take(move)
	}
	if adapt {
		c.KernelProposal.tuneStep(accepted)
		c.KernelProposal.learn(c.kernelCoordinates(c.Kernel))
	}
}

// tryKernel shifts each weight by its response.
func (c *Chain) tryKernel(to vector) change {
	move := c.stay(c.Locations)
	move.kernel = c.kernelAt(to)
	from := c.kernelCoordinates(c.Kernel)
	for i, response := range c.Response {
		shift := response[0]*(to[0]-from[0]) + response[1]*(to[1]-from[1])
		move.weights[i] *= math.Exp(shift)
		move.logWeights[i] += shift
		move.logRatio += (c.degree[i]-c.Measure.Sigma)*shift - c.Measure.Tilt*(move.weights[i]-c.Weights[i])
	}
	return c.try(move)
}

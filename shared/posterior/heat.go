package posterior

import (
	"math"
	"slices"

	"github.com/graphex/graphex/shared/space"
)

// Heat flattens the kernel, by multiplying γ by 1 - heat. At a heat of 1 the edges say nothing of the locations,
// so a map forgets its folds. Annealing cools a chain once, and tempering trades heats between chains.

// AnnealingSweeps come first in the warm-up of a chain with latent locations.
const AnnealingSweeps = 400

func (*Problem) heated(kernel space.Kernel, heat float64) space.Kernel {
	return space.Kernel{Gamma: kernel.Gamma * (1 - heat), Scale: kernel.Scale}
}

// startHot scatters the missing locations. An estimated kernel is held, while the chain cools, at one steep
// enough to order them: left free, it would stay as flat as a random map suggests.
func (p *Problem) startHot(state *State) {
	near := func(prior Prior, value float64) float64 {
		wanted := math.Log(value) + 0.5*(state.Random.Float64()-0.5)
		return math.Exp(min(max(wanted, prior.Mean-prior.SD), prior.Mean+prior.SD))
	}
	state.Kernel = space.Kernel{Gamma: near(p.priors.Gamma, 2), Scale: near(p.priors.Scale, p.unit)}
	state.Heat, state.Locations = 1, slices.Clone(p.terrain.known)
	for i, missing := range p.terrain.missing {
		if missing {
			state.Locations[i] = p.sites[state.Random.Below(uint64(len(p.sites)))].Centre
		}
	}
}

// anneal cools slowly at first, since a map takes its shape while the kernel is weak.
func (c *Chain) anneal() {
	if c.WarmUps == unfoldingSweep && c.inBox() && c.terrain.dimensions() == 1 {
		c.unfold()
	}
	progress := float64(c.WarmUps+1) / float64(AnnealingSweeps)
	c.setHeat(1 - progress*(1+3*progress)/4)
}

// setHeat changes the heat, and rescales the weights to suit it.
func (c *Chain) setHeat(heat float64) {
	c.OfferHeat(heat)
	c.TakeHeat()
}

// Reheat moves a warm chain to another heat, and fits its proposals to the density there. It is part of a warm-up.
func (c *Chain) Reheat(heat float64) {
	if heat == c.Heat {
		return
	}
	c.setHeat(heat)
	for range 4 {
		c.climbMeasure()
		c.moveNodes()
		if c.estimatesKernel() {
			c.climbKernel()
		}
	}
}

// OfferHeat returns the log ratio of the density at another heat, with the weights rescaled, to the present one.
// The sum of two chains' ratios decides whether they swap. It must follow a sweep.
func (c *Chain) OfferHeat(heat float64) float64 {
	c.offer = c.stay(c.Locations)
	c.offer.heat = heat
	c.offer = c.try(c.offer)
	return c.offer.logRatio
}

// TakeHeat goes to the heat last offered.
func (c *Chain) TakeHeat() { c.take(c.offer) }

// Anchor makes the present kernel the one that heat pins an estimated kernel to. Chains that swap must share it.
func (c *Chain) Anchor() { c.Anchored = c.kernelCoordinates(c.Kernel) }

// pinning is the precision that heat adds to each of the kernel's coordinates.
func (c *Chain) pinning(heat float64) float64 { return 10 * float64(c.edges) * heat * heat }

// kernelPrior is a log density. Heat pins the kernel to its anchor, or else γ would rise to undo the heat.
func (c *Chain) kernelPrior(k space.Kernel, heat float64) float64 {
	logDensity := c.priors.Gamma.LogDensity(k.Gamma) + c.priors.Scale.LogDensity(k.Scale)
	for coordinate, x := range c.kernelCoordinates(k) {
		if c.kernelPriors()[coordinate].Free() {
			logDensity -= c.pinning(heat) * (x - c.Anchored[coordinate]) * (x - c.Anchored[coordinate]) / 2
		}
	}
	return logDensity
}

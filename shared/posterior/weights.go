package posterior

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// drawWeights redraws each site's grains and each seen node in turn, and leaves the energy up to date.
func (c *Chain) drawWeights() {
	redraw := c.drawPlace
	if c.terrain != nil {
		roamer := c.newRoamer()
		redraw = func(node int, _ float64) float64 { return roamer.redraw(node) }
		defer c.tuneEdges(c.kernel)
	}
	c.gatherMass(c.Weights)
	c.energy = c.kernel.field.Sweep(c.mass, func(point int, field float64) float64 {
		if point < len(c.sites) {
			return c.moveGrains(point, field)
		}
		return redraw(point-len(c.sites), field)
	})
	c.energy += c.localEnergy(c.Weights)
}

// drawPlace redraws the nodes at a place, given the field from elsewhere, and returns their total weight.
func (c *Chain) drawPlace(place int, field float64) (earlier float64) {
	later := c.mass[len(c.sites)+place]
	for i := int(c.firstNode[place]); i < int(c.firstNode[place+1]); i++ {
		later -= c.Weights[i]
		exposed := field + earlier + later - c.times.fromLater[i] - c.leftFromEarlier(i)
		c.drawWeight(i, c.Measure.Tilt+2*max(exposed, 0))
		earlier += c.Weights[i]
	}
	return earlier
}

func (c *Chain) drawWeight(i int, rate float64) {
	if shape := c.degree[i] - c.Measure.Sigma; c.selfLoops {
		c.Weights[i], c.LogWeights[i] = c.drawDampedGamma(shape, rate, 1-c.times.loopLeft[i])
	} else {
		c.Weights[i], c.LogWeights[i] = c.Random.GammaAndLog(shape, rate)
	}
}

// drawDampedGamma draws from the density w^(shape-1)·exp(-rate·w - damping·w²), by rejection from the gamma
// that replaces w² with its tangent at that gamma's own mean.
func (c *Chain) drawDampedGamma(shape, rate, damping float64) (weight, logWeight float64) {
	mean := 2 * shape / (rate + math.Sqrt(rate*rate+8*damping*shape))
	for {
		weight, logWeight = c.Random.GammaAndLog(shape, rate+2*damping*mean)
		if !(damping*(weight-mean)*(weight-mean) > c.Random.Exp()) {
			return weight, logWeight
		}
	}
}

func (c *Chain) gatherMass(weights []float64) {
	for site, dust := range c.Dust {
		c.mass[site] = dust + totalWeight(c.Grains[site])
	}
	for place, first := range c.firstNode[:len(c.firstNode)-1] {
		c.mass[len(c.sites)+place] = floats.Sum(weights[first:c.firstNode[place+1]])
	}
}

// localEnergy is the part of the energy that the field leaves out: that within each point.
func (c *Chain) localEnergy(weights []float64) float64 {
	energy := 0.0
	for k, site := range c.sites {
		energy += site.Affinity() * c.mass[k] * c.mass[k]
	}
	if c.selfLoops {
		energy += floats.Dot(weights, weights)
	}
	for place, first := range c.firstNode[:len(c.firstNode)-1] {
		earlier := 0.0
		for _, weight := range weights[first:c.firstNode[place+1]] {
			energy += 2 * weight * earlier
			earlier += weight
		}
	}
	return energy
}

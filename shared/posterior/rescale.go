package posterior

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// moveWeightScale rescales all weights by a factor drawn from its likelihood, in which the exposure is a gamma variate.
func (c *Chain) moveWeightScale() {
	growth := c.Random.Gamma(float64(c.edges)) / c.exposure()
	if c.canCompare(growth*c.energy) && c.accept(c.rescalingRatio(math.Sqrt(growth), c.kernel.sieve)) {
		c.rescale(math.Sqrt(growth))
		c.energy *= growth
	}
}

// rescale multiplies every weight by a factor, and changes the size and tilt to those of the process so scaled.
func (s *State) rescale(factor float64) {
	floats.Scale(factor, s.Weights)
	logFactor := math.Log(factor)
	floats.AddConst(logFactor, s.LogWeights)
	floats.Scale(factor, s.Dust)
	for _, grains := range s.Grains {
		for k, grain := range grains {
			grains[k] = Grain{factor * grain.Weight, logFactor + grain.LogWeight}
		}
	}
	floats.Scale(math.Pow(factor, s.Measure.Sigma), s.Sizes)
	s.Measure.Tilt /= factor
}

// rescalingRatio is the log ratio of a rescaling, likelihood apart. The process of weights is as probable
// as before, which leaves the priors and the split between dust and grains.
func (c *Chain) rescalingRatio(factor, newSieve float64) float64 {
	size, tilt := c.Size(), c.Measure.Tilt
	logRatio := c.priors.Size.LogDensity(size*math.Pow(factor, c.Measure.Sigma)) - c.priors.Size.LogDensity(size) +
		c.priors.Tilt.LogDensity(tilt/factor) - c.priors.Tilt.LogDensity(tilt) -
		(newSieve*factor-c.kernel.sieve)*floats.Sum(c.Dust)
	for site, grains := range c.Grains {
		for _, grain := range grains {
			before, _ := c.grainIntensity(site, grain.Weight, c.kernel.sieve)
			after, _ := c.grainIntensity(site, factor*grain.Weight, newSieve)
			logRatio += math.Log(factor * after / before)
		}
	}
	return logRatio
}

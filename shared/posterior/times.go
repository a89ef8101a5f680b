package posterior

import (
	"github.com/graphex/graphex/shared/rng"
)

// firingTimes holds, for each edge and self-loop, the time 1-τ left after it first fired. In that time nothing
// more is known of the pair, so its rate does not count against the weights.
type firingTimes struct {
	left, loopLeft []float64
	// fromLater[i] is Σ wⱼ pᵢⱼ (1-τᵢⱼ) over the later neighbours of i, when the times were drawn.
	fromLater []float64
}

func newFiringTimes(p *Problem) firingTimes {
	nodes := len(p.degree)
	return firingTimes{make([]float64, len(p.target)), make([]float64, nodes), make([]float64, nodes)}
}

// timeLeft draws 1-τ. An exponential's fractional part has the law of one conditioned to be below 1.
func timeLeft(random *rng.Stream, rate float64) float64 {
	time := random.Exp() / (rate + 1e-9)
	return float64(int64(time)+1) - time
}

func (c *Chain) drawFiringTimes() {
	weights, kernel, left, fromLater := c.Weights, c.kernel.edges, c.times.left, c.times.fromLater
	clear(fromLater)
	for i, weight := range weights {
		for e, end := c.firstEdge[i], c.firstEdge[i+1]; e < end; e++ {
			j, reach := c.target[e], weight*float64(kernel[e])
			left[e] = timeLeft(&c.Random, 2*reach*weights[j])
			fromLater[j] += reach * left[e]
		}
		if c.looped[i] {
			c.times.loopLeft[i] = timeLeft(&c.Random, weight*weight)
		}
	}
}

// leftFromEarlier is Σ wⱼ pᵢⱼ (1-τᵢⱼ) over the earlier neighbours of i.
func (c *Chain) leftFromEarlier(i int) (sum float64) {
	for e, end := c.firstEdge[i], c.firstEdge[i+1]; e < end; e++ {
		sum += c.Weights[c.target[e]] * float64(c.kernel.edges[e]) * c.times.left[e]
	}
	return sum
}

// exposure is the energy less Σ λ(1-τ) over the edges. Given the times, the likelihood is Πλ · exp(-exposure).
func (c *Chain) exposure() float64 {
	energy := c.energy
	for i, weight := range c.Weights {
		energy -= weight * (2*c.leftFromEarlier(i) + weight*c.times.loopLeft[i])
	}
	return energy
}

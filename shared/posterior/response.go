package posterior

import (
	"math"
	"slices"
)

// learnResponse finds how each node's likeliest weight follows the kernel, beyond the common rescaling: a remote
// node, say, must be heavier under a steeper one. Moving the weights so lets the kernel take steps as long as
// its posterior is wide. Any response leaves the posterior as it is.
func (c *Chain) learnResponse() {
	const shift = 0.02
	response := make([]vector, len(c.Weights))
	for k, prior := range c.kernelPriors() {
		if !prior.Free() {
			continue
		}
		for _, signed := range []float64{-shift, shift} {
			coordinates := c.kernelCoordinates(c.Kernel)
			coordinates[k] += signed
			for i, weight := range c.relaxedWeights(c.tryKernel(coordinates).growth) {
				response[i][k] += math.Log(weight) / (2 * signed)
			}
		}
	}
	if !slices.ContainsFunc(response, func(r vector) bool { return math.IsNaN(r[0] + r[1]) }) {
		c.Response = response
	}
}

// relaxedWeights moves a copy of the weights towards their conditional means under the trial kernel,
// with every rate multiplied by growth.
func (c *Chain) relaxedWeights(growth float64) []float64 {
	weights := slices.Clone(c.Weights)
	field, exposed := make([]float64, c.points()), make([]float64, len(weights))
	for range 12 {
		c.gatherMass(weights)
		c.trial.field.Sum(field, c.mass)
		for place, first := range c.firstNode[:len(c.firstNode)-1] {
			for i, point := first, len(c.sites)+place; i < c.firstNode[place+1]; i++ {
				exposed[i] = field[point] + c.mass[point] - weights[i]
			}
		}
		for i, weight := range weights {
			for e := c.firstEdge[i]; e < c.firstEdge[i+1]; e++ {
				j, p := c.target[e], float64(c.trial.edges[e])
				left := p * meanTimeLeft(2*growth*weight*weights[j]*p)
				exposed[i] -= left * weights[j]
				exposed[j] -= left * weight
			}
		}
		for i, weight := range weights { // Half steps, since all move at once.
			mean := (c.degree[i] - c.Measure.Sigma) / (c.Measure.Tilt + 2*growth*max(0, exposed[i]))
			weights[i] = math.Sqrt(max(weight, mean/4) * mean)
		}
	}
	return weights
}

// meanTimeLeft is the mean of timeLeft.
func meanTimeLeft(rate float64) float64 {
	rate = max(rate, 1e-4)
	return (1/linkPerRate(rate) - 1) / rate
}

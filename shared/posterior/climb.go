package posterior

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// climbKernel takes one step of Fisher scoring towards the likeliest kernel given the weights, and shapes the
// proposal from the curvature. It is for the start of warm-up only: a large graph's ridge is too long and too
// narrow to find by a random walk.
func (c *Chain) climbKernel() {
	from := c.kernelCoordinates(c.Kernel)
	var gradient, precision vector
	var slopes [2][]float64
	for k, prior := range c.kernelPriors() {
		slopes[k], precision[k] = make([]float64, len(c.lengths)), math.Inf(1)
		if prior.Free() {
			gradient[k] = c.differentiate(from, k, slopes[k])
			precision[k] = 1/(prior.SD*prior.SD) + sumOfProducts(slopes[k], slopes[k])
		}
	}
	cross := sumOfProducts(slopes[0], slopes[1])
	variance := vector{1 / (precision[0] - cross*cross/precision[1]), 1 / (precision[1] - cross*cross/precision[0])}
	covariance := -cross * variance[0] / precision[1]

	step := vector{variance[0]*gradient[0] + covariance*gradient[1], covariance*gradient[0] + variance[1]*gradient[1]}
	length := 1 / max(1, math.Hypot(step[0], step[1]))
	for range 4 {
		if move := c.tryKernel(vector{from[0] + length*step[0], from[1] + length*step[1]}); move.logRatio > 0 {
			c.takeKernel(move)
			break
		}
		length /= 3
	}
	// The weights are uncertain too, which widens the posterior.
	const widening = 2
	c.KernelProposal = Proposal{
		Mean: c.kernelCoordinates(c.Kernel), Step: 1,
		Variance: vector{widening * variance[0], widening * variance[1]}, Covariance: widening * covariance,
	}
}

// differentiate returns the derivative of the log density along one coordinate, and adds each edge's of log p to slopes.
func (c *Chain) differentiate(at vector, coordinate int, slopes []float64) (derivative float64) {
	for _, shift := range []float64{-0.01, 0.01} {
		shifted := at
		shifted[coordinate] += shift
		derivative += c.tryKernel(shifted).logRatio / (2 * shift)
		for e, p := range c.trial.edges {
			slopes[e] += (float64(p)/float64(c.kernel.edges[e]) - 1) / (2 * shift)
		}
	}
	return derivative
}

// sumOfProducts is taken about the means.
func sumOfProducts(x, y []float64) float64 {
	if len(x) < 2 {
		return 0
	}
	return stat.Covariance(x, y, nil) * float64(len(x)-1)
}

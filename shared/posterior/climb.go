package posterior

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// A large graph's posterior is too narrow to find by a random walk. So the first sweeps of a warm-up take Newton
// steps towards the likeliest parameters given the weights, and shape the proposals from the curvature there.

// paraboloid approximates a log density of two coordinates about a point. A fixed coordinate has infinite precision.
type paraboloid struct {
	at, gradient, precision vector
	cross                   float64
}

// climb offers ever shorter steps towards the summit until one is taken, and returns a proposal centred there.
func (p paraboloid) climb(take func(to vector) bool) Proposal {
	variance := vector{1 / (p.precision[0] - p.cross*p.cross/p.precision[1]), 1 / (p.precision[1] - p.cross*p.cross/p.precision[0])}
	covariance := -p.cross * variance[0] / p.precision[1]
	step := vector{variance[0]*p.gradient[0] + covariance*p.gradient[1], covariance*p.gradient[0] + variance[1]*p.gradient[1]}
	centre, length := p.at, 1/max(1, math.Hypot(step[0], step[1]))
	for range 4 {
		if to := (vector{p.at[0] + length*step[0], p.at[1] + length*step[1]}); take(to) {
			centre = to
			break
		}
		length /= 3
	}
	const widening = 2 // The weights are uncertain too.
	return Proposal{Mean: centre, Variance: vector{widening * variance[0], widening * variance[1]}, Covariance: widening * covariance, Step: 1}
}

// climbMeasure differentiates the density of σ and the tilt with the dust's field held, and each size at its mean.
func (c *Chain) climbMeasure() {
	known := c.summariseKnownNodes()
	dustField, trial := make([]float64, len(c.sites)), known.newLayer()
	c.sumAtSites(dustField, c.Dust)
	density := func(at vector) float64 {
		trial.measure = measureAt(at)
		logLaplace := known.fillSizes(trial, dustField, func(shape float64) float64 { return shape })
		return c.layerImportance(known, trial) - logLaplace
	}
	const h = 1e-3
	p := paraboloid{at: measureCoordinates(c.Measure)}
	near := func(x, y float64) float64 { return density(vector{p.at[0] + x, p.at[1] + y}) }
	here := near(0, 0)
	for k, ends := range [2]vector{{near(-h, 0), near(h, 0)}, {near(0, -h), near(0, h)}} {
		p.gradient[k] = (ends[1] - ends[0]) / (2 * h)
		p.precision[k] = 0.1 + math.Abs(2*here-ends[0]-ends[1])/(h*h)
	}
	bound := 0.99 * math.Sqrt(p.precision[0]*p.precision[1]) // Far from the summit the density need not be concave.
	p.cross = min(bound, max(-bound, (near(h, -h)+near(-h, h)-near(h, h)-near(-h, -h))/(4*h*h)))
	c.MeasureProposal = p.climb(func(to vector) bool { return density(to) > here })
	c.Measure = measureAt(c.MeasureProposal.Mean)
	c.settleDust()
}

// climbKernel takes the curvature from the edges alone, as Fisher scoring does.
func (c *Chain) climbKernel() {
	p := paraboloid{at: c.kernelCoordinates(c.Kernel)}
	var slopes [2][]float64
	for k, prior := range c.kernelPriors() {
		slopes[k], p.precision[k] = make([]float64, len(c.lengths)), math.Inf(1)
		if prior.Free() {
			p.gradient[k] = c.differentiateKernel(p.at, k, slopes[k])
			p.precision[k] = 0.1 + 1/(prior.SD*prior.SD) + c.pinning(c.Heat) + sumOfProducts(slopes[k], slopes[k])
		}
	}
	p.cross = sumOfProducts(slopes[0], slopes[1])
	c.KernelProposal = p.climb(func(to vector) bool {
		move := c.tryKernel(to)
		if move.logRatio > 0 {
			c.take(move)
		}
		return move.logRatio > 0
	})
}

// differentiateKernel returns the log density's derivative along a coordinate, and adds to slopes that of each edge's log p.
func (c *Chain) differentiateKernel(at vector, coordinate int, slopes []float64) (derivative float64) {
	for _, shift := range []float64{-0.01, 0.01} {
		shifted := at
		shifted[coordinate] += shift
		derivative += c.tryKernel(shifted).logRatio / (2 * shift)
		for e, p := range c.trial.edges {
			slopes[e] += math.Log(float64(p/c.kernel.edges[e])) / (2 * shift)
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

package finite

import "math"

// drawWeights redraws each weight in turn, given all the others.
func (c *Chain) drawWeights() {
	residents := make([][]int32, len(c.sites))
	for unseen, site := range c.Sites {
		residents[site] = append(residents[site], int32(c.graph.Nodes+unseen))
	}
	c.gatherMass()
	c.kernel.field.Sweep(c.mass, func(point int, field float64) float64 {
		if point >= len(c.sites) {
			return c.drawWeight(point-len(c.sites), field)
		}
		for _, atom := range residents[point] {
			before := c.weights[atom]
			c.mass[point] += c.drawWeight(int(atom), field+c.fromSamePoint(point, before)) - before
		}
		return c.mass[point]
	})
}

// drawWeight returns an atom's new weight. Observed self-loops add a factor exp(-w²), which is replaced by
// its tangent near the mode and put right by a Metropolis test.
func (c *Chain) drawWeight(atom int, field float64) float64 {
	degree, tangent := c.degrees[atom], 0.0
	if c.graph.SelfLoops {
		rate := c.Measure.Tilt + 2*field
		tangent = 2 * degree / (rate + math.Sqrt(rate*rate+8*degree))
	}
	logWeight := c.drawLog(&c.Random, degree, 2*(field+tangent))
	from, to := c.weights[atom], math.Exp(logWeight)
	if !c.graph.SelfLoops || (to-from)*(to+from-2*tangent) < c.Random.Exp() {
		c.LogWeights[atom], c.weights[atom] = logWeight, to
	}
	return c.weights[atom]
}

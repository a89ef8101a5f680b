package finite

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// LogLikelihood is that of the graph given every weight.
func (c *Chain) LogLikelihood() float64 {
	sum := -c.expose(c.kernel)
	for e, edge := range c.graph.Edges {
		if rate := c.rate(e); rate > 1e-100 {
			sum += logExpm1(rate)
		} else { // Near σ = 1 a weight can underflow.
			sum += math.Log(c.reach(e)) + c.LogWeights[edge[0]] + c.LogWeights[edge[1]]
		}
	}
	return sum
}

// reach is an edge's rate over the product of its weights.
func (c *Chain) reach(e int) float64 {
	if edge := c.graph.Edges[e]; edge[0] == edge[1] {
		return 1
	}
	return 2 * float64(c.kernel.edges[e])
}

func (c *Chain) rate(e int) float64 {
	edge := c.graph.Edges[e]
	return c.reach(e) * c.weights[edge[0]] * c.weights[edge[1]]
}

func (c *Chain) drawCounts() {
	clear(c.degrees)
	for e, edge := range c.graph.Edges {
		c.counts[e] = float64(c.Random.PositivePoisson(c.rate(e)))
		c.degrees[edge[0]] += c.counts[e]
		c.degrees[edge[1]] += c.counts[e]
	}
}

// expose returns the energy under a kernel, and sets each atom's exposure to half the energy's derivative in its weight.
func (c *Chain) expose(kernel *tunedKernel) (energy float64) {
	c.gatherMass()
	kernel.field.Sum(c.field, c.mass)
	for atom, weight := range c.weights {
		point := c.pointOf(atom)
		exposure := c.field[point] + c.fromSamePoint(point, weight)
		if c.graph.SelfLoops {
			exposure += weight
		}
		c.exposures[atom] = exposure
		energy += weight * exposure
	}
	return energy
}

// fromSamePoint is the field on one weight at a point from the rest of the mass there.
func (c *Chain) fromSamePoint(point int, weight float64) float64 {
	if point >= len(c.sites) {
		return 0
	}
	return c.sites[point].Affinity() * max(0, c.mass[point]-weight)
}

func (c *Chain) pointOf(atom int) int {
	if atom < c.graph.Nodes {
		return len(c.sites) + atom
	}
	return int(c.Sites[atom-c.graph.Nodes])
}

func (c *Chain) gatherMass() {
	clear(c.mass)
	for atom, weight := range c.weights {
		c.mass[c.pointOf(atom)] += weight
	}
}

// Unbounded reports that the chain must not go on, because its weights have grown beyond what the counts can hold.
func (c *Chain) Unbounded() bool { return !(floats.Max(c.weights) < 1e8) }

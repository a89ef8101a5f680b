package finite

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const leapfrogSteps = 20

// leapWeights moves all log weights along one Hamiltonian trajectory (Neal, 2011).
func (c *Chain) leapWeights() {
	start, velocity := slices.Clone(c.LogWeights), make([]float64, len(c.LogWeights))
	for atom := range velocity {
		velocity[atom] = c.Random.Normal() / math.Sqrt(c.inertia(atom))
	}
	step := c.Steps[leapfrogMove] * (0.5 + c.Random.Float64()) // A fixed length could match a hub's period.
	energy := c.expose(c.kernel)
	before := c.hamiltonian(energy, velocity)
	c.kick(velocity, step/2)
	for left := leapfrogSteps; left > 0; left-- {
		floats.AddScaled(c.LogWeights, step, velocity)
		c.exponentiate()
		energy = c.expose(c.kernel)
		c.kick(velocity, step*float64(min(left, 2))/2)
	}
	if !c.accept(leapfrogMove, before-c.hamiltonian(energy, velocity)) {
		c.LogWeights = start
		c.exponentiate()
	}
}

// inertia is about the precision of a log weight, so that one step length suits hubs and unseen atoms alike.
func (c *Chain) inertia(atom int) float64 { return c.degrees[atom] + 1 }

func (c *Chain) hamiltonian(energy float64, velocity []float64) float64 {
	sum := energy - c.logKept(c.LogWeights)
	for atom, v := range velocity {
		sum += c.inertia(atom)*v*v/2 - (c.degrees[atom]-c.Measure.Sigma)*c.LogWeights[atom] + c.Measure.Tilt*c.weights[atom]
	}
	return sum
}

// kick accelerates each log weight up the log density for a time.
func (c *Chain) kick(velocity []float64, time float64) {
	for atom, weight := range c.weights {
		slope := c.degrees[atom] - c.Measure.Sigma + c.keptSlope(c.LogWeights[atom]) - weight*(c.Measure.Tilt+2*c.exposures[atom])
		velocity[atom] += time * slope / c.inertia(atom)
	}
}

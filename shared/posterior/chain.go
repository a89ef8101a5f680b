package posterior

import (
	"math"

	"github.com/graphex/graphex/shared/field"
	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/space"
)

// Chain is a Markov chain on a problem's posterior. Between sweeps all its other fields follow from its State.
type Chain struct {
	State
	*Problem

	// kernel is tuned to State.Kernel, and trial to the latest proposal.
	kernel, trial *tunedKernel
	// mass is the total weight at each of the field's points.
	mass []float64
	// The log likelihood is Σ log λ + excess - energy.
	energy, excess float64
	times          firingTimes

	offer change
	// These are room for scatterFrom.
	toSites  field.Distances
	scatters []float32
}

// Start returns a chain whose parameters are scattered about the priors' centres.
func (p *Problem) Start(random rng.Stream) *Chain {
	scatter := func(prior Prior) float64 { return math.Exp(prior.Mean + min(prior.SD, 1)*(2*random.Float64()-1)) }
	state := State{
		Measure: levy.GeneralisedGamma{Sigma: 1 - scatter(p.priors.Sigma), Tilt: scatter(p.priors.Tilt)},
		Kernel:  space.Kernel{Gamma: scatter(p.priors.Gamma), Scale: scatter(p.priors.Scale)},
		Sizes:   make([]float64, len(p.sites)),
		Dust:    make([]float64, len(p.sites)),
		Grains:  make([][]Grain, len(p.sites)),
	}
	for _, degree := range p.degree {
		weight, logWeight := random.GammaAndLog(degree, math.Sqrt(4*float64(p.edges)))
		state.Weights, state.LogWeights = append(state.Weights, weight), append(state.LogWeights, logWeight)
	}
	state.Random = random
	if p.terrain != nil {
		p.startHot(&state)
	}
	c := p.Resume(state)
	c.rescale(baseSieve / c.kernel.sieve) // A kernel that is low on the edges needs heavier nodes.
	c.settleDust()
	return c
}

// Resume returns the chain that continues from a state, which it takes over.
func (p *Problem) Resume(state State) *Chain {
	c := &Chain{State: state, Problem: p, kernel: p.newTunedKernel(), times: newFiringTimes(p)}
	c.mass = make([]float64, p.points())
	c.tune(c.kernel, c.heated(c.Kernel, c.Heat), c.Locations)
	return c
}

// Sweep updates everything once.
func (c *Chain) Sweep() { c.sweep(false) }

// WarmUp is a sweep that also tunes the proposals, so its state is not a draw.
func (c *Chain) WarmUp() {
	c.sweep(true)
	c.WarmUps++
}

// The warm-up anneals any latent locations, climbs to the mode, and then learns the weights' response there.
const climbingSweeps = 24

func (c *Chain) sweep(adapt bool) {
	cold := c.WarmUps
	if c.terrain != nil {
		cold -= AnnealingSweeps
	}
	climbing := adapt && cold < climbingSweeps
	if climbing {
		c.climbMeasure()
	} else {
		c.moveMeasure(adapt)
	}
	c.moveNodes()
	switch {
	case adapt && cold < 0:
		c.anneal()
	case !c.estimatesKernel():
	case climbing:
		c.climbKernel()
	case adapt && cold == climbingSweeps:
		c.learnResponse()
	default:
		c.moveKernel(adapt)
	}
}

func (c *Chain) moveNodes() {
	c.drawFiringTimes()
	c.drawWeights()
	c.moveWeightScale()
	c.excess = c.logExcess(c.Weights, c.kernel.edges, 1)
	if c.inBox() && c.terrain.collective {
		c.moveCollectively()
	}
}

// Unbounded reports that the chain must not go on, because rates have grown so far beyond those that link a pair
// that rounding swamps the likelihood. That takes a graph in which next to nothing bounds the weights.
func (c *Chain) Unbounded() bool { return !(c.energy < 1e14*float64(c.edges)) }

// canCompare reports whether the likelihood is precise both now and at another energy. It is the small difference
// of the energy and the edges' rates, so a wild proposal could otherwise be accepted for its rounding error.
func (c *Chain) canCompare(energy float64) bool {
	meanRate := 1e3
	if c.layout == nil { // The flat field has double precision.
		meanRate = 1e9
	}
	return max(c.energy, energy) < meanRate*float64(c.edges)
}

// EachWeight yields the weight of every node, with its index in the graph.
func (c *Chain) EachWeight(yield func(node int, weight float64)) {
	for i, node := range c.original {
		yield(int(node), c.Weights[i])
	}
}

package posterior

import (
	"math"
	"slices"

	"github.com/graphex/graphex/shared/field"
	"github.com/graphex/graphex/shared/space"
)

// change is a proposal that alters the kernel's value between many pairs. The weights are those before
// the rescaling, which multiplies all rates by growth so as to keep Πλ over the edges.
type change struct {
	kernel                           space.Kernel
	heat                             float64
	locations                        []space.Point
	weights, logWeights              []float64
	growth, energy, excess, logRatio float64
}

// stay returns the change that alters only the locations.
func (c *Chain) stay(locations []space.Point) change {
	return change{kernel: c.Kernel, heat: c.Heat, locations: locations, weights: slices.Clone(c.Weights), logWeights: slices.Clone(c.LogWeights)}
}

// try evaluates a change into the trial kernel, and adds to its log ratio.
func (c *Chain) try(move change) change {
	if c.trial == nil {
		c.trial = c.newTunedKernel()
	}
	c.gatherMass(move.weights)
	energy := c.tune(c.trial, c.heated(move.kernel, move.heat), move.locations) + c.localEnergy(move.weights)
	move.growth = math.Exp((c.kernel.logProduct - c.trial.logProduct) / float64(c.edges))
	move.energy, move.excess = move.growth*energy, c.logExcess(move.weights, c.trial.edges, move.growth)
	move.logRatio += move.excess - c.excess - (move.energy - c.energy) +
		c.kernelPrior(move.kernel, move.heat) - c.kernelPrior(c.Kernel, c.Heat) + c.rescalingRatio(math.Sqrt(move.growth), c.trial.sieve)
	if !c.canCompare(move.energy) {
		move.logRatio = math.Inf(-1)
	}
	return move
}

// take makes the change last tried.
func (c *Chain) take(move change) {
	c.Kernel, c.Heat, c.Locations, c.Weights, c.LogWeights = move.kernel, move.heat, move.locations, move.weights, move.logWeights
	c.kernel, c.trial = c.trial, c.kernel
	c.energy, c.excess = move.energy, move.excess
	c.rescale(math.Sqrt(move.growth))
}

// tunedKernel is a kernel evaluated on all pairs and on the edges.
type tunedKernel struct {
	// kernel is heated, and its scale is in the problem's unit.
	kernel  space.Kernel
	field   field.Field
	lengths field.Distances
	edges   []float32
	// logProduct is Σ log p over the edges.
	logProduct float64
	// sieve parts dust from grains. It follows the kernel as the inverse of a typical weight does.
	sieve float64
}

func (p *Problem) newTunedKernel() *tunedKernel {
	t := &tunedKernel{field: p.newField(), lengths: p.lengths}
	if p.terrain != nil {
		t.lengths = field.NewDistances(len(p.lengths))
	}
	return t
}

// moving is the field of a problem with latent locations.
func (t *tunedKernel) moving() *field.Moving {
	moving, _ := t.field.(*field.Moving)
	return moving
}

// tune evaluates a kernel into t, and returns the energy between points.
func (c *Chain) tune(t *tunedKernel, kernel space.Kernel, locations []space.Point) float64 {
	t.kernel = space.Kernel{Gamma: kernel.Gamma, Scale: kernel.Scale / c.unit}
	if c.terrain == nil {
		c.tuneEdges(t)
		t.sieve = baseSieve * math.Exp(t.logProduct/float64(2*c.edges))
	} else { // The sieve must not change when a node moves.
		t.moving().Place(len(c.sites), locations...)
		c.tuneEdges(t)
		t.sieve = baseSieve * math.Sqrt(kernel.At(c.terrain.typicalEdge(kernel)))
	}
	return t.field.Tune(t.kernel, c.mass)
}

func (c *Chain) tuneEdges(t *tunedKernel) {
	if c.terrain != nil {
		t.moving().Between(t.lengths, len(c.sites), c.terrain.ends)
	}
	t.edges = t.lengths.Kernel(t.kernel, t.edges)
	product := newLogProduct()
	for _, p := range t.edges {
		product.times(float64(p))
	}
	t.logProduct = product.log()
}

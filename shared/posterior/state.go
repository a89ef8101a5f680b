package posterior

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/space"
)

// State is all that a chain's future depends on. It is plain data, to be copied or stored between sweeps.
type State struct {
	Measure levy.GeneralisedGamma
	Kernel  space.Kernel
	// Weights are those of the seen nodes, in the problem's order. Near σ = 1 a weight can underflow,
	// so its logarithm is kept too.
	Weights, LogWeights []float64

	// Locations is nil unless some are latent. It follows the graph's nodes.
	Locations []space.Point
	// Heat is 0 at the posterior, and Anchored is in the kernel's coordinates. See heat.go.
	Heat     float64
	Anchored vector

	// Sizes, Dust and Grains have an entry for each site. See unseen.go.
	Sizes, Dust []float64
	Grains      [][]Grain

	Random                          rng.Stream
	MeasureProposal, KernelProposal Proposal
	// Response is how far a kernel move shifts each log weight, per unit of each coordinate.
	Response []vector
	WarmUps  int
}

// Size is the model's size: the sum of the sites'.
func (s *State) Size() float64 { return floats.Sum(s.Sizes) }

// accept is the Metropolis test. It refuses NaN, and with it any proposal beyond the range of floating point.
func (s *State) accept(logRatio float64) bool {
	return logRatio > -s.Random.Exp() && !math.IsInf(logRatio, 1)
}

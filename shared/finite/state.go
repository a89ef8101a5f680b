package finite

import (
	"math"

	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/space"
)

// State is all that a chain's future depends on. It is plain data, to be copied or stored between sweeps.
type State struct {
	Law
	Kernel space.Kernel
	// LogWeights has an entry for each atom, and Sites for each unseen one.
	LogWeights []float64
	Sites      []int32

	Random  rng.Stream
	Steps   [moves]float64
	WarmUps int
}

// A move has a step length, which the warm-up tunes.
type move int

const (
	sigmaMove move = iota
	tiltMove
	cutoffMove
	gammaMove
	scaleMove
	leapfrogMove
	moves
)

// Size is that of the process which the atoms stand for.
func (s *State) Size() float64 { return s.sizeUnder(s.Law) }

func (s *State) sizeUnder(law Law) float64 {
	return float64(len(s.LogWeights)) * math.Exp(-law.logLaplace())
}

// accept is the Metropolis test, which refuses NaN. In a warm-up it also tunes the move's step.
func (c *Chain) accept(m move, logRatio float64) bool {
	accepted := logRatio > -c.Random.Exp() && !math.IsInf(logRatio, 1)
	if c.warmingUp {
		surprise := -0.44
		if m == leapfrogMove {
			surprise = -0.75
		}
		if accepted {
			surprise++
		}
		c.Steps[m] = min(2, c.Steps[m]*math.Exp(surprise/math.Sqrt(float64(c.WarmUps+10))))
	}
	return accepted
}

// stride draws a move's random walk step.
func (s *State) stride(m move) float64 { return s.Steps[m] * s.Random.Normal() }

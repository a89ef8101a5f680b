package sampler

import (
	"math"

	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/rng"
)

// flatness is how far the log density may vary over a step, and so about how often a draw has to evaluate it.
const flatness = 1.0 / 24

// band draws weights from a Lévy measure restricted to an interval: it picks a step on which the density is
// nearly flat, then rejects from a uniform.
type band struct {
	measure levy.GeneralisedGamma
	low     float64
	steps   []step
	// counts has a segment for each step, as long as the measure of the step.
	counts ruler
}

type step struct {
	low, width float64
	logPeak    float64
	// squeeze is the lowest density as a fraction of the highest.
	squeeze float64
}

// newBand covers the weights from high down to floor, or until their measure reaches count.
func newBand(measure levy.GeneralisedGamma, floor, high, count float64) *band {
	b := &band{measure: measure, low: high}
	for fall := 0.125; b.low > floor && b.counts.length < count; {
		next := newStep(measure, max(floor, b.low*(1-fall)), b.low)
		if next.squeeze < 1-flatness {
			fall *= 0.75
			continue
		}
		b.steps = append(b.steps, next)
		b.counts.add(next.count(measure))
		b.low, fall = next.low, min(0.125, fall*1.03)
	}
	b.counts.index(4)
	return b
}

// newStep relies on the density having a single mode.
func newStep(measure levy.GeneralisedGamma, low, high float64) step {
	atLow, atHigh := measure.LogDensity(low), measure.LogDensity(high)
	logPeak := max(atLow, atHigh)
	if mode := -(1 + measure.Sigma) / measure.Tilt; low < mode && mode < high {
		logPeak = measure.LogDensity(mode)
	}
	return step{low: low, width: high - low, logPeak: logPeak, squeeze: math.Exp(min(atLow, atHigh) - logPeak)}
}

// count is the measure of a step. The density is so flat on it that three Gauss points give ten digits.
func (s step) count(measure levy.GeneralisedGamma) float64 {
	density := func(at float64) float64 { return math.Exp(measure.LogDensity(s.low + s.width*at)) }
	offset := math.Sqrt(0.15)
	return s.width * (5*density(0.5-offset) + 8*density(0.5) + 5*density(0.5+offset)) / 18
}

func (b *band) draw(stream *rng.Stream) float64 {
	s := &b.steps[b.counts.locate(stream.Float64()*b.counts.length)]
	for {
		w, height := s.low+s.width*stream.Float64(), stream.Float64()
		if height < s.squeeze || height < math.Exp(b.measure.LogDensity(w)-s.logPeak) {
			return w
		}
	}
}

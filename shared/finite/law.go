package finite

import (
	"math"

	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/rng"
)

// Law is the exponentially tilted BFRY density ρ(w)(1 - exp(-ζw))/ψ(ζ): the measure ρ, of Laplace exponent ψ,
// with the weights below about 1/ζ cut off. L such atoms stand for a process of size L/ψ(ζ).
type Law struct {
	Measure levy.GeneralisedGamma
	// LogCutoff is log ζ. At a small σ, ζ itself overflows.
	LogCutoff float64
}

// lawOf returns the law under which each atom stands for the given size.
func lawOf(measure levy.GeneralisedGamma, sizePerAtom float64) Law {
	span := math.Log1p(measure.Sigma/sizePerAtom/math.Pow(measure.Tilt, measure.Sigma)) / measure.Sigma
	return Law{measure, math.Log(measure.Tilt) + logExpm1(span)}
}

// span is log(1 + ζ/rate).
func (l Law) span(rate float64) float64 {
	x := l.LogCutoff - math.Log(rate)
	return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x)))
}

// logLaplace is log ψ(ζ).
func (l Law) logLaplace() float64 {
	sigma, tilt := l.Measure.Sigma, l.Measure.Tilt
	return sigma*math.Log(tilt) + logExpm1(sigma*l.span(tilt)) - math.Log(sigma)
}

// logElasticity is the logarithm of d log ψ(ζ) / d log ζ.
func (l Law) logElasticity() float64 {
	tilt := l.Measure.Tilt
	return l.LogCutoff + (l.Measure.Sigma-1)*(math.Log(tilt)+l.span(tilt)) - l.logLaplace()
}

// Beyond this log ζw, exp(-ζw) is lost in rounding.
const uncut = 3.7

// logKept is Σ log(1 - exp(-ζw)).
func (l Law) logKept(logWeights []float64) (sum float64) {
	for _, logWeight := range logWeights {
		if x := l.LogCutoff + logWeight; x < -40 {
			sum += x
		} else if x < uncut {
			sum += math.Log(-math.Expm1(-math.Exp(x)))
		}
	}
	return sum
}

// keptSlope is the derivative of log(1 - exp(-ζw)) in log w.
func (l Law) keptSlope(logWeight float64) float64 {
	x := l.LogCutoff + logWeight
	if x >= uncut {
		return 0
	}
	cut := math.Exp(max(x, -15)) // That is precise enough to steer by, and Exp is much faster than Expm1.
	return cut / (math.Exp(cut) - 1)
}

// drawLog draws log w from the density times w^count·exp(-extra·w). As 1 - exp(-ζw) = ∫ w·exp(-uw) du up to ζ,
// w is a gamma variate of rate tilt + extra + u, and the logarithm of that rate is a truncated exponential.
func (l Law) drawLog(random *rng.Stream, count, extra float64) float64 {
	shape, rate := count-l.Measure.Sigma, l.Measure.Tilt+extra
	stretch := -math.Log1p(random.Float64()*math.Expm1(-shape*l.span(rate))) / shape
	_, logWeight := random.GammaAndLog(shape+1, rate)
	return logWeight - stretch
}

// scaled is the law of the weights multiplied by a factor.
func (l Law) scaled(logFactor float64) Law {
	l.Measure.Tilt *= math.Exp(-logFactor)
	l.LogCutoff -= logFactor
	return l
}

// logExpm1 is log(exp(x) - 1).
func logExpm1(x float64) float64 { return x + math.Log(-math.Expm1(-x)) }

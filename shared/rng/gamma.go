package rng

import (
	"math"
	"math/rand/v2"
)

// Normal returns a standard normal variate.
func (s *Stream) Normal() float64 {
	return rand.New(s).NormFloat64()
}

// Gamma returns a gamma variate of rate 1. A shape that is not positive and finite gives 0.
func (s *Stream) Gamma(shape float64) float64 {
	if !(shape > 0 && shape <= math.MaxFloat64) {
		return 0
	}
	if shape < 1 {
		return s.Gamma(shape+1) * math.Exp(-s.Exp()/shape)
	}
	// Marsaglia and Tsang (2000).
	d := shape - 1.0/3
	spread := 1 / math.Sqrt(9*d)
	for {
		x := s.Normal()
		v := 1 + spread*x
		if v <= 0 {
			continue
		}
		v *= v * v
		if u := s.Float64(); u < 1-0.0331*(x*x)*(x*x) || math.Log(u) < x*x/2+d*(1-v+math.Log(v)) {
			return d * v
		}
	}
}

// GammaAndLog returns a gamma variate of a positive rate and its logarithm, which stays right when a
// tiny shape makes the variate underflow.
func (s *Stream) GammaAndLog(shape, rate float64) (value, logValue float64) {
	if shape >= 1 {
		value = s.Gamma(shape) / rate
		return value, math.Log(value)
	}
	value = s.Gamma(shape+1) / rate
	logShrink := -s.Exp() / shape
	return value * math.Exp(logShrink), math.Log(value) + logShrink
}

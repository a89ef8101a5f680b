package posterior

import "math"

// Prior is a normal density for the logarithm of a positive quantity.
type Prior struct{ Mean, SD float64 }

// Fixed returns the prior that holds γ or the scale at a positive value.
func Fixed(value float64) Prior { return Prior{Mean: math.Log(value)} }

// Free reports whether the quantity is estimated.
func (p Prior) Free() bool { return p.SD > 0 }

// LogDensity is that of the logarithm of value, up to a constant.
func (p Prior) LogDensity(value float64) float64 {
	if !p.Free() {
		return 0
	}
	z := (math.Log(value) - p.Mean) / p.SD
	return -z * z / 2
}

// Priors are independent. Sigma is the prior of 1 - σ.
type Priors struct{ Size, Sigma, Tilt, Gamma, Scale Prior }

// DefaultPriors are proper and weak. The scale's is centred on a typical distance in the data,
// so that the unit of distance changes nothing else.
func DefaultPriors(typicalDistance float64) Priors {
	return Priors{
		Size:  Prior{5, 5},
		Sigma: Prior{0, 2},
		Tilt:  Prior{0, 3},
		Gamma: Prior{0, 1},
		Scale: Prior{math.Log(typicalDistance), 3},
	}
}

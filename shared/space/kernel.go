package space

import "math"

// Kernel is the thesis's power law p(r) = (1 + r/scale)^-γ.
type Kernel struct {
	Gamma float64
	Scale float64
}

// At is the factor, between 0 and 1, by which a distance lowers a link's rate.
func (k Kernel) At(distance float64) float64 {
	return math.Exp(-k.Gamma * math.Log1p(distance/k.Scale))
}

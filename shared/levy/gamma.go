// Package levy has the Lévy measures that node weights are drawn from.
package levy

import "math"

// GeneralisedGamma is the measure w^(-1-σ) exp(-cw) dw / Γ(1-σ) of Brix (1999), for σ < 1 and c > 0.
type GeneralisedGamma struct {
	Sigma float64
	Tilt  float64
}

// LogDensity is the logarithm of the measure's density at w.
func (g GeneralisedGamma) LogDensity(w float64) float64 {
	logNorm, _ := math.Lgamma(1 - g.Sigma)
	return -(1+g.Sigma)*math.Log(w) - g.Tilt*w - logNorm
}

// Laplace is the Laplace exponent ψ(s) = ∫ (1 - exp(-sw)) ρ(dw) = ((s+c)^σ - c^σ)/σ.
func (g GeneralisedGamma) Laplace(s float64) float64 {
	logRatio := math.Log1p(s / g.Tilt)
	if g.Sigma == 0 {
		return logRatio
	}
	return math.Pow(g.Tilt, g.Sigma) * math.Expm1(g.Sigma*logRatio) / g.Sigma
}

// Mass is the expected total weight ∫ w ρ(dw) in one unit of size.
func (g GeneralisedGamma) Mass() float64 {
	return math.Pow(g.Tilt, g.Sigma-1)
}

// Support is the range of weights outside which lies less than 1e-20 of the total weight.
func (g GeneralisedGamma) Support() (lightest, heaviest float64) {
	shape := max(0, -g.Sigma)
	spread := 10 * math.Sqrt(shape)
	return max(0, shape-spread) / g.Tilt, (shape + spread + 50) / g.Tilt
}

package posterior

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// LogLikelihood is that of the graph given every weight, at the end of a sweep.
func (c *Chain) LogLikelihood() float64 {
	// Σ log λ is summed by node, where it is safe from underflow.
	logRates := floats.Dot(c.degree, c.LogWeights) + c.kernel.logProduct + math.Ln2*float64(len(c.target))
	return logRates + c.excess - c.energy
}

// logExcess is Σ log((exp(λ) - 1)/λ) over the edges, with every rate multiplied by growth.
func (p *Problem) logExcess(weights []float64, kernel []float32, growth float64) (sum float64) {
	saturation := newLogProduct()
	for i, weight := range weights {
		reach := 2 * growth * weight
		for e, end := p.firstEdge[i], p.firstEdge[i+1]; e < end; e++ {
			rate := reach * weights[p.target[e]] * float64(kernel[e])
			sum += rate
			saturation.times(linkPerRate(rate))
		}
		if p.looped[i] {
			rate := growth * weight * weight
			sum += rate
			saturation.times(linkPerRate(rate))
		}
	}
	return sum + saturation.log()
}

// linkPerRate is (1 - exp(-λ))/λ.
func linkPerRate(rate float64) float64 {
	if rate < 1 { // A Padé approximant, within 4·10⁻⁸ λ⁸.
		square := rate * rate
		return (1 + square*(1.0/42)) / (1 + rate/2 + square*(3.0/28+rate*(1.0/84)+square*(1.0/1680)))
	}
	return (1 - math.Exp(-rate)) / rate
}

// logProduct sums the logarithms of factors that are at most about 1, taking few of them.
type logProduct struct{ banked, product float64 }

func newLogProduct() logProduct { return logProduct{product: 1} }

func (p *logProduct) times(factor float64) {
	if p.product *= factor; p.product < 0x1p-500 {
		p.banked, p.product = p.banked-500*math.Ln2, p.product*0x1p500
	}
}

func (p *logProduct) log() float64 { return p.banked + math.Log(p.product) }

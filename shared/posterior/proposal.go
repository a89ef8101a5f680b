package posterior

import (
	"math"

	"github.com/graphex/graphex/shared/rng"
)

// vector holds the logarithms of two parameters.
type vector = [2]float64

// Proposal is a Crank–Nicolson step that is reversible for a Student t fitted to the chain's past (Grumitt,
// Karamanis and Seljak, 2024). Short steps make it a random walk, and a Step of 1 makes independent proposals.
type Proposal struct {
	// A coordinate of variance 0 is fixed.
	Mean, Variance vector
	Covariance     float64
	Step           float64
	// Tuned and Learnt count adaptations, which shrink as they go.
	Tuned, Learnt float64
}

const (
	degreesOfFreedom = 5
	targetAcceptance = 0.35
	// Where noise in the ratio keeps acceptance below its target, still shorter steps would not help.
	minStep = 0.1
)

// draw returns a proposal and its Hastings term.
func (p *Proposal) draw(from vector, random *rng.Stream) (to vector, logRatio float64) {
	// The lower Cholesky factor is [[first, 0], [shear, second]].
	first := math.Sqrt(p.Variance[0])
	shear := divide(p.Covariance, first)
	second := math.Sqrt(max(p.Variance[1]-shear*shear, 1e-6*p.Variance[1]))
	var white vector
	white[0] = divide(from[0]-p.Mean[0], first)
	white[1] = divide(from[1]-p.Mean[1]-shear*white[0], second)

	shape := degreesOfFreedom / 2.0
	for _, variance := range p.Variance {
		if variance > 0 {
			shape += 0.5
		}
	}
	before := degreesOfFreedom + white[0]*white[0] + white[1]*white[1]
	noise := p.Step * math.Sqrt(before/(2*random.Gamma(shape)))
	for k, variance := range p.Variance {
		if variance > 0 {
			white[k] = math.Sqrt(1-p.Step*p.Step)*white[k] + noise*random.Normal()
		}
	}
	after := degreesOfFreedom + white[0]*white[0] + white[1]*white[1]
	return vector{p.Mean[0] + first*white[0], p.Mean[1] + shear*white[0] + second*white[1]}, shape * math.Log(after/before)
}

func divide(x, sd float64) float64 {
	if sd == 0 {
		return 0
	}
	return x / sd
}

func (p *Proposal) tuneStep(accepted bool) {
	p.Tuned++
	surprise := -targetAcceptance
	if accepted {
		surprise++
	}
	p.Step = min(1, max(minStep, p.Step*math.Exp(2*surprise/math.Pow(p.Tuned+3, 0.6))))
}

// learn updates the moments, with weights that forget the early part of the chain.
func (p *Proposal) learn(x vector) {
	p.Learnt++
	rate := 2.5 / (p.Learnt + 25)
	var offset vector
	for k := range x {
		if p.Variance[k] > 0 {
			offset[k] = x[k] - p.Mean[k]
			p.Mean[k] += rate * offset[k]
			p.Variance[k] = (1 - rate) * (p.Variance[k] + rate*offset[k]*offset[k])
		}
	}
	p.Covariance = (1 - rate) * (p.Covariance + rate*offset[0]*offset[1])
}

package heldout

import (
	"context"
	"math"

	"github.com/graphex/graphex/shared/fitted"
)

// draws is how many of a fit's draws a prediction averages.
const draws = 32

// byDraw holds one quantity in each of them.
type byDraw [draws]float64

// Model is a fit of a fold's training edges.
type Model struct {
	*fitted.Fit
	// Nodes gives each of the fit's nodes its index in the whole graph.
	Nodes []int32
}

// predictor gives the chances of links among a fold's tested nodes.
type predictor struct {
	kernels *fitted.Table[*byDraw]
	// weights follow the tested nodes.
	weights []byDraw
}

func (f *Fold) newPredictor(ctx context.Context, m Model) (*predictor, error) {
	p := &predictor{weights: make([]byDraw, len(f.tested))}
	p.kernels = fitted.NewTable(m.Draws[0].Kernel.Scale, func(distance float64) *byDraw {
		kernels := new(byDraw)
		for k := range kernels {
			if kernels[k] = 1; m.Spatial() {
				kernels[k] = m.Pick(k, draws).Kernel.At(distance)
			}
		}
		return kernels
	})
	trained := make([]byDraw, len(m.Nodes))
	for k := range draws {
		for i, weight := range m.Pick(k, draws).Weights {
			trained[i][k] = 2 * float64(weight)
		}
	}
	linkedTo := make([]int, f.graph.Nodes)
	for t := 0; t < len(f.tested) && ctx.Err() == nil; t++ {
		f.markNeighbours(t, linkedTo)
		var missed byDraw
		var hits [draws][]float64
		for i, node := range m.Nodes {
			kernels, doubled := p.kernels.At(f.distance(f.tested[t], node)), &trained[i]
			if linkedTo[node] == t+1 {
				for k := range hits {
					hits[k] = append(hits[k], doubled[k]*kernels[k])
				}
				continue
			}
			for k := range missed {
				missed[k] += doubled[k] * kernels[k]
			}
		}
		for k := range draws {
			measure := m.Pick(k, draws).Measure
			p.weights[t][k] = likeliestWeight(measure.Sigma, measure.Tilt+missed[k], hits[k])
		}
	}
	return p, ctx.Err()
}

// markNeighbours sets the entries of a tested node's neighbours to one more than its position.
func (f *Fold) markNeighbours(t int, linkedTo []int) {
	for _, neighbour := range f.neighbours.Of(f.tested[t]) {
		linkedTo[neighbour] = t + 1
	}
}

func (f *Fold) distance(a, b int32) float64 {
	return f.graph.Geometry.Distance(f.graph.Locations[a], f.graph.Locations[b])
}

// likeliestWeight is the mode of log w under the density w^(-1-σ)·exp(-rate·w)·Π(1 - exp(-hit·w)), which is also
// the mean of w unless links are near certain. The slope is convex in w, so Newton's steps rise to its root.
func likeliestWeight(sigma, rate float64, hits []float64) (w float64) {
	for range 50 {
		slope, fall := -sigma-rate*w, rate
		for _, hit := range hits {
			if x := hit * w; x < 1e-4 {
				slope, fall = slope+1-x/2, fall+hit/2
			} else if x < 40 {
				share := x / math.Expm1(x)
				slope, fall = slope+share, fall+share*(x+share-1)/w
			}
		}
		if w += slope / fall; slope/fall < 1e-4*w {
			break
		}
	}
	return w
}

// logScore is the log probability of what happened to a pair of tested nodes.
func (p *predictor) logScore(s, t int, distance float64, linked bool) float64 {
	kernels, a, b, chance := p.kernels.At(distance), &p.weights[s], &p.weights[t], 0.0
	for k := range kernels {
		if rate := 2 * a[k] * b[k] * kernels[k]; rate < 0.05 {
			chance += rate * (1 - rate*(0.5-rate*(1.0/6)))
		} else {
			chance += 1 - math.Exp(-rate)
		}
	}
	if chance /= draws; !linked {
		chance = 1 - chance
	}
	return math.Log(max(chance, 1e-15))
}

package heldout

import (
	"context"
	"math"
)

// Tally sums two models' scores over held-out pairs. Tallies of folds add, field by field.
type Tally struct {
	Nodes, Pairs, Edges float64
	// Scores are log probabilities.
	Candidate, Baseline float64
	// With g a node's gain over all its pairs and d its edges among them, these are Σg², Σgd and Σd².
	GainSquares, Products, DegreeSquares float64
}

// Score compares two fits of the fold's training edges on every pair of its tested nodes.
func (f *Fold) Score(ctx context.Context, candidate, baseline Model) (tally Tally, err error) {
	var predictors [2]*predictor
	for k, m := range []Model{candidate, baseline} {
		if predictors[k], err = f.newPredictor(ctx, m); err != nil {
			return tally, err
		}
	}
	gains, degrees, linkedTo := make([]float64, len(f.tested)), make([]float64, len(f.tested)), make([]int, f.graph.Nodes)
	for t := 0; t < len(f.tested) && ctx.Err() == nil; t++ {
		f.markNeighbours(t, linkedTo)
		for s, other := range f.tested[:t] {
			distance, linked := f.distance(f.tested[t], other), linkedTo[other] == t+1
			first, second := predictors[0].logScore(s, t, distance, linked), predictors[1].logScore(s, t, distance, linked)
			tally.Pairs, tally.Candidate, tally.Baseline = tally.Pairs+1, tally.Candidate+first, tally.Baseline+second
			gains[s], gains[t] = gains[s]+first-second, gains[t]+first-second
			if linked {
				tally.Edges, degrees[s], degrees[t] = tally.Edges+1, degrees[s]+1, degrees[t]+1
			}
		}
	}
	for t, gain := range gains {
		tally.Add(Tally{Nodes: 1, GainSquares: gain * gain, Products: gain * degrees[t], DegreeSquares: degrees[t] * degrees[t]})
	}
	return tally, ctx.Err()
}

// Add pools another fold's tally.
func (t *Tally) Add(other Tally) {
	*t = Tally{
		t.Nodes + other.Nodes, t.Pairs + other.Pairs, t.Edges + other.Edges, t.Candidate + other.Candidate, t.Baseline + other.Baseline,
		t.GainSquares + other.GainSquares, t.Products + other.Products, t.DegreeSquares + other.DegreeSquares,
	}
}

// Gain is the candidate's lead in log score for each held-out edge. Pairs that share a node are dependent, so the
// standard error is that of a jackknife over nodes, to first order.
func (t Tally) Gain() (gain, standardError float64) {
	gain = (t.Candidate - t.Baseline) / t.Edges
	return gain, math.Sqrt(max(0, t.GainSquares-2*gain*t.Products+gain*gain*t.DegreeSquares)) / t.Edges
}

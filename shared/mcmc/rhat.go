package mcmc

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// normalScores replaces each draw by the normal quantile of its rank among all, with ties sharing their mean rank.
func normalScores(chains [][]float64) [][]float64 {
	sorted := slices.Concat(chains...)
	order, scores := make([]int, len(sorted)), make([]float64, len(sorted))
	floats.Argsort(sorted, order)
	for first, end := 0, 0; first < len(sorted); first = end {
		for end < len(sorted) && sorted[end] == sorted[first] {
			end++
		}
		rank := float64(first+1+end) / 2
		score := distuv.UnitNormal.Quantile((rank - 3.0/8) / (float64(len(sorted)) + 1.0/4))
		for _, draw := range order[first:end] {
			scores[draw] = score
		}
	}
	return slices.Collect(slices.Chunk(scores, len(chains[0])))
}

// variances returns the mean variance within chains, and the estimate of the posterior's that adds the spread
// between them.
func variances(chains [][]float64) (within, pooled float64) {
	means := make([]float64, len(chains))
	for i, chain := range chains {
		mean, variance := stat.MeanVariance(chain, nil)
		means[i] = mean
		within += variance / float64(len(chains))
	}
	draws := float64(len(chains[0]))
	return within, within*(draws-1)/draws + stat.Variance(means, nil)
}

func rhat(chains [][]float64) float64 {
	within, pooled := variances(chains)
	return math.Sqrt(pooled / within)
}

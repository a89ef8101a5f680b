// Package mcmc summarises Markov chains and judges their convergence, as Vehtari, Gelman, Simpson, Carpenter and
// Bürkner (2021) recommend and R's posterior package computes.
//
// Every function takes one quantity's draws as chains of equal length. A diagnostic that is undefined, because the
// draws are too few, constant or not finite, is NaN.
package mcmc

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Summary describes a quantity's posterior, and how far the chains can be trusted on it.
type Summary struct {
	Mean, SD, Median, Q025, Q975 float64
	// Rhat is the larger of the rank-normalised split R-hats of the draws and of their distances from the median.
	Rhat float64
	// ESSBulk is the effective number of draws for the centre, and ESSTail that for the 5% and 95% quantiles.
	ESSBulk, ESSTail float64
}

// Summarise takes O(n log n) time for n draws in all.
func Summarise(chains [][]float64) Summary {
	sorted := slices.Concat(chains...)
	slices.Sort(sorted)
	s := Summary{Median: Quantile(sorted, 0.5), Q025: Quantile(sorted, 0.025), Q975: Quantile(sorted, 0.975)}
	s.Mean, s.SD = stat.MeanStdDev(sorted, nil)
	s.Rhat, s.ESSBulk, s.ESSTail = math.NaN(), math.NaN(), math.NaN()
	if sum := floats.Sum(sorted); math.IsNaN(sum) || math.IsInf(sum, 0) || len(sorted) < 4*len(chains) {
		return s
	}

	halves := split(chains)
	bulk := normalScores(halves)
	folded := normalScores(transform(halves, func(x float64) float64 { return math.Abs(x - s.Median) }))
	s.Rhat, s.ESSBulk = math.Max(rhat(bulk), rhat(folded)), effectiveSize(bulk)
	quantileSize := func(probability float64) float64 {
		quantile := Quantile(sorted, probability)
		return effectiveSize(transform(halves, func(x float64) float64 {
			if x <= quantile {
				return 1
			}
			return 0
		}))
	}
	s.ESSTail = math.Min(quantileSize(0.05), quantileSize(0.95))
	return s
}

// Quantile interpolates between sorted values as R does by default (type 7), which gonum's quantiles do not.
func Quantile(sorted []float64, probability float64) float64 {
	if len(sorted) == 0 {
		return math.NaN()
	}
	whole, fraction := math.Modf(probability * float64(len(sorted)-1))
	below, above := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return below + fraction*(above-below)
}

// split halves each chain, so that a drift looks like a disagreement. The middle draw of an odd length is dropped.
func split(chains [][]float64) (halves [][]float64) {
	for _, chain := range chains {
		half := len(chain) / 2
		halves = append(halves, chain[:half], chain[len(chain)-half:])
	}
	return halves
}

func transform(chains [][]float64, f func(float64) float64) [][]float64 {
	transformed := make([][]float64, len(chains))
	for i, chain := range chains {
		transformed[i] = make([]float64, len(chain))
		for j, x := range chain {
			transformed[i][j] = f(x)
		}
	}
	return transformed
}

// Package predictive checks a fit by comparing the observed graph with graphs sampled from the posterior.
package predictive

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/graphex/graphex/shared/fitted"
	"github.com/graphex/graphex/shared/rng"
)

// Checks are the comparisons of one fit. They are empty if the posterior allows graphs too large to sample.
type Checks struct {
	Replicates int
	// Statistics describe the whole graph. Degrees are shares of its nodes, and Lengths of its edges.
	Statistics, Degrees, Lengths []Check
	// twinShares sums, over the replicates, the share of wedges whose ends borrowed one location.
	twinShares float64
}

// Check compares one statistic.
type Check struct {
	Name string
	// From and Below bound a share's range.
	From, Below float64
	Observed    float64
	// Replicated has the statistic of each sampled graph.
	Replicated []float64
	// grain is what one node or edge adds to the statistic, or 0 if it is not a count.
	grain float64
	// inflation is the part of the replicates' value that may be due to borrowed locations.
	inflation float64
}

// Replicates is how many graphs to sample, so that they cost a small share of a fit of so many sweeps in all.
// One less than a multiple of 40 makes the 95% band exact.
func Replicates(sweeps int) int { return 40*min(max(sweeps/2000, 1), 5) - 1 }

// Run samples the replicates, each from another draw while they last.
func Run(ctx context.Context, fit *fitted.Fit, replicates int, random rng.Stream) (*Checks, error) {
	checks, replicator := observe(fit), fitted.NewReplicator(fit)
	for k := range replicates {
		graph, err := replicator.NewNodes(fit.Pick(k, replicates), random.Uint64())
		if errors.Is(err, fitted.ErrTooLarge) { // Bands without such graphs would be too narrow.
			return new(Checks), nil
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		checks.addReplicate(fit, graph)
	}
	// Twins bunch nodes together, which adds high degrees when each node has few others within reach.
	for k, check := range checks.Degrees {
		checks.Degrees[k].inflation = 1 - math.Pow(1-checks.twinShares/float64(replicates), check.Below-2)
	}
	return checks, nil
}

// Band returns the replicates' median, and the order statistics between which one more falls 95% of the time.
func (c Check) Band() (low, median, high float64) {
	sorted := slices.Sorted(slices.Values(c.Replicated))
	outer := max((len(sorted)+1)/40-1, 0)
	return sorted[outer], sorted[len(sorted)/2], sorted[len(sorted)-1-outer]
}

// Outside reports whether the data lie outside the band, as 1 check in 20 may under a true model.
func (c Check) Outside() bool {
	low, _, high := c.Band()
	return c.Observed < low || c.Observed > high
}

// Missed reports a gap that is clear, at half as far again as the band reaches, and large enough to matter.
// Roots make the spread of a small count more even.
func (c Check) Missed() bool {
	low, median, high := c.Band()
	end := high
	if c.Observed < median {
		end = low
	}
	reach := func(x float64) float64 { return math.Abs(math.Sqrt(x) - math.Sqrt(median)) }
	gap := math.Abs(c.Observed - median)
	return reach(c.Observed) > 1.5*reach(end) && gap > max(0.1*max(c.Observed, median), 3.5*c.grain) &&
		(c.Observed > median || gap > c.inflation*median)
}

package rng

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// checkDistribution compares the share of draws at or below each point with the distribution function.
func checkDistribution(t *testing.T, draws int, draw func() float64, cdf func(float64) float64, points []float64) {
	t.Helper()
	below := make([]float64, len(points))
	for range draws {
		x := draw()
		for i, point := range points {
			if x <= point {
				below[i]++
			}
		}
	}
	for i, point := range points {
		p, n := cdf(point), float64(draws)
		if math.Abs(below[i]-n*p) > 4*math.Sqrt(n*p*(1-p))+1e-6 {
			t.Errorf("%v draws were at most %v, want %.1f", below[i], point, n*p)
		}
	}
}

func TestExponentialsFollowTheirLawIntoTheTail(t *testing.T) {
	stream, points := New(1), []float64{0.001, 0.03, 0.06, 0.5, 1, 3, 6, 7.5, 8, 10}
	checkDistribution(t, 4e6, stream.Exp, distuv.Exponential{Rate: 1}.CDF, points)

	var point [1]float64
	spacing := func() float64 {
		_, next := stream.Arrivals(point[:], 5, 2, 6)
		return next - point[0]
	}
	checkDistribution(t, 4e6, spacing, distuv.Exponential{Rate: 0.5}.CDF, points)
}

func TestPoissonCountsFollowTheirLaw(t *testing.T) {
	stream := New(2)
	for _, mean := range []float64{0.01, 2, 9.9, 10, 47, 3e4} {
		var points []float64
		for z := -3.0; z <= 3; z++ {
			points = append(points, math.Floor(max(0, mean+z*math.Sqrt(mean))))
		}
		cdf := distuv.Poisson{Lambda: mean}.CDF
		checkDistribution(t, 3e5, func() float64 { return float64(stream.Poisson(mean)) }, cdf, points)
		checkDistribution(t, 3e5, func() float64 { return float64(stream.PositivePoisson(mean)) },
			func(k float64) float64 { return (cdf(k) - cdf(0)) / (1 - cdf(0)) }, points)
	}
}

func TestHugePoissonCountsAreNormal(t *testing.T) {
	stream := New(3)
	standardised := func() float64 { return (float64(stream.Poisson(1e16)) - 1e16) / 1e8 }
	checkDistribution(t, 3e5, standardised, distuv.UnitNormal.CDF, []float64{-3, -1, 0, 1, 3})
}

func TestNeighbouringSeedsAndKeysShareNoStream(t *testing.T) {
	seen := map[uint64]bool{}
	for seed := range uint64(100) {
		for key := range uint64(100) {
			stream := New(seed, key)
			for range 10 {
				seen[stream.Uint64()] = true
			}
		}
	}
	if len(seen) != 100*100*10 {
		t.Errorf("only %d distinct values", len(seen))
	}
}

package rng

import (
	"math"
	"testing"
)

// checkLaplace compares the mean of exp(-sX) with its exact value, to 4.5 standard errors, at three s around 1/mean.
func checkLaplace(t *testing.T, mean float64, draw func() float64, exponent func(s float64) float64) {
	t.Helper()
	const draws = 30000
	points, sums := [...]float64{0.3 / mean, 1 / mean, 3 / mean}, [3]float64{}
	for range draws {
		x := draw()
		for k, s := range points {
			sums[k] += math.Exp(-s * x)
		}
	}
	for k, s := range points {
		want := math.Exp(-exponent(s))
		if z := (sums[k]/draws - want) / math.Sqrt((math.Exp(-exponent(2*s))-want*want)/draws); !(math.Abs(z) < 4.5) {
			t.Errorf("mean %g, s %g: the Laplace transform is off by %.1f standard errors", mean, s, z)
		}
	}
}

func TestGammaHasItsLaplaceTransform(t *testing.T) {
	random := New(1)
	for _, shape := range []float64{0.01, 0.5, 1, 2.5, 1000} {
		exponent := func(s float64) float64 { return shape * math.Log1p(s) }
		checkLaplace(t, shape, func() float64 { return random.Gamma(shape) }, exponent)
		checkLaplace(t, shape, func() float64 {
			_, logValue := random.GammaAndLog(shape, 3)
			return 3 * math.Exp(logValue)
		}, exponent)
	}
}

func TestTiltedStableHasItsLaplaceTransform(t *testing.T) {
	random := New(2)
	for _, sigma := range []float64{-3, -0.2, 1e-12, 1e-6, 0.05, 0.5, 0.9, 0.999} {
		for _, size := range []float64{0.02, 0.7, 1.6, 6, 3000} {
			checkLaplace(t, size, func() float64 { return random.TiltedStable(sigma, size) },
				func(s float64) float64 { return size * math.Expm1(sigma*math.Log1p(s)) / sigma })
		}
	}
}

func TestImpossibleShapesGiveZero(t *testing.T) {
	random := New(3)
	for _, bad := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		if random.Gamma(bad) != 0 || random.TiltedStable(0.5, bad) != 0 {
			t.Errorf("%g does not give 0", bad)
		}
	}
}

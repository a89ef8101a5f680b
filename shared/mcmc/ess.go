package mcmc

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// effectiveSize sums autocorrelations in pairs while they stay positive, and makes the pairs decrease (Geyer, 1992).
func effectiveSize(chains [][]float64) float64 {
	length := len(chains[0])
	within, pooled := variances(chains)
	if length < 3 || pooled == 0 {
		return math.NaN()
	}
	correlation := meanAutocovariance(chains)
	for lag, covariance := range correlation {
		correlation[lag] = 1 - (within-covariance)/pooled
	}
	correlation[0] = 1

	time, lowest, lag := -1.0, math.Inf(1), 0
	for ; lag < length-5 && correlation[lag]+correlation[lag+1] > 0; lag += 2 {
		lowest = min(lowest, correlation[lag]+correlation[lag+1])
		time += 2 * lowest
	}
	if lag == 0 {
		time += 2 // As the posterior package does for the shortest chains.
	}
	// Half of the last pair steadies the estimate for antithetic chains.
	if correlation[lag] > 0 || correlation[lag]+correlation[lag+1] >= 0 {
		time += correlation[lag]
	}
	draws := float64(length * len(chains))
	return draws / max(time, 1/math.Log10(draws))
}

func meanAutocovariance(chains [][]float64) []float64 {
	length := len(chains[0])
	padded := make([]float64, 2<<bits.Len(uint(length-1)))
	transform, power := fourier.NewFFT(len(padded)), make([]complex128, len(padded)/2+1)
	for _, chain := range chains {
		copy(padded, chain)
		floats.AddConst(-stat.Mean(chain, nil), padded[:length])
		for k, c := range transform.Coefficients(nil, padded) {
			power[k] += complex(real(c)*real(c)+imag(c)*imag(c), 0)
		}
	}
	covariance := transform.Sequence(nil, power)[:length]
	floats.Scale(1/float64(len(padded)*length*len(chains)), covariance)
	return covariance
}

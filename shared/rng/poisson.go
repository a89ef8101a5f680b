package rng

import "math"

// Poisson returns a Poisson variate in constant expected time. A mean that is not positive, or NaN, gives 0.
func (s *Stream) Poisson(mean float64) int64 {
	if mean >= 10 {
		return s.largePoisson(mean)
	}
	var count int64
	for elapsed := s.Exp(); elapsed < mean; elapsed += s.Exp() {
		count++
	}
	return count
}

// largePoisson is the transformed rejection method of Hörmann (1993).
func (s *Stream) largePoisson(mean float64) int64 {
	b := 0.931 + 2.53*math.Sqrt(mean)
	a := -0.059 + 0.02483*b
	squeeze := 0.9277 - 3.6224/(b-2)
	for {
		u, v := s.Float64()-0.5, s.Float64()
		margin := 0.5 - math.Abs(u)
		k := math.Floor((2*a/margin+b)*u + mean + 0.43)
		if margin >= 0.07 && v <= squeeze {
			return int64(k)
		}
		if k < 0 || margin < 0.013 && v > margin {
			continue
		}
		hat := (1.1239 + 1.1328/(b-3.4)) / (a/(margin*margin) + b)
		if math.Log(v*hat) <= logPoissonMass(k, mean) {
			return int64(k)
		}
	}
}

// logPoissonMass avoids the cancellation of k log(mean) - mean - log k! at huge means.
func logPoissonMass(k, mean float64) float64 {
	if k < 1e4 {
		logFactorial, _ := math.Lgamma(k + 1)
		return k*math.Log(mean) - mean - logFactorial
	}
	return k - mean - k*math.Log1p((k-mean)/mean) - 0.5*math.Log(2*math.Pi*k) - 1/(12*k)
}

// PositivePoisson returns a Poisson variate conditioned on being at least 1.
func (s *Stream) PositivePoisson(mean float64) int64 {
	firstArrival := -math.Log1p(s.Float64() * math.Expm1(-mean))
	return 1 + s.Poisson(mean-firstArrival)
}

package rng

import "math"

// TiltedStable returns the total weight of a generalised gamma process of index σ < 1 and tilt 1, whose mean
// is size: its Laplace transform is exp(-size·((1+s)^σ - 1)/σ). That is an exponentially tilted stable variate for
// σ > 0, a gamma variate for σ = 0 and a compound Poisson one below. It takes constant expected time.
// A size that is not positive and finite gives 0.
func (s *Stream) TiltedStable(sigma, size float64) float64 {
	switch rate := size / math.Abs(sigma); {
	case !(size > 0 && size <= math.MaxFloat64 && sigma < 1):
		return 0
	case math.Abs(sigma) < 1e-9 || rate > 1e14: // The gamma law is closer than the others' rounding error.
		return (1 - sigma) * s.Gamma(size/(1-sigma))
	case sigma < 0:
		return s.Gamma(-sigma * float64(s.Poisson(rate)))
	case rate < 1.5:
		return s.slightlyTilted(sigma, rate)
	default:
		return size * s.stronglyTilted(sigma, rate)
	}
}

// logZolotarev is the logarithm of Zolotarev's function Z(u) on (0, π), scaled so that Z(0) = 1.
// It is at least σ(1-σ)u²/2.
func logZolotarev(sigma, u float64) float64 {
	sin := math.Sin(u)
	return sigma*math.Log(math.Sin(sigma*u)/(sigma*sin)) + (1-sigma)*math.Log(math.Sin((1-sigma)*u)/((1-sigma)*sin))
}

// slightlyTilted draws stable variates by Kanter's method (1975) until one survives the tilt, as exp(-rate) of them do.
func (s *Stream) slightlyTilted(sigma, rate float64) float64 {
	for {
		logScale := math.Log(rate) + logZolotarev(sigma, math.Pi*s.Float64())
		x := sigma * math.Exp((logScale+(1-sigma)*math.Log((1-sigma)/s.Exp()))/sigma)
		if x < s.Exp() {
			return x
		}
	}
}

// stronglyTilted returns a variate of mean 1. As in Devroye (2009) it is Z(u)·y^(-(1-σ)/σ), where (u, y) has density
// proportional to Z·exp(-rate·Z·(1+g(y))) and g(y) = (1-σ)y + σy^(-(1-σ)/σ) - 1 is convex with minimum g(1) = 0.
// That lies under a half-normal in u times an envelope of exp(-rate·g): normal below 1, then flat, then exponential.
func (s *Stream) stronglyTilted(sigma, rate float64) float64 {
	power := (1 - sigma) / sigma
	// at returns g(1+offset) and (1+offset)^-power.
	at := func(offset float64) (g, shrink float64) {
		change := math.Expm1(-power * math.Log1p(offset))
		return (1-sigma)*offset + sigma*change, 1 + change
	}
	width := 1 / math.Sqrt(rate*power)
	atCorner, shrink := at(width)
	slope := rate * (1 - sigma) * (1 - shrink/(1+width))
	below, tail := width*math.Sqrt(math.Pi/2), math.Exp(-rate*atCorner)/slope
	precision := (rate - 1) * sigma * (1 - sigma)
	for {
		var u, offset, logEnvelope float64
		if precision < 1/(2*math.Pi) {
			u = math.Pi * s.Float64()
		} else {
			x := s.Normal()
			u, logEnvelope = math.Abs(x)/math.Sqrt(precision), -x*x/2
		}
		switch pick := s.Float64() * (width + below + tail); {
		case pick < width:
			offset = pick
		case pick < width+below:
			x := s.Normal()
			offset, logEnvelope = -width*math.Abs(x), logEnvelope-x*x/2
		default:
			x := s.Exp()
			offset, logEnvelope = width+x/slope, logEnvelope-rate*atCorner-x
		}
		if u >= math.Pi || offset <= -1 {
			continue
		}
		logZ := logZolotarev(sigma, u)
		excess := math.Expm1(logZ)
		if g, shrink := at(offset); logZ-rate*(excess+(1+excess)*g)-logEnvelope > -s.Exp() {
			return (1 + excess) * shrink
		}
	}
}

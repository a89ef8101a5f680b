package posterior

import "math"

// A site's unseen nodes are split in two. Those that survive a thinning by exp(-sieve·w) are the dust, of which only
// the total is kept. The rest are finitely many grains, kept one by one. Dust is too fine to feel its own
// fluctuations, so it can be redrawn whole even where the field is weak; where the field is strong grains are rare.
//
// The energy counts the square of a site's whole mass, and so a w² for each unseen node. When self-loops are
// unobserved that is wrong, and grains of a further intensity ρ(w)(exp(w²) - 1) put it right exactly:
// they are the nodes whose only edge is a self-loop.

// baseSieve is the sieve under a flat kernel. It affects speed alone.
const baseSieve = 8

// Grain is an unseen node that is not dust.
type Grain struct{ Weight, LogWeight float64 }

func totalWeight(grains []Grain) (sum float64) {
	for _, grain := range grains {
		sum += grain.Weight
	}
	return sum
}

// grainIntensity is the grains' intensity over size·ρ(w)·w, and the same for the law that proposes them,
// in which w² stands for exp(w²) - 1.
func (p *Problem) grainIntensity(site int, weight, sieve float64) (exact, proposed float64) {
	weight = max(weight, 1e-100)
	sifted, affinity := -math.Expm1(-sieve*weight)/weight, p.sites[site].Affinity()
	if p.selfLoops { // The energy holds only the affinity's share of a grain's self-loop.
		return sifted * math.Exp((affinity-1)*weight*weight), sifted
	}
	return sifted + math.Expm1(affinity*weight*weight)/weight, sifted + affinity*weight
}

// moveGrains proposes a site's grains afresh, as if they did not feel each other, and returns the site's mass.
func (c *Chain) moveGrains(site int, field float64) float64 {
	proposal, ok := c.proposeGrains(site, c.Measure.Tilt+2*(field+c.sites[site].Affinity()*c.Dust[site]))
	if ok && c.accept(c.grainsImportance(site, proposal)-c.grainsImportance(site, c.Grains[site])) {
		c.Grains[site] = proposal
	}
	return c.Dust[site] + totalWeight(c.Grains[site])
}

// proposeGrains draws a Poisson process of the proposed intensity, for a measure of the given tilt.
// It declines, whatever the present grains are, if far more are expected than could be accepted.
func (c *Chain) proposeGrains(site int, tilt float64) (grains []Grain, ok bool) {
	add := func(shape, rate float64) {
		weight, logWeight := c.Random.GammaAndLog(shape, rate)
		grains = append(grains, Grain{weight, logWeight})
	}
	// As 1 - exp(-sieve·w) = ∫ w·exp(-sw) ds up to the sieve, a grain is a gamma variate of rate tilt + s.
	sigma, span := c.Measure.Sigma, math.Log1p(c.kernel.sieve/tilt)
	size, growth := c.Sizes[site]*math.Pow(tilt, sigma), math.Expm1(sigma*span)
	sifted, looped := size*growth/sigma, c.sites[site].Affinity()*size*(1-sigma)/(tilt*tilt)
	if c.selfLoops {
		looped = 0
	}
	if !(sifted+looped < float64(1000+100*c.sites[site].Nodes)) {
		return nil, false
	}
	for range c.Random.Poisson(sifted) {
		add(1-sigma, tilt*math.Exp(math.Log1p(c.Random.Float64()*growth)/sigma))
	}
	for range c.Random.Poisson(looped) {
		add(2-sigma, tilt)
	}
	return grains, true
}

// grainsImportance is the log ratio of the grains' conditional density to their proposal's.
func (c *Chain) grainsImportance(site int, grains []Grain) float64 {
	total := totalWeight(grains)
	importance := -c.sites[site].Affinity() * total * total
	for _, grain := range grains {
		exact, proposed := c.grainIntensity(site, grain.Weight, c.kernel.sieve)
		importance += math.Log(exact / proposed)
	}
	return importance
}

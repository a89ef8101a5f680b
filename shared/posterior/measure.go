package posterior

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphex/graphex/shared/levy"
)

func measureCoordinates(m levy.GeneralisedGamma) vector {
	return vector{math.Log1p(-m.Sigma), math.Log(m.Tilt)}
}

func measureAt(coordinates vector) levy.GeneralisedGamma {
	return levy.GeneralisedGamma{Sigma: -math.Expm1(coordinates[0]), Tilt: math.Exp(coordinates[1])}
}

// moveMeasure proposes σ and the tilt together with every site's size and dust, drawn as if the dust's own field
// stayed as it is. The dust's density, which has no closed form, cancels from the ratio. A step does not
// touch the nodes, so several are taken.
func (c *Chain) moveMeasure(adapt bool) {
	known := c.summariseKnownNodes()
	current, next := known.newLayer(), known.newLayer()
	current.measure = c.Measure
	copy(current.sizes, c.Sizes)
	copy(current.dust, c.Dust)
	c.sumAtSites(current.field, current.dust)
	for range c.measureSteps() {
		to, logRatio := c.MeasureProposal.draw(measureCoordinates(current.measure), &c.Random)
		next.measure = measureAt(to)
		logRatio += c.drawLayer(known, next, current.field)
		logRatio += c.layerImportance(known, next) - c.layerImportance(known, current)
		accepted := c.accept(logRatio + known.logLaplace(current.measure, next.field))
		if accepted {
			current, next = next, current
		}
		if adapt {
			c.MeasureProposal.tuneStep(accepted)
		}
	}
	c.Measure, c.Sizes, c.Dust = current.measure, current.sizes, current.dust
	if adapt {
		c.MeasureProposal.learn(measureCoordinates(c.Measure))
	}
}

// measureSteps spends on this move a fraction of what the rest of a sweep costs.
func (p *Problem) measureSteps() int {
	rest := 8*len(p.degree) + 2*p.edges + p.points()*p.points()/10
	return min(30, max(3, rest/(180*len(p.sites))))
}

// settleDust draws sizes and dust that suit the weights and measure, with no Metropolis test.
func (c *Chain) settleDust() {
	known := c.summariseKnownNodes()
	l := known.newLayer()
	l.measure = c.Measure
	c.sumAtSites(l.field, c.Dust)
	for range 2 {
		c.drawLayer(known, l, slices.Clone(l.field))
	}
	c.Sizes, c.Dust = l.sizes, l.dust
}

// knownNodes is all that the move needs of the nodes kept one by one: the seen ones and the grains.
type knownNodes struct {
	count, weight, logWeight float64
	sieve                    float64
	// At each site: the shape of its size's gamma law, and the field of these nodes.
	shapes, field []float64
	// pooled says that all sites have one size, whose shape is the sum of theirs.
	pooled bool
	// laplace is room for each site's unitLaplace.
	laplace []float64
}

func (c *Chain) summariseKnownNodes() *knownNodes {
	known := &knownNodes{
		count: float64(len(c.Weights)), weight: floats.Sum(c.Weights), logWeight: floats.Sum(c.LogWeights),
		shapes: make([]float64, len(c.sites)), field: make([]float64, len(c.sites)), sieve: c.kernel.sieve,
		pooled: c.inBox(), laplace: make([]float64, len(c.sites)),
	}
	c.gatherMass(c.Weights)
	for site, grains := range c.Grains {
		c.mass[site] = totalWeight(grains)
		known.shapes[site] = float64(c.sites[site].Nodes+len(grains)) + c.concentration
		known.count += float64(len(grains))
		known.weight += c.mass[site]
		for _, grain := range grains {
			known.logWeight += grain.LogWeight
		}
	}
	if known.pooled {
		known.shapes = slices.Repeat([]float64{known.count / float64(len(c.sites))}, len(c.sites))
	} else if c.terrain != nil {
		c.countMissingNodes(known.shapes)
	}
	c.sumAtSites(known.field, c.mass)
	return known
}

// sumAtSites is the field at each site, its own mass included.
func (c *Chain) sumAtSites(field, mass []float64) {
	c.kernel.field.Sum(field, mass)
	for k, site := range c.sites {
		field[k] += site.Affinity() * mass[k]
	}
}

// layer is what the move replaces, with the field of its dust.
type layer struct {
	measure            levy.GeneralisedGamma
	sizes, dust, field []float64
}

func (k *knownNodes) newLayer() *layer {
	sites := len(k.field)
	return &layer{sizes: make([]float64, sites), dust: make([]float64, sites), field: make([]float64, sites)}
}

// extraTilt is the rate at which the sieve and the field thin the dust at a site.
func (k *knownNodes) extraTilt(site int, dustField []float64) float64 {
	return k.sieve + 2*(k.field[site]+dustField[site])
}

// logLaplace is the logarithm of Π ψ(extra tilt)^shape, which normalises the sizes and dust drawn in a given field.
func (k *knownNodes) logLaplace(measure levy.GeneralisedGamma, dustField []float64) (sum float64) {
	for site := range k.laplace {
		k.laplace[site] = unitLaplace(measure, k.extraTilt(site, dustField))
	}
	logUnit := measure.Sigma * math.Log(measure.Tilt)
	if k.pooled {
		return k.count * (logUnit + math.Log(floats.Sum(k.laplace)))
	}
	for site, shape := range k.shapes {
		sum += shape * (logUnit + math.Log(k.laplace[site]))
	}
	return sum
}

// unitLaplace is ψ(extra)/tilt^σ.
func unitLaplace(measure levy.GeneralisedGamma, extra float64) float64 {
	return math.Expm1(measure.Sigma*math.Log1p(extra/measure.Tilt)) / measure.Sigma
}

// fillSizes gives a layer the sizes that a gamma variate of each shape stands for, and returns its logLaplace.
func (k *knownNodes) fillSizes(l *layer, dustField []float64, gamma func(shape float64) float64) float64 {
	logLaplace, perUnit := k.logLaplace(l.measure, dustField), math.Pow(l.measure.Tilt, -l.measure.Sigma)
	if k.pooled {
		clear(l.sizes)
		floats.AddConst(perUnit*gamma(k.count)/floats.Sum(k.laplace), l.sizes)
		return logLaplace
	}
	for site, shape := range k.shapes {
		l.sizes[site] = perUnit * gamma(shape) / k.laplace[site]
	}
	return logLaplace
}

// drawLayer fills a layer for its measure, and returns minus its logLaplace.
func (c *Chain) drawLayer(known *knownNodes, l *layer, dustField []float64) (logRatio float64) {
	logRatio = -known.fillSizes(l, dustField, c.Random.Gamma)
	sigma, tilt := l.measure.Sigma, l.measure.Tilt
	unit := math.Pow(tilt, sigma)
	for site, size := range l.sizes {
		l.dust[site] = c.Random.TiltedStable(sigma, unit*size*(1+sigma*known.laplace[site])) / (tilt + known.extraTilt(site, dustField))
	}
	c.sumAtSites(l.field, l.dust)
	return logRatio
}

// layerImportance holds the other terms of the ratio: the priors, the known nodes' density and the dust's own energy.
func (c *Chain) layerImportance(known *knownNodes, l *layer) float64 {
	sigma, tilt, size := l.measure.Sigma, l.measure.Tilt, floats.Sum(l.sizes)
	logNorm, _ := math.Lgamma(1 - sigma)
	return c.priors.Sigma.LogDensity(1-sigma) + c.priors.Tilt.LogDensity(tilt) + c.priors.Size.LogDensity(size) -
		c.concentration*float64(len(c.sites))*math.Log(size) -
		sigma*known.logWeight - tilt*known.weight - known.count*logNorm - floats.Dot(l.dust, l.field)
}

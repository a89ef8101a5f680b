package posterior

import (
	"math"

	"github.com/graphex/graphex/shared/field"
	"github.com/graphex/graphex/shared/space"
)

// roamer redraws nodes whose locations may be latent. Every update sees all those before it.
type roamer struct {
	*Chain

	field *field.Moving
	halo  halo
	// stride is the best step for a node with one edge.
	stride float64
}

func (c *Chain) newRoamer() roamer {
	kernel, t := c.heated(c.Kernel, c.Heat), c.terrain
	stride := 2.4 * math.Sqrt(t.dimensions()) * (kernel.Scale + t.typicalEdge(kernel)) / kernel.Gamma
	return roamer{c, c.kernel.moving(), t.haloOf(kernel), stride}
}

// footing is all that a node's density takes from its location, given the firing times.
type footing struct {
	// rate is that of the weight's gamma law.
	rate float64
	// logPull is Σ log p over the node's edges, plus the logarithm of the location's prior.
	logPull float64
}

func (r *roamer) footingAt(i int, location space.Point, view *field.View) footing {
	kernel, weights, left := view.Kernel[len(r.sites):], r.Weights, r.times.left
	exposed, pull := view.Field, newLogProduct()
	for _, link := range r.terrain.linksOf(i) {
		p := float64(kernel[link.neighbour])
		exposed -= p * weights[link.neighbour] * left[link.edge]
		pull.times(p)
	}
	if r.terrain.missing[i] {
		pull.product *= r.locationPrior(location)
	}
	return footing{r.Measure.Tilt + 2*max(exposed, 0), pull.log()}
}

// redraw moves a node and then draws its weight, which it returns. A move scales the weight by the inverse of
// its rate, which without self-loops is as good as integrating it out.
func (r *roamer) redraw(i int) float64 {
	here, weight := r.footingAt(i, r.Locations[i], r.field.Here()), r.Weights[i]
	shape, damping := r.degree[i]-r.Measure.Sigma, 0.0
	if r.selfLoops {
		damping = 1 - r.times.loopLeft[i]
	}
	for range r.tries(i) {
		to, logRatio, ok := r.propose(i)
		if !ok {
			continue
		}
		there := r.footingAt(i, to, r.field.Try(to))
		growth := here.rate / there.rate
		if r.accept(logRatio + there.logPull - here.logPull + shape*math.Log(growth) - damping*weight*weight*(growth*growth-1)) {
			r.field.Take()
			r.Locations[i], here, weight = to, there, growth*weight
		}
	}
	r.drawWeight(i, here.rate)
	return r.Weights[i]
}

// tries favours hubs, which are few, and hold the map in place.
func (r *roamer) tries(i int) int {
	if !r.terrain.missing[i] {
		return 0
	}
	return 1 + min(7, int(r.degree[i]/12))
}

// propose mostly has a node of few edges jump to a neighbour, and a hub take a short step.
func (r *roamer) propose(i int) (to space.Point, logRatio float64, ok bool) {
	links := r.terrain.linksOf(i)
	edges := float64(len(links))
	if edges > 0 && r.Random.Float64() < 0.05+0.9/(1+edges*edges/15) {
		neighbour := links[r.Random.Below(uint64(len(links)))].neighbour
		return r.terrain.jump(r.Locations[i], r.Locations[neighbour], r.halo, &r.Random)
	}
	to = r.terrain.step(r.Locations[i], r.stride/math.Sqrt(edges), &r.Random)
	return to, 0, r.terrain.contains(to)
}

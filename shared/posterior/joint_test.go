package posterior

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/space"
)

// This file simulates the model forwards, node by node and with none of the sampler's algebra.
// Observed locations are at three sites, so that the sites approximate nothing. Latent ones are anywhere, and an
// importance weight makes up for moving the unseen nodes to their sites.

var (
	jointCentres = []space.Point{{0}, {1}, {3}}
	jointHeats   = [2]float64{0, 0.7}
	jointPriors  = Priors{Size: Prior{1.3, 0.6}, Sigma: Prior{0, 0.2}, Tilt: Prior{0, 0.5}, Gamma: Prior{0.3, 0.5}, Scale: Prior{0, 0.7}}
)

const jointConcentration, jointExtent = 1.5, 3

type atom struct {
	weight        float64
	site          int
	location      space.Point
	seen, missing bool
}

// drawAtoms thins a piecewise constant bound on the density of log w. The weights below exp(-18) are left out.
func drawAtoms(random *rng.Stream, state *State) (atoms []atom) {
	sigma, tilt := state.Measure.Sigma, state.Measure.Tilt
	for site, size := range state.Sizes {
		for low := -18.0; low < 5; low++ {
			logBound := max(-sigma*low, -sigma*(low+1)) - tilt*math.Exp(low)
			for range random.Poisson(size * math.Exp(logBound) / math.Gamma(1-sigma)) {
				u := low + random.Float64()
				if w := math.Exp(u); -sigma*u-tilt*w-logBound > -random.Exp() {
					atoms = append(atoms, atom{weight: w, site: site})
				}
			}
		}
	}
	// Labels must say nothing of the weights.
	rand.New(random).Shuffle(len(atoms), func(i, j int) { atoms[i], atoms[j] = atoms[j], atoms[i] })
	return atoms
}

// drawLinks throws a Poisson number of darts at the square of the total weight, and thins them by the kernel.
func drawLinks(random *rng.Stream, atoms []atom, kernel space.Kernel, selfLoops bool) (links [][2]int) {
	ends, total := make([]float64, len(atoms)), 0.0
	for k, a := range atoms {
		total += a.weight
		ends[k] = total
	}
	pick := func() int { return sort.SearchFloat64s(ends, total*random.Float64()) }
	for range random.Poisson(total * total) {
		i, j := pick(), pick()
		link := [2]int{min(i, j), max(i, j)}
		distance := space.Geometry{Dim: 3}.Distance(atoms[i].location, atoms[j].location)
		if (i != j || selfLoops) && random.Float64() < kernel.At(distance) && !slices.Contains(links, link) {
			links = append(links, link)
			atoms[i].seen, atoms[j].seen = true, true
		}
	}
	return links
}

// variant is a form of the model. In a thin one, unseen nodes at one site feel each other at half strength.
// A box has that many dimensions, and a heated variant has a fixed kernel at one of jointHeats.
type variant struct {
	selfLoops, spatial, thin, missing, heated bool
	box                                       int
}

// drawJoint returns a chain at an exact draw from its own posterior, or nil if the graph came out empty.
// The draw has an importance weight, which is 1 unless the variant is thin or latent.
func drawJoint(random *rng.Stream, v variant) (*Chain, float64) {
	draw := func(p Prior) float64 { return math.Exp(p.Mean + p.SD*random.Normal()) }
	state := State{
		Measure: levy.GeneralisedGamma{Sigma: 1 - draw(jointPriors.Sigma), Tilt: draw(jointPriors.Tilt)},
		Kernel:  space.Kernel{Gamma: draw(jointPriors.Gamma), Scale: draw(jointPriors.Scale)},
		Random:  random.Child(0),
	}
	priors, sites := jointPriors, v.sites()
	if v.heated {
		state.Heat, priors.Gamma, priors.Scale = jointHeats[random.Below(2)], Fixed(state.Kernel.Gamma), Fixed(state.Kernel.Scale)
	}
	for range sites {
		state.Sizes = append(state.Sizes, random.Gamma(jointConcentration))
	}
	if v.box > 0 {
		state.Sizes = slices.Repeat([]float64{1}, len(sites))
	}
	floats.Scale(draw(jointPriors.Size)/state.Size(), state.Sizes)
	state.Dust, state.Grains = make([]float64, len(sites)), make([][]Grain, len(sites))

	atoms := drawAtoms(random, &state)
	if v.box == 0 && !v.missing { // The problem then keeps the nodes' order, as it always does with latent locations.
		slices.SortStableFunc(atoms, func(a, b atom) int { return a.site - b.site })
	}
	for k := range atoms {
		v.place(random, &atoms[k], sites)
	}
	kernel := space.Kernel{Gamma: (1 - state.Heat) * state.Kernel.Gamma, Scale: state.Kernel.Scale}
	links := drawLinks(random, atoms, kernel, v.selfLoops)
	graph := Graph{SelfLoops: v.selfLoops, Geometry: space.Geometry{Dim: 1}}
	node := make([]int32, len(atoms))
	for k, a := range atoms {
		if a.seen {
			node[k] = int32(graph.Nodes)
			graph.Nodes++
			if !a.missing {
				sites[a.site].Nodes++
			}
			graph.Locations, graph.Missing = append(graph.Locations, a.location), append(graph.Missing, a.missing)
			state.Weights, state.LogWeights = append(state.Weights, a.weight), append(state.LogWeights, math.Log(a.weight))
			state.Response = append(state.Response, vector{0.2 * random.Normal(), 0.2 * random.Normal()})
		}
	}
	for _, link := range links {
		graph.Edges = append(graph.Edges, [2]int32{node[link[0]], node[link[1]]})
	}
	if len(links) == 0 {
		return nil, 0
	}
	state.Locations = slices.Clone(graph.Locations)
	problem := NewProblem(v.hide(graph), sites, priors)
	if v.box == 0 {
		problem.concentration = jointConcentration
	}
	state.MeasureProposal = Proposal{Mean: vector{0.1, 0.3}, Variance: vector{0.04, 0.2}, Covariance: 0.03, Step: 0.8}
	state.KernelProposal = Proposal{Mean: vector{0, 0.3}, Variance: vector{0.2, 0.4}, Covariance: 0.1, Step: 0.8}
	chain := problem.Resume(state)
	return chain, placeUnseen(random, chain, atoms) * math.Exp(energyOfSnapping(atoms, sites, kernel))
}

func (v variant) sites() (sites []Site) {
	if v.box > 0 {
		return Graph{}.InBox(v.box, jointExtent).Sites(9)
	}
	for _, centre := range jointCentres {
		sites = append(sites, Site{Centre: centre})
		if !v.spatial {
			break
		}
		if v.thin {
			sites[len(sites)-1].Sources = []space.Point{{-1}, {-2}}
		}
	}
	return sites
}

func (v variant) place(random *rng.Stream, a *atom, sites []Site) {
	a.location, a.missing = sites[a.site].Centre, v.box > 0 || v.missing && random.Float64() < 0.6
	for axis := range v.box {
		a.location[axis] += (random.Float64() - 0.5) * jointExtent / math.Pow(9, 1/float64(v.box))
	}
	if a.missing && v.box == 0 { // The scatter of the three sites is (1 + r/2)⁻⁶.
		a.location[0] += math.Copysign(2*math.Expm1(random.Exp()/5), random.Normal())
	}
}

// hide removes from a graph what the variant does not observe.
func (v variant) hide(graph Graph) Graph {
	switch {
	case v.box > 0:
		return graph.InBox(v.box, jointExtent)
	case !v.spatial:
		graph.Locations, graph.Missing = nil, nil
	case !v.missing:
		graph.Missing = nil
	}
	return graph
}

// energyOfSnapping is how much the energy falls when the unseen atoms move to their sites.
func energyOfSnapping(atoms []atom, sites []Site, kernel space.Kernel) (fall float64) {
	snapped := func(a atom) space.Point {
		if a.seen {
			return a.location
		}
		return sites[a.site].Centre
	}
	at := func(a, b space.Point) float64 { return kernel.At(space.Geometry{Dim: 3}.Distance(a, b)) }
	atoms = slices.DeleteFunc(atoms, func(a atom) bool { return a.weight < 1e-3 })
	for i, a := range atoms {
		for _, b := range atoms[:i] {
			if a.missing && !a.seen || b.missing && !b.seen {
				fall += 2 * a.weight * b.weight * (at(a.location, b.location) - at(snapped(a), snapped(b)))
			}
		}
	}
	return fall
}

// placeUnseen sifts the unseen atoms into grains and dust, and returns the importance weight of their sites' affinities.
func placeUnseen(random *rng.Stream, chain *Chain, atoms []atom) float64 {
	logWeight := 0.0
	for _, a := range atoms {
		if a.seen {
			continue
		}
		affinity := chain.sites[a.site].Affinity()
		logWeight += 2 * (1 - affinity) * a.weight * (chain.Dust[a.site] + totalWeight(chain.Grains[a.site]))
		rate := chain.kernel.sieve * a.weight
		if !chain.selfLoops { // An unseen self-loop makes a grain too.
			rate += affinity * a.weight * a.weight
		}
		if random.Exp() < rate {
			chain.Grains[a.site] = append(chain.Grains[a.site], Grain{a.weight, math.Log(a.weight)})
		} else {
			chain.Dust[a.site] += a.weight
		}
	}
	return math.Exp(logWeight)
}

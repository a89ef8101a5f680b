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
// All nodes live at three sites, so that the sites approximate nothing.

var (
	jointCentres = []space.Point{{0}, {1}, {3}}
	jointPriors  = Priors{Size: Prior{1.3, 0.6}, Sigma: Prior{0, 0.2}, Tilt: Prior{0, 0.5}, Gamma: Prior{0.3, 0.5}, Scale: Prior{0, 0.7}}
)

const jointConcentration = 1.5

type atom struct {
	weight float64
	site   int
	seen   bool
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
	slices.SortStableFunc(atoms, func(a, b atom) int { return a.site - b.site })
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
		distance := math.Abs(jointCentres[atoms[i].site][0] - jointCentres[atoms[j].site][0])
		if (i != j || selfLoops) && random.Float64() < kernel.At(distance) && !slices.Contains(links, link) {
			links = append(links, link)
			atoms[i].seen, atoms[j].seen = true, true
		}
	}
	return links
}

// variant is a form of the model. In a thin one, unseen nodes at one site feel each other at half strength.
type variant struct{ selfLoops, spatial, thin bool }

// drawJoint returns a chain at an exact draw from its own posterior, or nil if the graph came out empty.
// The draw has an importance weight, which is 1 unless the variant is thin.
func drawJoint(random *rng.Stream, v variant) (*Chain, float64) {
	draw := func(p Prior) float64 { return math.Exp(p.Mean + p.SD*random.Normal()) }
	state := State{
		Measure: levy.GeneralisedGamma{Sigma: 1 - draw(jointPriors.Sigma), Tilt: draw(jointPriors.Tilt)},
		Kernel:  space.Kernel{Gamma: draw(jointPriors.Gamma), Scale: draw(jointPriors.Scale)},
		Random:  random.Child(0),
	}
	sites := make([]Site, len(jointCentres))
	if !v.spatial {
		sites = sites[:1]
	}
	for site := range sites {
		sites[site].Centre = jointCentres[site]
		if v.thin {
			sites[site].Sources = []space.Point{{-1}, {-2}}
		}
		state.Sizes = append(state.Sizes, random.Gamma(jointConcentration))
	}
	floats.Scale(draw(jointPriors.Size)/state.Size(), state.Sizes)
	state.Dust, state.Grains = make([]float64, len(sites)), make([][]Grain, len(sites))

	atoms := drawAtoms(random, &state)
	links := drawLinks(random, atoms, state.Kernel, v.selfLoops)
	graph := Graph{SelfLoops: v.selfLoops, Geometry: space.Geometry{Dim: 1}}
	node := make([]int32, len(atoms))
	for k, a := range atoms { // Atoms are in order of site, so the problem keeps the nodes' order.
		if a.seen {
			node[k] = int32(graph.Nodes)
			graph.Nodes++
			sites[a.site].Nodes++
			graph.Locations = append(graph.Locations, jointCentres[a.site])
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
	if !v.spatial {
		graph.Locations = nil
	}
	problem := NewProblem(graph, sites, jointPriors)
	problem.concentration = jointConcentration
	state.MeasureProposal = Proposal{Mean: vector{0.1, 0.3}, Variance: vector{0.04, 0.2}, Covariance: 0.03, Step: 0.8}
	state.KernelProposal = Proposal{Mean: vector{0, 0.3}, Variance: vector{0.2, 0.4}, Covariance: 0.1, Step: 0.8}
	chain := problem.Resume(state)
	return chain, placeUnseen(random, chain, atoms)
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

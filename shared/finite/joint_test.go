package finite

import (
	"math"

	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/posterior"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/space"
)

// This file simulates the finite model forwards, with none of the sampler's algebra.

const jointAtoms = 10

var (
	jointCentres = []space.Point{{0}, {1}, {4}}
	jointPriors  = posterior.Priors{
		Size: posterior.Prior{Mean: 1.5, SD: 0.8}, Sigma: posterior.Prior{Mean: -0.5, SD: 0.4}, Tilt: posterior.Prior{SD: 0.5},
		Gamma: posterior.Prior{Mean: 0.5, SD: 0.5}, Scale: posterior.Prior{SD: 0.7},
	}
)

// drawBFRY rejects from w^(-1-σ)·min(1, ζw).
func drawBFRY(random *rng.Stream, sigma, tilt, cutoff float64) float64 {
	for {
		x := math.Exp(random.Exp() / sigma)
		if random.Float64() < sigma {
			x = math.Exp(-random.Exp() / (1 - sigma))
		}
		if random.Float64() < math.Exp(-tilt*x/cutoff)*-math.Expm1(-x)/min(1, x) {
			return x / cutoff
		}
	}
}

// drawJoint returns a chain at an exact draw from its own posterior, or nil if σ or the graph rules that out.
func drawJoint(random *rng.Stream, selfLoops, spatial bool) *Chain {
	draw := func(p posterior.Prior) float64 { return math.Exp(p.Mean + p.SD*random.Normal()) }
	size, sigma, tilt := draw(jointPriors.Size), 1-draw(jointPriors.Sigma), draw(jointPriors.Tilt)
	if sigma <= 0 {
		return nil
	}
	cutoff := math.Pow(jointAtoms*sigma/size+math.Pow(tilt, sigma), 1/sigma) - tilt
	state := State{
		Law:    Law{levy.GeneralisedGamma{Sigma: sigma, Tilt: tilt}, math.Log(cutoff)},
		Kernel: space.Kernel{Gamma: draw(jointPriors.Gamma), Scale: draw(jointPriors.Scale)},
		Random: random.Child(0), Steps: [moves]float64{0.8, 0.6, 1, 0.6, 0.8, 0.7},
	}
	// A made-up node at each site gives the sites' shares a proper prior.
	sites, urn := []posterior.Site{{Nodes: 1}}, []int32{0}
	for spatial && len(sites) < len(jointCentres) {
		urn, sites = append(urn, int32(len(sites))), append(sites, posterior.Site{Centre: jointCentres[len(sites)], Nodes: 1})
	}
	var weights []float64
	for range jointAtoms {
		urn, weights = append(urn, urn[random.Below(uint64(len(urn)))]), append(weights, drawBFRY(random, sigma, tilt, cutoff))
	}
	siteOf := urn[len(sites):]
	graph, nodeOf := drawGraph(random, weights, siteOf, state.Kernel, selfLoops)
	if graph.Nodes == 0 {
		return nil
	}
	state.LogWeights = make([]float64, graph.Nodes)
	for atom, site := range siteOf {
		if node, seen := nodeOf[atom]; seen {
			state.LogWeights[node] = math.Log(weights[atom])
			sites[site].Nodes++
		} else {
			state.LogWeights, state.Sites = append(state.LogWeights, math.Log(weights[atom])), append(state.Sites, site)
		}
	}
	if !spatial {
		graph.Locations = nil
	}
	return NewProblem(graph, sites, jointPriors, Options{Atoms: jointAtoms}).Resume(state)
}

// drawGraph tosses a coin for each pair of atoms, and numbers those that are seen.
func drawGraph(random *rng.Stream, weights []float64, siteOf []int32, kernel space.Kernel, selfLoops bool) (posterior.Graph, map[int]int32) {
	graph, nodeOf := posterior.Graph{SelfLoops: selfLoops, Geometry: space.Geometry{Dim: 1}}, map[int]int32{}
	node := func(atom int) int32 {
		if _, seen := nodeOf[atom]; !seen {
			nodeOf[atom], graph.Locations = int32(graph.Nodes), append(graph.Locations, jointCentres[siteOf[atom]])
			graph.Nodes++
		}
		return nodeOf[atom]
	}
	for i, weight := range weights {
		for j, other := range weights[:i] {
			if random.Exp() < 2*weight*other*kernel.At(math.Abs(jointCentres[siteOf[i]][0]-jointCentres[siteOf[j]][0])) {
				graph.Edges = append(graph.Edges, [2]int32{node(j), node(i)})
			}
		}
		if selfLoops && random.Exp() < weight*weight {
			graph.Edges = append(graph.Edges, [2]int32{node(i), node(i)})
		}
	}
	return graph, nodeOf
}

package finite

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/posterior"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/space"
)

// Chain is a Markov chain on a problem's posterior. Between sweeps all its other fields follow from its State.
type Chain struct {
	State
	*Problem
	warmingUp bool

	// kernel is tuned to State.Kernel, and trial to the latest proposal.
	kernel, trial *tunedKernel
	// Each atom has a weight, the sum of its edges' counts (a self-loop's twice), and the exposure that expose found.
	weights, degrees, exposures []float64
	// Each edge has a count.
	counts []float64
	// Each point has a mass, and a field from the others.
	mass, field []float64
}

// Start returns a chain whose parameters are scattered, and whose weights roughly suit them and the graph.
func (p *Problem) Start(random rng.Stream) *Chain {
	scatter := func(prior posterior.Prior) float64 {
		return math.Exp(prior.Mean + min(prior.SD, 1)*(2*random.Float64()-1))
	}
	nodes, atoms := p.graph.Nodes, p.options.Atoms
	measure := levy.GeneralisedGamma{Sigma: 0.1 + 0.5*random.Float64(), Tilt: scatter(p.priors.Tilt)}
	exposure := math.Sqrt(float64(len(p.graph.Edges)))
	state := State{
		Law:        lawOf(measure, float64(nodes)/measure.Laplace(2*exposure)/float64(atoms)),
		Kernel:     space.Kernel{Gamma: scatter(p.priors.Gamma), Scale: scatter(p.priors.Scale)},
		LogWeights: make([]float64, atoms),
		Steps:      [moves]float64{0.1, 0.1, 0.1, 0.1, 0.1, 0.1},
	}
	degrees := make([]float64, atoms)
	for _, edge := range p.graph.Edges {
		degrees[edge[0]]++
		degrees[edge[1]]++
	}
	for atom, degree := range degrees {
		state.LogWeights[atom] = state.drawLog(&random, degree, 2*exposure)
	}
	for unseen := range atoms - nodes {
		state.Sites = append(state.Sites, p.seenSites[unseen*len(p.seenSites)/(atoms-nodes)])
	}
	state.Random = random
	c := p.Resume(state)
	c.rescale(math.Log(float64(len(p.graph.Edges))/c.expose(c.kernel)) / 2) // As many edges are expected as were seen.
	return c
}

// Resume returns the chain that continues from a state, which it takes over.
func (p *Problem) Resume(state State) *Chain {
	atoms, points := p.options.Atoms, len(p.sites)+p.graph.Nodes
	c := &Chain{
		State: state, Problem: p, counts: make([]float64, len(p.graph.Edges)),
		weights: make([]float64, atoms), degrees: make([]float64, atoms), exposures: make([]float64, atoms),
		mass: make([]float64, points), field: make([]float64, points),
	}
	c.kernel = c.tune(nil, c.Kernel)
	c.exponentiate()
	return c
}

// Sweep updates everything once.
func (c *Chain) Sweep() {
	c.drawCounts()
	if c.options.Hamiltonian {
		c.leapWeights()
	} else {
		c.drawWeights()
	}
	c.moveLaw()
	c.moveSites()
	c.moveKernel()
}

// WarmUp is a sweep that also tunes the steps, so its state is not a draw.
func (c *Chain) WarmUp() {
	c.warmingUp = true
	c.Sweep()
	c.warmingUp = false
	c.WarmUps++
}

// Parameters returns the chain's parameters as the collapsed sampler holds them. A site's share of the size
// is its share of the atoms.
func (c *Chain) Parameters() *posterior.State {
	sizes := make([]float64, len(c.sites))
	for _, site := range slices.Concat(c.seenSites, c.Sites) {
		sizes[site]++
	}
	floats.Scale(c.Size()/floats.Sum(sizes), sizes)
	return &posterior.State{Measure: c.Measure, Kernel: c.Kernel, Sizes: sizes}
}

// EachWeight yields the weight of every node, with its index in the graph.
func (c *Chain) EachWeight(yield func(node int, weight float64)) {
	for node, weight := range c.weights[:c.graph.Nodes] {
		yield(node, weight)
	}
}

func (c *Chain) exponentiate() {
	for atom, logWeight := range c.LogWeights {
		c.weights[atom] = math.Exp(logWeight)
	}
}

// rescale multiplies every weight by a factor, and changes the law to match.
func (c *Chain) rescale(logFactor float64) {
	c.Law = c.scaled(logFactor)
	floats.AddConst(logFactor, c.LogWeights)
	c.exponentiate()
}

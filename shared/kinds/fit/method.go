package fit

import (
	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/finite"
	"github.com/graphex/graphex/shared/posterior"
	"github.com/graphex/graphex/shared/rng"
)

// markovChain is a chain of either method.
type markovChain interface {
	WarmUp()
	Sweep()
	Unbounded() bool
	LogLikelihood() float64
	EachWeight(yield func(node int, weight float64))
	// Parameters has at least the measure, the kernel and the sites' sizes.
	Parameters() *posterior.State
	state() chainState
}

// chainState is stored between sweeps. The method that is not in use leaves its part zero.
type chainState struct {
	Collapsed posterior.State
	Finite    finite.State
}

type collapsedChain struct{ *posterior.Chain }

func (c collapsedChain) Parameters() *posterior.State { return &c.State }
func (c collapsedChain) state() chainState            { return chainState{Collapsed: c.State} }

type finiteChain struct{ *finite.Chain }

func (c finiteChain) state() chainState { return chainState{Finite: c.State} }

// method makes the chains of one problem.
type method struct {
	start  func(rng.Stream) markovChain
	resume func(chainState) markovChain
	// surveyor is nil unless locations are latent.
	surveyor *surveyor
}

func (p *problem) method(spare func(work func()) bool) method {
	if p.Finite != nil {
		atoms := finite.NewProblem(p.Graph, p.Sites, p.Priors, *p.Finite)
		return method{
			start:  func(random rng.Stream) markovChain { return finiteChain{atoms.Start(random)} },
			resume: func(state chainState) markovChain { return finiteChain{atoms.Resume(state.Finite)} },
		}
	}
	collapsed := posterior.NewProblem(p.Graph, p.Sites, p.Priors)
	collapsed.UseThreads(spare)
	if p.NoReflections {
		collapsed.KeepMovesLocal()
	}
	m := method{
		start:  func(random rng.Stream) markovChain { return collapsedChain{collapsed.Start(random)} },
		resume: func(state chainState) markovChain { return collapsedChain{collapsed.Resume(state.Collapsed)} },
	}
	if p.Graph.Missing != nil {
		m.surveyor = newSurveyor(p.Graph)
	}
	return m
}

// methodMemory estimates the bytes of a method and of each of its chains.
func methodMemory(result *pb.FitResult) (shared, chain int64) {
	data := result.GetData()
	nodes, edges, sites := int(data.GetNodes()), int(data.GetEdges()), int(result.GetSites())
	if result.GetAtoms() > 0 {
		return finite.Memory(nodes, edges, sites, int(result.GetAtoms()), result.GetSpatial())
	}
	if result.GetLatent() != nil {
		return posterior.LatentMemory(nodes+sites, edges)
	}
	return posterior.Memory(nodes, edges, int(data.GetPlaces()), sites)
}

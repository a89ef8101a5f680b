// Package theory gives a model's exact expected counts, by quadrature.
//
// A node of weight w at x has a Poisson number of neighbours, of mean μ = t ∫ ψ(2 w p(x,y)) F(dy), and a self-loop
// with probability 1 - exp(-w²). Every count is an integral of those two over w and x.
package theory

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/model"
)

// Counts are expected numbers. Edges include self-loops, which add one to a degree.
type Counts struct {
	Nodes, Edges, SelfLoops float64
	// OfDegree[k] counts the nodes of degree k+1.
	OfDegree [3]float64
}

// Expect returns a model's counts, to about five digits, in some milliseconds.
func Expect(m model.Model) Counts {
	return InBox(m.Kernel, m.Extent, m.Dim).Expect(m.Size, m.Weights)
}

// Expect returns the counts of a model with these locations and kernel.
func (n *Neighbourhoods) Expect(size float64, measure levy.GeneralisedGamma) Counts {
	// The trapezoid rule in log w converges exponentially. Below lightest, a node is a leaf with probability ∝ w.
	lightest, heaviest := measure.Support()
	lightest = max(lightest, 1e-150, min(1e-8, 1e-8/(measure.Tilt+2*size*measure.Mass())))
	step := min(0.35, 0.7/math.Sqrt(1+math.Abs(measure.Sigma)))
	fall := math.Exp(-step)

	var total, last Counts
	links := make([]float64, len(n.kernel))
	for w := heaviest; w > lightest; w *= fall {
		for k, p := range n.kernel {
			links[k] = size * measure.Laplace(2*w*p)
		}
		last = Counts{}
		atoms := step * math.Exp(math.Log(size*w)+measure.LogDensity(w))
		for _, place := range n.places {
			last.addNodes(atoms*place.share, max(0, floats.Dot(place.weights, links)), w)
		}
		total.add(last)
	}
	rest := 1 / math.Expm1(step*(1-measure.Sigma))
	total.add(Counts{Nodes: rest * last.Nodes, Edges: rest * last.Edges, OfDegree: [3]float64{rest * last.Nodes}})
	return total
}

// addNodes counts some potential nodes of weight w that have a given mean number of neighbours.
func (c *Counts) addNodes(atoms, neighbours, w float64) {
	loop := -math.Expm1(-w * w)
	c.Nodes -= atoms * math.Expm1(-neighbours-w*w)
	c.Edges += atoms * (neighbours/2 + loop)
	c.SelfLoops += atoms * loop
	fewer := atoms * math.Exp(-neighbours)
	for k := range c.OfDegree {
		exactly := fewer * neighbours / float64(k+1)
		c.OfDegree[k] += exactly*(1-loop) + fewer*loop
		fewer = exactly
	}
}

func (c *Counts) add(other Counts) {
	c.Nodes += other.Nodes
	c.Edges += other.Edges
	c.SelfLoops += other.SelfLoops
	floats.Add(c.OfDegree[:], other.OfDegree[:])
}

package theory

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/graphex/graphex/shared/space"
)

const (
	// panelPoints is the number of distances in a panel, between which a function of the kernel is interpolated.
	panelPoints = 9
	// A panel ends where the kernel has fallen by this much in its logarithm.
	panelFall = 1.5
	// Beyond negligibleFall, distances are left out.
	negligibleFall = 200
)

// Neighbourhoods is the law of the kernel between a random place and the nodes around it, as a quadrature rule.
// It does not depend on the weights or the size.
type Neighbourhoods struct {
	// ends[i] and ends[i+1] are the distances that bound panel i.
	ends []float64
	// kernel has the kernel's value at each point of each panel.
	kernel []float64
	places []place
}

type place struct {
	share float64
	// weights average a function of the kernel over the nodes around the place.
	weights []float64
}

// rule is a quadrature rule on [0, 1].
type rule struct{ points, weights []float64 }

func gaussRule(points int) rule {
	r := rule{make([]float64, points), make([]float64, points)}
	quad.Legendre{}.FixedLocations(r.points, r.weights, 0, 1)
	return r
}

// graded returns the rule after the substitution x = u^power, which crowds its points towards 0.
func (r rule) graded(power float64) rule {
	for i, u := range r.points {
		r.points[i], r.weights[i] = math.Pow(u, power), r.weights[i]*power*math.Pow(u, power-1)
	}
	return r
}

var (
	panelRule = gaussRule(panelPoints)
	// barycentric has the weights of Lagrange interpolation through the panel's points.
	barycentric = func() (weights [panelPoints]float64) {
		for i, x := range panelRule.points {
			weights[i] = 1
			for j, other := range panelRule.points {
				if j != i {
					weights[i] /= x - other
				}
			}
		}
		return weights
	}()
)

// newNeighbourhoods lays panels over the distances up to longest.
func newNeighbourhoods(kernel space.Kernel, longest float64) *Neighbourhoods {
	n := &Neighbourhoods{ends: []float64{0}}
	step := min(0.75, panelFall/kernel.Gamma)
	for reached, start := 0.0, 0.0; len(n.kernel) == 0 || start < longest; {
		reached += step
		end := min(kernel.Scale*math.Expm1(reached), max(longest, 1e-300))
		negligible := kernel.Gamma*reached > negligibleFall
		if negligible {
			end = longest
		}
		for _, x := range panelRule.points {
			p := 0.0
			if !negligible {
				p = kernel.At(start + x*(end-start))
			}
			n.kernel = append(n.kernel, p)
		}
		n.ends, start = append(n.ends, end), end
	}
	return n
}

// addMass adds to a place's weights some mass at a distance within a panel.
func (n *Neighbourhoods) addMass(weights []float64, panel int, distance, mass float64) {
	x := (distance - n.ends[panel]) / (n.ends[panel+1] - n.ends[panel])
	var basis [panelPoints]float64
	before, after := mass, 1.0
	for i, point := range panelRule.points {
		basis[i] = barycentric[i] * before
		before *= x - point
	}
	for i := panelPoints - 1; i >= 0; i-- {
		weights[panel*panelPoints+i] += basis[i] * after
		after *= x - panelRule.points[i]
	}
}

// addPlace takes weights in any proportion.
func (n *Neighbourhoods) addPlace(share float64, weights []float64) {
	floats.Scale(1/floats.Sum(weights), weights)
	n.places = append(n.places, place{share, weights})
}

package theory

import (
	"math"
	"slices"

	"github.com/graphex/graphex/shared/space"
)

// placesPerAxis, by dimension, is the number of places between a face of the box and its centre.
var placesPerAxis = [...]int{1: 32, 2: 16, 3: 10}

// pieceRule integrates from a distance at which a sphere meets a new face or edge, and its area has a kink.
var pieceRule = gaussRule(7).graded(2)

// InBox returns the neighbourhoods of uniform locations in [0, extent]^dim.
func InBox(kernel space.Kernel, extent float64, dim int) *Neighbourhoods {
	if kernel.Gamma == 0 {
		return AtSites(kernel, space.Geometry{}, make([]space.Point, 1), []float64{1})
	}
	kernel.Scale /= extent
	n := newNeighbourhoods(kernel, math.Sqrt(float64(dim)))
	// Neighbourhoods change fastest near a face. By symmetry, only places with sorted coordinates are needed.
	axis := gaussRule(placesPerAxis[dim]).graded(3)
	var visit func(x []float64, share float64, last, repeats int)
	visit = func(x []float64, share float64, last, repeats int) {
		if len(x) == dim {
			n.addPlace(share, n.around(x))
			return
		}
		for i := last; i < len(axis.points); i, repeats = i+1, 0 {
			orders := float64(len(x)+1) / float64(repeats+1)
			visit(append(x, axis.points[i]/2), share*axis.weights[i]*orders, i, repeats+1)
		}
	}
	visit(nil, 1, 0, 0)
	return n
}

// around cuts the unit box into smaller ones that each have the place at a corner.
func (n *Neighbourhoods) around(place []float64) []float64 {
	weights, sides := make([]float64, len(n.kernel)), make([]float64, len(place))
	for corner := range 1 << len(place) {
		for axis, x := range place {
			sides[axis] = math.Abs(float64(corner>>axis&1) - x)
		}
		n.addCorner(weights, sides)
	}
	return weights
}

// addCorner adds the volume of a box by its distance from a corner.
func (n *Neighbourhoods) addCorner(weights, sides []float64) {
	kinks := append(make([]float64, 0, 8), 0)
	for _, side := range sides {
		for _, kink := range kinks {
			kinks = append(kinks, math.Sqrt(kink*kink+side*side))
		}
	}
	slices.Sort(kinks)
	for panel, start := 0, 0.0; len(kinks) > 1; {
		end := min(kinks[1], n.ends[panel+1])
		for i, x := range pieceRule.points {
			r := start + x*(end-start)
			n.addMass(weights, panel, r, pieceRule.weights[i]*(end-start)*sphereInside(sides, r))
		}
		if start = end; end == kinks[1] {
			kinks = kinks[1:]
		} else {
			panel++
		}
	}
}

// sphereInside is the area of the part inside a box of a sphere about its corner, up to its diagonal.
func sphereInside(sides []float64, r float64) float64 {
	if len(sides) == 1 {
		return 1
	}
	angle := math.Pi / 2
	for i, side := range sides {
		a := side / r
		if a >= 1 {
			continue
		}
		if len(sides) == 2 {
			angle -= math.Acos(a)
			continue
		}
		angle -= math.Pi / 2 * (1 - a)
		for _, other := range sides[:i] { // What lies beyond two faces was taken off twice.
			if b := other / r; a*a+b*b < 1 {
				c := math.Sqrt(1 - a*a - b*b)
				angle += math.Atan(c/(a*b)) - a*math.Atan(c/b) - b*math.Atan(c/a)
			}
		}
	}
	if len(sides) == 2 {
		return angle * r
	}
	return angle * r * r
}

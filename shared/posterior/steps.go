package posterior

import (
	"math"

	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/space"
)

// step proposes a location about size away, symmetrically. It is reflected at the walls of a box.
func (t *terrain) step(from space.Point, size float64, random *rng.Stream) space.Point {
	to := t.displace(from, min(size, t.span/2)*(0.3+1.4*random.Float64()), random)
	if t.extent > 0 {
		for axis, x := range to {
			to[axis] = t.extent - math.Abs(t.extent-math.Abs(x))
		}
	}
	return to
}

// halo is a density about a point that resembles the kernel, but whose tail can be integrated.
type halo space.Kernel

func (t *terrain) haloOf(kernel space.Kernel) halo {
	power := max(kernel.Gamma, t.dimensions()+1)
	return halo{Gamma: power, Scale: power * min(kernel.Scale/kernel.Gamma, t.span)}
}

// jump proposes a location in the halo of a neighbour, and returns its Hastings term. It may fail to
// find one that exists, with a probability that does not depend on where it started.
func (t *terrain) jump(from, neighbour space.Point, h halo, random *rng.Stream) (to space.Point, logRatio float64, ok bool) {
	for range 8 {
		length := h.Scale * random.Gamma(t.dimensions()) / random.Gamma(h.Gamma-t.dimensions())
		if to = t.displace(neighbour, length, random); t.contains(to) {
			// A ring on a sphere has the area that one of the same chord has in the plane.
			before := space.Geometry{Dim: 3}.Distance(from, neighbour)
			return to, h.Gamma * math.Log((h.Scale+length)/(h.Scale+before)), true
		}
	}
	return from, 0, false
}

// displace goes a straight distance in a random direction. On a sphere it gives NaN if no point is that far.
func (t *terrain) displace(from space.Point, length float64, random *rng.Stream) space.Point {
	var direction space.Point
	for axis := range t.frame.Geometry.Dim {
		direction[axis] = random.Normal()
	}
	if t.frame.Geometry.Sphere {
		const radius = space.EarthRadius
		up := addScaled(space.Point{}, 1/math.Sqrt(inner(from, from)), from)
		direction = addScaled(direction, -inner(direction, up), up)
		drop := length * length / (2 * radius)
		from, length = addScaled(space.Point{}, radius-drop, up), math.Sqrt(length*length-drop*drop)
	}
	return addScaled(from, length/math.Sqrt(inner(direction, direction)), direction)
}

func (t *terrain) contains(location space.Point) bool {
	if t.extent == 0 {
		return !math.IsNaN(location[0])
	}
	return min(location[0], location[1], location[2]) >= 0 && max(location[0], location[1], location[2]) <= t.extent
}

func inner(a, b space.Point) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

func addScaled(a space.Point, factor float64, b space.Point) space.Point {
	return space.Point{a[0] + factor*b[0], a[1] + factor*b[1], a[2] + factor*b[2]}
}

package posterior

import (
	"math"
	"slices"

	"github.com/graphex/graphex/shared/space"
)

// Neighbours hold each other in place, so a map changes slowly if nodes move one by one. These moves
// change many locations in a box at once, with the firing times integrated out.

func (c *Chain) moveCollectively() {
	axis := int(c.Random.Below(uint64(c.terrain.frame.Geometry.Dim)))
	switch choice := c.Random.Float64(); {
	case choice < 0.25:
		c.reflectSlab(axis)
	case choice < 0.5 && c.terrain.frame.Geometry.Dim > 1:
		c.twist(axis)
	default:
		c.warp(axis)
	}
}

// offerLocations applies to every location a change that is as likely to be proposed as its inverse.
// The change returns its Jacobian.
func (c *Chain) offerLocations(change func(location *space.Point) float64) bool {
	locations, jacobian := slices.Clone(c.Locations), newLogProduct()
	for i := range locations {
		jacobian.times(change(&locations[i]))
	}
	move := c.try(c.stay(locations))
	accepted := c.accept(move.logRatio + jacobian.log())
	if accepted {
		c.take(move)
	}
	return accepted
}

// reflectSlab reverses some rows of sites, with all the nodes among them, seen or not. That undoes a fold.
// Half the slabs end at a wall.
func (c *Chain) reflectSlab(axis int) {
	side := gridSide(len(c.sites), c.terrain.frame.Geometry.Dim)
	cut := func() int { return min(side, max(0, int(c.Random.Below(uint64(3*side/2+2)))-side/4)) }
	a, b := cut(), cut()
	first, end, width := min(a, b), max(a, b), c.terrain.extent/float64(side)
	stride := int(math.Pow(float64(side), float64(axis)))
	reflectSites := func() {
		for site := range c.sites {
			if row := site / stride % side; row >= first && 2*row < first+end-1 {
				image := site + (first+end-1-2*row)*stride
				c.Dust[site], c.Dust[image] = c.Dust[image], c.Dust[site]
				c.Grains[site], c.Grains[image] = c.Grains[image], c.Grains[site]
			}
		}
	}
	reflectSites()
	low, high := float64(first)*width, min(float64(end)*width, c.terrain.extent)
	if !c.offerLocations(func(location *space.Point) float64 {
		if x := location[axis]; low < x && x < high {
			location[axis] = high - (x - low)
		}
		return 1
	}) {
		reflectSites()
	}
}

// warp slides a plane across the box, which stretches the map on one side of it and squeezes it on the other.
func (c *Chain) warp(axis int) {
	extent := c.terrain.extent
	middle, shift := c.Random.Float64(), c.Random.Normal()/math.Sqrt(float64(len(c.Locations)))
	shift *= math.Sqrt(middle * (1 - middle))
	from, to := extent*(middle-shift), extent*(middle+shift)
	if min(from, to) <= 0 || max(from, to) >= extent {
		return
	}
	below, above := to/from, (extent-to)/(extent-from)
	c.offerLocations(func(location *space.Point) float64 {
		if location[axis] < from {
			location[axis] *= below
			return below
		}
		location[axis] = extent - above*(extent-location[axis])
		return above
	})
}

// twist is the nearest thing to a rotation that keeps the box: nodes slide along squares about its centre.
func (c *Chain) twist(axis int) {
	other, centre := (axis+1)%c.terrain.frame.Geometry.Dim, c.terrain.extent/2
	sides := c.Random.Normal() * math.Pow(float64(len(c.Locations)), -0.5*c.Random.Float64()) / 4
	c.offerLocations(func(location *space.Point) float64 {
		// Quarter turns bring the node to the right side of its square, where it slides upwards.
		z, turn := complex(location[axis]-centre, location[other]-centre), complex(1, 0)
		for math.Abs(imag(z)) > real(z) {
			z, turn = z*-1i, turn*1i
		}
		radius := real(z)
		along := (imag(z)/(radius+math.SmallestNonzeroFloat64)+1)/2 + sides
		corners := math.Floor(along)
		z = turn * [4]complex128{1, 1i, -1, -1i}[int(corners)&3] * complex(radius, radius*(2*(along-corners)-1))
		location[axis], location[other] = centre+real(z), centre+imag(z)
		return 1
	})
}

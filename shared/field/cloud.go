package field

import "github.com/graphex/graphex/shared/space"

// Frame is the geometry of points that move. They are held in single precision, as multiples of Unit from Origin.
type Frame struct {
	Geometry space.Geometry
	Origin   space.Point
	Unit     float64
}

// Cloud is a list of points from which a row of distances is quick to measure.
type Cloud struct {
	frame Frame
	// axes are padded.
	axes [3][]float32
}

// NewCloud returns count points at the frame's origin.
func NewCloud(frame Frame, count int) *Cloud {
	c := &Cloud{frame: frame}
	for axis := range c.axes {
		c.axes[axis] = make([]float32, padded(count))
	}
	return c
}

// Place moves the points from first on.
func (c *Cloud) Place(first int, locations ...space.Point) {
	for k, location := range locations {
		c.put(first+k, c.round(location))
	}
}

// Distances sets lengths to the distances from a location to the first points, in the frame's unit.
func (c *Cloud) Distances(lengths Distances, from space.Point) { c.measure(lengths, c.round(from)) }

// Between sets lengths to the distances between pairs of points, which are numbered from first.
// They are the very ones that a row holds.
func (c *Cloud) Between(lengths Distances, first int, pairs [][2]int32) {
	xs, ys, zs := c.axes[0][first:], c.axes[1][first:], c.axes[2][first:]
	for e, pair := range pairs {
		i, j := pair[0], pair[1]
		lengths[e] = chord(xs[i]-xs[j], ys[i]-ys[j], zs[i]-zs[j])
	}
	c.bend(lengths)
}

type rounded = [3]float32

func (c *Cloud) round(location space.Point) (at rounded) {
	for axis, x := range location {
		at[axis] = float32((x - c.frame.Origin[axis]) / c.frame.Unit)
	}
	return at
}

func (c *Cloud) get(point int) rounded {
	return rounded{c.axes[0][point], c.axes[1][point], c.axes[2][point]}
}

func (c *Cloud) put(point int, at rounded) {
	c.axes[0][point], c.axes[1][point], c.axes[2][point] = at[0], at[1], at[2]
}

func (c *Cloud) measure(lengths Distances, from rounded) {
	chords(lengths[:padded(len(lengths))], c.axes[0], c.axes[1], c.axes[2], from[0], from[1], from[2])
	c.bend(lengths)
}

func (c *Cloud) bend(lengths Distances) {
	if c.frame.Geometry.Sphere {
		arcs(lengths[:padded(len(lengths))], float32(2*space.EarthRadius/c.frame.Unit))
	}
}

package rng

import "math"

// The ziggurat of Marsaglia and Tsang (2000): strips of equal area under exp(-x), the lowest holding the tail.
const (
	strips    = 256
	tailStart = 7.69711747013104972
)

// stripEdge[i] is the width of strip i, falling to 0 at the top.
var stripEdge = func() (edge [strips + 1]float64) {
	area := (tailStart + 1) * math.Exp(-tailStart)
	edge[0], edge[1] = tailStart+1, tailStart
	for i := 2; i < strips; i++ {
		edge[i] = -math.Log(math.Exp(-edge[i-1]) + area/edge[i-1])
	}
	return edge
}()

// stripHeight[i] is the density at the edge of strip i.
var stripHeight = func() (height [strips + 1]float64) {
	for i, edge := range stripEdge {
		height[i] = math.Exp(-edge)
	}
	return height
}()

// Exp returns an exponential variate of mean 1.
func (s *Stream) Exp() float64 {
	x, strip := pointInStrip(s.Uint64())
	if x < stripEdge[strip+1] {
		return x
	}
	return s.expFromOverhang(x, strip)
}

// Arrivals writes the points of a Poisson process with the given mean spacing, from next up to end or until
// points is full. It returns how many it wrote, and the point that comes after them.
func (s *Stream) Arrivals(points []float64, next, spacing, end float64) (int, float64) {
	written := 0
	for ; written < len(points) && next < end; written++ {
		points[written] = next
		x, strip := pointInStrip(s.Uint64())
		if x >= stripEdge[strip+1] {
			x = s.expFromOverhang(x, strip)
		}
		next += x * spacing
	}
	return written, next
}

func pointInStrip(random uint64) (x float64, strip uint64) {
	strip = random % strips
	return float64(int64(random>>11)+1) / (1 << 53) * stripEdge[strip], strip
}

// expFromOverhang settles a point in the part of a strip that the density does not wholly cover.
func (s *Stream) expFromOverhang(x float64, strip uint64) float64 {
	if strip == 0 {
		return tailStart + s.Exp() // The tail of an exponential is another one.
	}
	low, high := stripHeight[strip], stripHeight[strip+1]
	if low+s.Float64()*(high-low) < math.Exp(-x) {
		return x
	}
	return s.Exp()
}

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

// Exp returns an exponential variate of mean 1.
func (s *Stream) Exp() float64 {
	for offset := 0.0; ; {
		random := s.Uint64()
		strip := random % strips
		x := float64(int64(random>>11)+1) / (1 << 53) * stripEdge[strip]
		if x < stripEdge[strip+1] {
			return offset + x
		}
		if strip == 0 {
			offset += tailStart // The tail of an exponential is another one.
			continue
		}
		low, high := stripHeight[strip], stripHeight[strip+1]
		if low+s.Float64()*(high-low) < math.Exp(-x) {
			return offset + x
		}
	}
}

var stripHeight = func() (height [strips + 1]float64) {
	for i, edge := range stripEdge {
		height[i] = math.Exp(-edge)
	}
	return height
}()

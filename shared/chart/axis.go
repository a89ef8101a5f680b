package chart

import (
	"math"
	"strconv"
)

// Axis covers the data of every series.
type Axis struct {
	Label string
	Log   bool
	// Zero makes a linear axis start at 0.
	Zero bool
	// Rename, if set, gives the number to write at a tick.
	Rename func(float64) float64
}

// scale maps an axis's values, or their logarithms, from low and high to pixels from start and end.
type scale struct {
	Axis
	low, high, start, end float64
}

func newScale(axis Axis, values []float64, start, end float64) scale {
	s := scale{axis, math.Inf(1), math.Inf(-1), start, end}
	for _, value := range values {
		if x := s.transform(value); !math.IsNaN(x) && !math.IsInf(x, 0) {
			s.low, s.high = min(s.low, x), max(s.high, x)
		}
	}
	if s.low > s.high {
		s.low, s.high = 0, 1
	}
	margin := 0.04 * (s.high - s.low)
	if margin <= 1e-9*math.Abs(s.low) {
		margin = max(0.5, math.Abs(s.low)/100)
	}
	if s.low, s.high = s.low-margin, s.high+margin; s.Zero {
		s.low = 0
	}
	return s
}

func (s scale) transform(value float64) float64 {
	if s.Log {
		return math.Log10(value)
	}
	return value
}

func (s scale) pixelsPerUnit() float64 { return math.Abs(s.end-s.start) / (s.high - s.low) }

// zoomOut widens the range about its centre until a unit takes so many pixels.
func (s *scale) zoomOut(pixelsPerUnit float64) {
	centre, half := (s.low+s.high)/2, math.Abs(s.end-s.start)/pixelsPerUnit/2
	s.low, s.high = centre-half, centre+half
}

// pixel puts a value that is off the scale at its edge.
func (s scale) pixel(value float64) float64 {
	share := (s.transform(value) - s.low) / (s.high - s.low)
	if !(share > 0) {
		share = 0
	}
	return round(s.start + min(share, 1)*(s.end-s.start))
}

func (s scale) shows(value float64) bool {
	x := s.transform(value)
	return x >= s.low && x <= s.high
}

func round(pixel float64) float64 { return math.Round(10*pixel) / 10 }

type tick struct {
	At   float64
	Text string
}

// ticks are round numbers at least about spacing pixels apart.
func (s scale) ticks(spacing float64) (ticks []tick) {
	for _, value := range s.roundValues(spacing / s.pixelsPerUnit()) {
		if at := s.pixel(value); s.shows(value) {
			if s.Rename != nil {
				value = s.Rename(value)
			}
			ticks = append(ticks, tick{at, strconv.FormatFloat(value, 'g', 7, 64)})
		}
	}
	return ticks
}

func (s scale) roundValues(gap float64) (values []float64) {
	if !s.Log {
		return multiples(s.low, s.high, gap)
	}
	if s.high-s.low < 1 {
		low, high := math.Pow(10, s.low), math.Pow(10, s.high)
		return multiples(low, high, high*(1-math.Pow(10, -gap)))
	}
	for _, power := range multiples(s.low-1, s.high, max(gap, 1)) {
		if values = append(values, math.Pow10(int(power))); gap < 0.4 {
			values = append(values, 2*math.Pow10(int(power)), 5*math.Pow10(int(power)))
		}
	}
	return values
}

// multiples lists those of the least round number that is no smaller than gap.
func multiples(low, high, gap float64) (values []float64) {
	step := math.Pow10(int(math.Floor(math.Log10(gap))))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < gap {
			step *= factor
		}
	}
	for k := int64(math.Ceil(low / step)); float64(k)*step <= high && len(values) < 100; k++ {
		values = append(values, float64(k)*step)
	}
	return values
}

// Package sketch summarises a stream of non-negative numbers in constant space.
package sketch

import "math"

const bins = 32

// Sketch is a histogram of fourth roots, on which scale gamma-like values are nearly normal. Its bins merge
// in pairs whenever the values outgrow them, so it needs no range in advance. The zero value is empty.
type Sketch struct {
	// Bin k starts at Start + k·Width. Width is a power of two and divides Start, so that any two grids nest.
	Start, Width float64
	Counts       [bins]uint32
	Sum          float64
}

// Add records a finite value.
func (s *Sketch) Add(value float64) {
	s.Sum += value
	s.insert(math.Sqrt(math.Sqrt(value)), 1)
}

// Merge records all that another sketch has.
func (s *Sketch) Merge(other *Sketch) {
	s.Sum += other.Sum
	if low, high := other.span(); low <= high {
		s.cover(low, high, other.Width)
		s.pour(other)
	}
}

// Mean is exact.
func (s *Sketch) Mean() float64 { return s.Sum / s.count() }

// Quantile interpolates within a bin. For a bell-shaped law it errs by a few hundredths of a standard deviation.
func (s *Sketch) Quantile(probability float64) float64 {
	rank := probability * s.count()
	for k, count := range s.Counts {
		if count > 0 && rank <= float64(count) {
			root := s.Start + (float64(k)+rank/float64(count))*s.Width
			return (root * root) * (root * root)
		}
		rank -= float64(count)
	}
	return math.NaN()
}

func (s *Sketch) count() (total float64) {
	for _, count := range s.Counts {
		total += float64(count)
	}
	return total
}

func (s *Sketch) insert(root float64, count uint32) {
	if !(root >= s.Start && root < s.Start+bins*s.Width) {
		_, exponent := math.Frexp(root)
		s.cover(root, root, math.Ldexp(1, exponent-14))
	}
	s.Counts[min(bins-1, int((root-s.Start)/s.Width))] += count
}

func (s *Sketch) pour(from *Sketch) {
	for k, count := range from.Counts {
		if count > 0 {
			s.insert(from.Start+float64(k)*from.Width, count)
		}
	}
}

// span returns the starts of the first and the last bin in use.
func (s *Sketch) span() (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for k, count := range s.Counts {
		if count > 0 {
			high = s.Start + float64(k)*s.Width
			low = min(low, high)
		}
	}
	return low, high
}

// cover centres the bins on the values so far and the range from low to high, widening them as far as that needs.
func (s *Sketch) cover(low, high, minWidth float64) {
	old := *s
	first, last := old.span()
	low, high = min(low, first), max(high, last)
	width := max(s.Width, minWidth)
	used := func() float64 { return math.Floor(high/width) - math.Floor(low/width) + 1 }
	for used() > bins {
		width *= 2
	}
	*s = Sketch{Start: width * max(0, math.Floor(low/width)-math.Floor((bins-used())/2)), Width: width, Sum: s.Sum}
	s.pour(&old)
}

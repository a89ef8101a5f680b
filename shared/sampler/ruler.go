package sampler

import (
	"math"
	"slices"
)

// ruler finds which of many segments, laid end to end from 0, holds a position. It takes constant expected time
// for uniform positions, with the guide table of Chen and Asau (1974).
type ruler struct {
	// marks[i] is where segment i starts. After index, the last segment has no end, so rounding cannot leave it.
	marks  []float64
	length float64
	// guide[b] is a segment that starts no later than bucket b.
	guide          []int32
	bucketsPerUnit float64
}

// lookAhead is how many marks a search compares without branching.
const lookAhead = 2

// newLargeRuler has room for the given number of segments, and for their guide.
func newLargeRuler(segments, bucketsPerSegment int) ruler {
	return ruler{marks: makeLarge[float64](segments + lookAhead + 1)[:0], guide: makeLarge[int32](segments*bucketsPerSegment + 2)}
}

func (r *ruler) reset() {
	r.marks, r.length = r.marks[:0], 0
}

func (r *ruler) add(length float64) {
	r.marks = append(r.marks, r.length)
	r.length += length
}

// index readies the ruler for searching.
func (r *ruler) index(bucketsPerSegment int) {
	buckets := len(r.marks) * bucketsPerSegment
	r.bucketsPerUnit = float64(buckets) / max(r.length, 1e-290)
	r.guide = slices.Grow(r.guide[:0], buckets+2)[:buckets+2]
	clear(r.guide)
	guide, bucketsPerUnit := r.guide, r.bucketsPerUnit
	for _, mark := range r.marks {
		guide[int(mark*bucketsPerUnit)+1]++
	}
	passed := int32(-1)
	for b := 1; b < len(guide); b++ {
		passed += guide[b]
		guide[b] = passed
	}
	for range lookAhead + 1 {
		r.marks = append(r.marks, math.Inf(1))
	}
}

// start is where a segment begins, or the ruler's length for the one past the last.
func (r *ruler) start(segment int32) float64 {
	return min(r.marks[segment], r.length)
}

// locate returns the segment that holds a position between 0 and the ruler's length.
func (r *ruler) locate(position float64) int32 {
	return gallop(r.marks, int(r.guide[int(position*r.bucketsPerUnit)]), position)
}

// gallop searches onwards from a segment in growing strides: beside one huge segment, all others can share a bucket.
func gallop(marks []float64, segment int, position float64) int32 {
	for stride := 1; marks[segment+1] <= position; stride *= 2 {
		if segment+stride >= len(marks) || marks[segment+stride] > position {
			stride = 1
		}
		segment += stride
	}
	return int32(segment)
}

// locateAll is locate for many positions, whose cache misses then overlap.
func (r *ruler) locateAll(positions []float64, segments []int32) {
	marks, guide, bucketsPerUnit := r.marks, r.guide, r.bucketsPerUnit
	segments = segments[:len(positions)]
	for i, position := range positions {
		segments[i] = guide[int(position*bucketsPerUnit)]
	}
	for i, position := range positions {
		segment := int(segments[i])
		next := marks[segment+1 : segment+1+lookAhead]
		segments[i] = gallop(marks, segment+one(next[0] <= position)+one(next[1] <= position), position)
	}
}

// one compiles to a flag move, where an if would be a branch that no processor predicts.
func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

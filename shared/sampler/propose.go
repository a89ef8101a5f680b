package sampler

import "math"

const (
	batchSize = 512
	noPair    = math.MaxUint64
)

// batch holds hits on their way to being edges. Each step runs over all of them, with hardly a branch.
type batch struct {
	size int
	// located is how many of the hits already have their target.
	located int

	source [batchSize]int32
	// position is on the cover's hazard, then on the axis.
	position [batchSize]float64
	// bound is the kernel's bound where the hit fell.
	bound [batchSize]float64
	// target is a range of the cover, then an atom.
	target [batchSize]int32
	// offset is how far into its target the hit fell.
	offset [batchSize]float64

	lastPair uint64
	edges    [batchSize]Edge
	doubtful [batchSize]int32
}

// link runs a source's Poisson process along the axis, from a position in its own cell. The rate is twice the
// source's weight times the kernel's bound, and wait is the hazard up to the first hit.
func (l *linker) link(from *atom, key Key, start, wait float64) {
	if from.weight > l.heavy {
		l.sources = append(l.sources, source{*from, key})
		l.linkHeavy(from.weight, start, wait)
		return
	}
	spacing, end := 0.5/from.weight, l.cover.hazard.length
	position := start - l.cover.ranges[0].start + wait*spacing
	if position >= end {
		return
	}
	l.sources = append(l.sources, source{*from, key})
	b, index := &l.batch, int32(len(l.sources)-1)
	for position < end && !l.stopped {
		if b.size == batchSize {
			l.flush()
		}
		var added int
		added, position = l.stream.Arrivals(b.position[b.size:], position, spacing, end)
		for i := range b.source[b.size : b.size+added] {
			b.source[b.size+i] = index
		}
		b.size += added
	}
}

// locate finds the atoms under the batch's hits.
func (l *linker) locate() {
	b := &l.batch
	positions, targets := b.position[b.located:b.size], b.target[b.located:b.size]
	bounds, offsets := b.bound[b.located:b.size], b.offset[b.located:b.size]

	l.cover.hazard.locateAll(positions, targets)
	ranges, hazards := l.cover.ranges, l.cover.hazard.marks
	for i, target := range targets {
		r := &ranges[target]
		positions[i] = r.start + (positions[i]-hazards[target])*r.perBound
		bounds[i] = r.bound
	}

	l.axis.locateAll(positions, targets)
	starts := l.axis.marks
	for i, target := range targets {
		offsets[i] = positions[i] - starts[target]
	}
	b.located = b.size
}

// linkHeavy is link for the last source when it is heavy. It jumps to the end of each atom that it hits, so a
// pair costs one step whatever its rate, and it keeps no running hazard that would swallow light atoms.
func (l *linker) linkHeavy(weight, start, wait float64) {
	l.locate()
	b, index := &l.batch, int32(len(l.sources)-1)
	for _, r := range l.cover.ranges {
		rate, position := 2*weight*r.bound, max(start, r.start)
		for wait < rate*(r.end-position) && !l.stopped {
			if b.size == batchSize {
				l.flush()
			}
			distance := wait / rate
			target := l.axis.locate(min(position+math.Floor(distance/l.unit)*l.unit, r.end-l.unit))
			b.source[b.size], b.target[b.size], b.bound[b.size] = index, target, r.bound
			b.offset[b.size] = distance - (l.axis.marks[target] - position)
			b.size++
			b.located++
			position, wait = l.axis.start(target+1), l.stream.Exp()
		}
		wait -= rate * (r.end - position)
	}
}

package sampler

import (
	"math"
	"slices"
)

// flush turns the batch's hits into edges and emits them.
//
// A source's hits fall along a target at 2·weight·bound, so the first lies within the target's first
// weight·kernel/bound with exactly the probability of their edge. Later hits on the same target do not count.
func (l *linker) flush() {
	l.locate()
	sure, doubtful := l.thin()
	for _, i := range doubtful {
		l.settle(i)
	}
	l.emit(sure)
	l.emitStrays()
	l.batch.size, l.batch.located = 0, 0
}

func (l *linker) emitStrays() {
	l.emit(l.strays)
	l.strays = l.strays[:0]
}

// thin decides the hits that the kernel's table can, and lists the rest. A pool's NaN lands it among those.
func (l *linker) thin() (sure []Edge, doubtful []int32) {
	b, sources, atoms, kernel := &l.batch, l.sources, l.atoms, &l.kernel
	var edges, doubts uint
	lastPair := b.lastPair
	for i, target := range b.target[:b.size] {
		from, to := &sources[b.source[i]], &atoms[target]
		pair := uint64(b.source[i])<<32 | uint64(target)
		first := one(pair != lastPair)
		lastPair = pair

		level := b.offset[i] * b.bound[i]
		below, above := kernel.bracket(&from.location, &to.location)
		accepted := one(level < to.weight*below)
		rejected := one(level >= to.weight*above)
		b.edges[edges%batchSize] = Edge{from.key, Key(target)}
		edges += uint(first & accepted)
		b.doubtful[doubts%batchSize] = int32(i)
		doubts += uint(first &^ (accepted | rejected))
	}
	b.lastPair = lastPair
	return b.edges[:edges], b.doubtful[:doubts]
}

// settle decides a doubtful hit.
func (l *linker) settle(i int32) {
	b := &l.batch
	from, target := &l.sources[b.source[i]], b.target[i]
	if to := &l.atoms[target]; !math.IsNaN(to.weight) {
		if b.offset[i]*b.bound[i] < to.weight*l.kernel.exact(&from.location, &to.location) {
			l.strays = append(l.strays, Edge{from.key, Key(target)})
		}
		return
	}
	cell, _ := slices.BinarySearch(l.firstAtom, target)
	rate := 2 * from.weight * b.bound[i]
	hazardOf := func(weight float64) float64 { return rate * weight }
	for hit := range l.hitPool(cell, &l.stream, rate*b.offset[i], hazardOf) {
		if hit.key > from.key && l.kernel.exceeds(hit.hazard, 2*from.weight*hit.weight, &from.location, &hit.location) {
			l.strays = append(l.strays, Edge{from.key, hit.key})
		}
		if len(l.strays) >= batchSize { // A hub can have any number of edges into one pool.
			l.emitStrays()
		}
		if l.stopped {
			return
		}
	}
}

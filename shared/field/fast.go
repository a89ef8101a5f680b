package field

import (
	"github.com/graphex/graphex/shared/space"
)

// Fast sums the kernel exactly between near points, and through skeletons between far clusters, in linear time.
// What it sums is still one symmetric function of each pair, so a chain that uses it has an exact target.
type Fast struct {
	*Hierarchy
	kernel space.Kernel

	// By slot: the mass, the field from earlier partners, and the field from later ones and from larger clusters.
	mass, fromEarlier, fromElsewhere []float32
	// lost is, by point, the part of the kernel to its weakened partner that has to be taken off again.
	lost []float32
	// levels has working space for each depth of the tree.
	levels []level
	// A pass updates the first targets points, and only the first sources points have mass.
	targets, sources int
	update           func(point int, field float64) float64
	energy           float64
	// helped says that a spare thread is filling ahead.
	helped bool
	ahead  *lookAhead
}

// level holds a cluster's kernel values while the clusters inside it are visited.
type level struct{ values, columns []float32 }

// NewFast returns a field that is ready once it is tuned.
func NewFast(h *Hierarchy) *Fast {
	slots := len(h.slots)
	return &Fast{
		Hierarchy: h, ahead: newLookAhead(), mass: make([]float32, slots),
		fromEarlier: make([]float32, slots), fromElsewhere: make([]float32, slots),
	}
}

// Tune implements [Field].
func (f *Fast) Tune(kernel space.Kernel, mass []float64) (energy float64) {
	f.kernel, f.lost = kernel, f.weakDistances.Kernel(kernel, f.lost)
	for point, weak := range f.weakened {
		f.lost[point] *= weak.loss
	}
	return f.pass(len(mass), mass, func(point int, _ float64) float64 { return mass[point] })
}

// Sweep implements [Field].
func (f *Fast) Sweep(mass []float64, update func(int, float64) float64) (energy float64) {
	return f.pass(len(mass), mass, func(point int, field float64) float64 {
		mass[point] = update(point, field)
		return mass[point]
	})
}

// Sum implements [Field].
func (f *Fast) Sum(field, mass []float64) {
	f.pass(len(field), mass, func(point int, value float64) float64 {
		field[point] = value
		return mass[point]
	})
}

func (f *Fast) pass(targets int, mass []float64, update func(int, float64) float64) (energy float64) {
	f.targets, f.sources, f.update, f.energy = targets, len(mass), update, 0
	kernel := f.kernel
	f.helped = f.Spare != nil && len(mass) >= minHelpedPoints && f.Spare(func() { f.ahead.produce(f.roots, kernel, targets, len(mass)) })
	clear(f.mass)
	clear(f.fromEarlier)
	clear(f.fromElsewhere)
	for i, m := range mass {
		f.mass[i] = single(m)
		f.fromElsewhere[f.weakened[i].earlier] -= f.lost[i] * f.mass[i]
	}
	f.condenseAll(f.roots)
	f.visitAll(f.roots, 0)
	return f.energy
}

// startingBefore returns the leading clusters that hold any of the first count points.
func startingBefore(clusters []*cluster, count int) []*cluster {
	for len(clusters) > 0 && clusters[len(clusters)-1].points.first >= count {
		clusters = clusters[:len(clusters)-1]
	}
	return clusters
}

func (f *Fast) condenseAll(clusters []*cluster) {
	for _, c := range startingBefore(clusters, f.sources) {
		f.condenseAll(c.halves)
		f.condense(c)
	}
}

// condense sets the masses of a cluster's skeleton from those of its halves.
func (f *Fast) condense(c *cluster) {
	members := f.level(0).gather(f.mass, c.halves)
	for k, shares := range c.shares {
		f.mass[c.skeleton.first+k] = dot(shares, members)
	}
}

func (f *Fast) visitAll(clusters []*cluster, depth int) {
	for _, c := range startingBefore(clusters, f.targets) {
		f.visit(c, depth+1)
	}
}

// visit updates a cluster's points. Its partners are later, so it takes their old masses and gives them its new ones.
func (f *Fast) visit(c *cluster, depth int) {
	partners := startingBefore(c.partners, f.sources)
	scratch := f.level(depth)
	columns := scratch.gather(f.mass, partners)
	width := len(columns)
	values := f.valuesOf(c, width, scratch)
	for k := range c.distances {
		row := values[k*width : (k+1)*width]
		if c.halves == nil {
			f.updatePoint(c.skeleton.first+k, k, row, columns)
		} else {
			f.fromElsewhere[c.skeleton.first+k] += f.fromEarlier[c.skeleton.first+k] + dot(row, columns)
		}
	}
	if c.halves != nil {
		f.spread(c)
		f.visitAll(c.halves, depth)
		f.condense(c)
	}

	clear(columns)
	for k, mass := range f.mass[c.skeleton.first:c.skeleton.end] {
		addScaled(columns, values[k*width:(k+1)*width], mass)
		f.energy += 2 * float64(mass) * float64(f.fromEarlier[c.skeleton.first+k])
	}
	if c.halves == nil { // The leaf's own columns now hold its field on itself.
		for k, mass := range f.mass[c.skeleton.first:c.skeleton.end] {
			f.energy += float64(mass) * float64(columns[k])
		}
	}
	scatter(f.fromEarlier, columns, partners)
}

// valuesOf returns a cluster's kernel values, which last until it has been visited.
func (f *Fast) valuesOf(c *cluster, width int, scratch *level) []float32 {
	switch {
	case !f.helped:
		scratch.values = c.appendValues(scratch.values[:0], f.kernel, width)
	case c.halves == nil:
		return f.ahead.take(width * len(c.distances))
	default:
		scratch.values = append(scratch.values[:0], f.ahead.take(width*len(c.distances))...)
	}
	return scratch.values
}

// updatePoint updates the kth point of a leaf, whose own points lead its columns.
func (f *Fast) updatePoint(point, k int, row, columns []float32) {
	row[k] = 0
	if point < f.targets {
		f.fromEarlier[point] -= f.lost[point] * f.mass[f.weakened[point].earlier]
		field := float64(f.fromEarlier[point]) + float64(f.fromElsewhere[point]) + float64(dot(row, columns))
		f.mass[point] = single(f.update(point, max(0, field)))
		columns[k] = f.mass[point]
	}
}

// spread interpolates the field at a cluster's skeleton to those of its halves.
func (f *Fast) spread(c *cluster) {
	members := f.level(0).gather(f.mass, c.halves)
	clear(members)
	for k, row := range c.shares {
		addScaled(members, row, f.fromElsewhere[c.skeleton.first+k])
	}
	scatter(f.fromElsewhere, members, c.halves)
}

func (f *Fast) level(depth int) *level {
	for len(f.levels) <= depth {
		f.levels = append(f.levels, level{})
	}
	return &f.levels[depth]
}

// gather returns the values at the clusters' skeletons, padded with zeros.
func (l *level) gather(bySlot []float32, clusters []*cluster) []float32 {
	l.columns = gather(l.columns[:0], bySlot, clusters)
	l.columns = append(l.columns, make([]float32, padded(len(l.columns))-len(l.columns))...)
	return l.columns
}

// scatter adds values to the clusters' skeletons.
func scatter(bySlot, values []float32, clusters []*cluster) {
	for _, c := range clusters {
		slots := bySlot[c.skeleton.first:c.skeleton.end]
		for k := range slots {
			slots[k] += values[k]
		}
		values = values[len(slots):]
	}
}

// Package field sums a kernel over masses at fixed points: the field at point i is Σⱼ p(xᵢ, xⱼ) mⱼ over j ≠ i,
// and the energy is Σᵢ mᵢ times the field at i. This is the only part of a fit that is not linear in the graph.
package field

import "github.com/graphex/graphex/shared/space"

// Field sums one symmetric kernel. Its answers depend on that kernel and their arguments alone, so it has
// nothing to checkpoint. It is not safe for concurrent use.
type Field interface {
	// Tune sets the kernel, and returns the energy of mass under it.
	Tune(kernel space.Kernel, mass []float64) (energy float64)
	// Sweep replaces each mass in turn by update's answer to the field there, which reflects every
	// earlier replacement. It returns the final energy.
	Sweep(mass []float64, update func(point int, field float64) float64) (energy float64)
	// Sum sets field to the field at the first len(field) points of the first len(mass) masses.
	Sum(field, mass []float64)
}

// Layout is the geometry of some points, which any number of fields can share: a [*Pairs] or a [*Hierarchy].
type Layout interface {
	// Weaken multiplies the kernel between a point and one earlier point by a factor. A point has at most one such partner.
	Weaken(point, earlier int, factor float64)
	// NewField returns a field that is ready once it is tuned.
	NewField() Field
}

// Flat is the field of a kernel that is 1 everywhere. It takes linear time.
type Flat struct{}

// Tune ignores the kernel.
func (f Flat) Tune(_ space.Kernel, mass []float64) float64 {
	return f.Sweep(mass, func(point int, _ float64) float64 { return mass[point] })
}

// Sweep implements [Field].
func (Flat) Sweep(mass []float64, update func(int, float64) float64) (energy float64) {
	later, earlier := total(mass), 0.0
	for i := range mass {
		later = max(0, later-mass[i])
		mass[i] = update(i, earlier+later)
		energy += 2 * mass[i] * earlier
		earlier += mass[i]
	}
	return energy
}

// Sum implements [Field].
func (Flat) Sum(field, mass []float64) {
	all := total(mass)
	for i := range field {
		field[i] = all - mass[i]
	}
}

func total(mass []float64) (sum float64) {
	for _, m := range mass {
		sum += m
	}
	return sum
}

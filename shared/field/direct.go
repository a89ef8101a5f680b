package field

import "github.com/graphex/graphex/shared/space"

// Direct keeps the kernel's value for every pair in single precision, and sums them all.
// Its time and memory are quadratic in the number of points.
type Direct struct {
	pairs *Pairs
	// rows[i] holds the kernel from point i to the earlier points, padded with zeros.
	rows [][]float32
	// Padded single-precision copies of the masses, and of each point's field from the later points.
	mass, fromLater []float32
}

// NewDirect returns a field that is ready once it is tuned.
func NewDirect(pairs *Pairs) *Direct {
	count := len(pairs.rows)
	return &Direct{pairs, newTriangle(count), make([]float32, padded(count)), make([]float32, padded(count))}
}

// Tune implements [Field].
func (d *Direct) Tune(kernel space.Kernel, mass []float64) (energy float64) {
	d.load(mass)
	for i, distances := range d.pairs.rows {
		row := Distances(distances).Kernel(kernel, d.rows[i])
		clear(row[i:padded(i)])
		if weak := d.pairs.weakened[i]; weak.loss > 0 {
			row[weak.earlier] *= 1 - weak.loss
		}
		energy += 2 * mass[i] * d.fromEarlier(i)
	}
	return energy
}

// Sweep implements [Field].
func (d *Direct) Sweep(mass []float64, update func(int, float64) float64) (energy float64) {
	d.load(mass)
	d.sumLater(len(mass), len(mass))
	for i := range mass {
		earlier := d.fromEarlier(i)
		mass[i] = update(i, earlier+float64(d.fromLater[i]))
		d.mass[i] = single(mass[i])
		energy += 2 * mass[i] * earlier
	}
	return energy
}

// Sum implements [Field].
func (d *Direct) Sum(field, mass []float64) {
	d.load(mass)
	d.sumLater(len(field), len(mass))
	for i := range field {
		field[i] = d.fromEarlier(i) + float64(d.fromLater[i])
	}
}

func (d *Direct) load(mass []float64) {
	for i, m := range mass {
		d.mass[i] = single(m)
	}
}

// single rounds a mass, dropping one so light that its products could be subnormal, which is slow.
func single(mass float64) float32 {
	if mass < 1e-20 {
		return 0
	}
	return float32(mass)
}

func (d *Direct) fromEarlier(i int) float64 {
	return float64(dot(d.rows[i][:padded(i)], d.mass))
}

// sumLater sets fromLater at the first targets points, from the first sources points.
func (d *Direct) sumLater(targets, sources int) {
	clear(d.fromLater[:padded(targets)])
	for i := sources - 1; i > 0; i-- {
		length := padded(min(i, targets))
		addScaled(d.fromLater[:length], d.rows[i][:length], d.mass[i])
	}
}

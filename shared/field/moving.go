package field

import "github.com/graphex/graphex/shared/space"

// Roster is the [Layout] of points that may move. Each of its fields is a [*Moving] with locations of its own.
type Roster struct {
	frame Frame
	start []space.Point
	// weakened lists each point's partners, earlier and later.
	weakened [][]partner
}

type partner struct {
	point  int
	factor float32
}

// NewRoster takes the points' first locations.
func NewRoster(frame Frame, points []space.Point) *Roster {
	return &Roster{frame, points, make([][]partner, len(points))}
}

// Weaken implements [Layout].
func (r *Roster) Weaken(point, earlier int, factor float64) {
	r.weakened[point] = append(r.weakened[point], partner{earlier, float32(factor)})
	r.weakened[earlier] = append(r.weakened[earlier], partner{point, float32(factor)})
}

// NewField implements [Layout].
func (r *Roster) NewField() Field {
	count := len(r.start)
	row := func() []float32 { return make([]float32, padded(count)) }
	m := &Moving{Cloud: NewCloud(r.frame, count), roster: r, lengths: NewDistances(count), mass: row(), swept: row()}
	m.here.Kernel, m.there.Kernel = row(), row()
	m.Place(0, r.start...)
	return m
}

// Moving sums all pairs as [Direct] does, but measures each row when it is needed.
// So its memory is linear, and a point may move in the middle of a sweep.
type Moving struct {
	*Cloud

	roster  *Roster
	kernel  space.Kernel
	lengths Distances
	// swept has the masses that the sweep has passed, and zeros.
	mass, swept []float32
	// The sweep is at point, which is here and was last tried there.
	point       int
	here, there View
}

// View is what a point would feel at a location.
type View struct {
	// Kernel is the kernel's value to each point, and 0 to itself.
	Kernel []float32
	Field  float64
	at     rounded
}

// Tune implements [Field].
func (m *Moving) Tune(kernel space.Kernel, mass []float64) (energy float64) {
	m.kernel = kernel
	clear(m.mass)
	for i, own := range mass {
		m.look(&m.here, i, m.get(i), i)
		m.mass[i] = single(own)
		energy += 2 * own * m.here.Field
	}
	return energy
}

// Sweep implements [Field]. Within update, the point may be moved by [Moving.Try] and [Moving.Take].
func (m *Moving) Sweep(mass []float64, update func(int, float64) float64) (energy float64) {
	m.load(mass)
	clear(m.swept)
	for i := range mass {
		m.point = i
		m.look(&m.here, i, m.get(i), len(mass))
		mass[i] = update(i, m.here.Field)
		energy += 2 * mass[i] * float64(dot(m.here.Kernel[:padded(i)], m.swept))
		m.mass[i], m.swept[i] = single(mass[i]), single(mass[i])
	}
	return energy
}

// Here is the view of the point that a sweep is updating.
func (m *Moving) Here() *View { return &m.here }

// Try returns the view that the point would have at another location.
func (m *Moving) Try(location space.Point) *View {
	m.look(&m.there, m.point, m.round(location), len(m.lengths))
	return &m.there
}

// Take moves the point to where it was last tried.
func (m *Moving) Take() {
	m.here, m.there = m.there, m.here
	m.put(m.point, m.here.at)
}

// Sum implements [Field].
func (m *Moving) Sum(field, mass []float64) {
	m.load(mass)
	for i := range field {
		m.look(&m.here, i, m.get(i), len(mass))
		field[i] = m.here.Field
	}
}

func (m *Moving) load(mass []float64) {
	clear(m.mass[:padded(len(mass))])
	for i, own := range mass {
		m.mass[i] = single(own)
	}
}

// look sums over the first count points. The masses that pad them must be 0.
func (m *Moving) look(view *View, point int, at rounded, count int) {
	m.measure(m.lengths[:count], at)
	m.lengths[:count].Kernel(m.kernel, view.Kernel)
	view.Kernel[point] = 0
	for _, weak := range m.roster.weakened[point] {
		view.Kernel[weak.point] *= weak.factor
	}
	view.Field, view.at = float64(dot(view.Kernel[:padded(count)], m.mass)), at
}

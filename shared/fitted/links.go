package fitted

import (
	"math"

	"github.com/graphex/graphex/shared/space"
)

// Probability is the posterior chance that two fitted nodes link when their edge is drawn afresh.
func (f *Fit) Probability(i, j int32) (mean float64) {
	distance := f.distance(f.Graph.Locations, i, j)
	for k := range f.Draws {
		draw := &f.Draws[k]
		rate := float64(draw.Weights[i]) * float64(draw.Weights[j])
		if draw.Locations != nil {
			distance = f.distance(draw.Locations, i, j)
		}
		if distance > 0 {
			rate *= draw.Kernel.At(distance)
		}
		if i != j {
			rate *= 2
		}
		mean -= math.Expm1(-rate)
	}
	return mean / float64(len(f.Draws))
}

func (f *Fit) distance(locations []space.Point, i, j int32) float64 {
	if locations == nil {
		return 0
	}
	return f.Graph.Geometry.Distance(locations[i], locations[j])
}

// Table remembers a function of distance, which it rounds by at most 0.4%. It is for one goroutine.
type Table[T any] struct {
	unit    float64
	compute func(distance float64) T
	values  [1 << 15]*T
}

// NewTable takes a distance of roughly the size of those that will be asked for.
func NewTable[T any](unit float64, compute func(distance float64) T) *Table[T] {
	return &Table[T]{unit: unit, compute: compute}
}

// At computes the value unless that of a like distance is known.
func (t *Table[T]) At(distance float64) T {
	key := math.Float32bits(float32(min(distance/t.unit, 1e38))) >> 16
	if t.values[key] == nil {
		t.values[key] = new(t.compute(t.unit * float64(math.Float32frombits(key<<16|1<<15))))
	}
	return *t.values[key]
}

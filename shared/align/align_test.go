package align

import (
	"math"
	"testing"

	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/space"
)

func TestProcrustesUndoesARigidMotion(t *testing.T) {
	for _, c := range []struct {
		dim      int
		move     func(p space.Point) space.Point
		mirrored bool
	}{
		{1, func(p space.Point) space.Point { return space.Point{5 - p[0]} }, true},
		{2, func(p space.Point) space.Point { return space.Point{0.6*p[0] - 0.8*p[1] + 1, 0.8*p[0] + 0.6*p[1]} }, false},
		{3, func(p space.Point) space.Point { return space.Point{p[1], p[2] + 2, -p[0]} }, true},
	} {
		random := rng.New(1)
		points, reference, weights := make([]space.Point, 20), make([]space.Point, 20), make([]float64, 20)
		for i := range points {
			for axis := range c.dim {
				reference[i][axis] = random.Normal()
			}
			points[i], weights[i] = c.move(reference[i]), random.Exp()
		}
		points[0][0], weights[0] = 100, 0 // A point without weight has no say.
		mirrored := Procrustes(points, reference, weights, c.dim)
		if gap := Gap(points, reference, weights); !(gap < 1e-12) || mirrored != c.mirrored {
			t.Errorf("%d dimensions: gap %g, mirrored %t", c.dim, gap, mirrored)
		}
	}
}

func TestMomentsMerge(t *testing.T) {
	var a, b Moments
	a.Add(space.Point{1e9, 0})
	b.Add(space.Point{1e9 + 3, 0})
	b.Add(space.Point{1e9, 6})
	if a.Merge(b); a.Mean != (space.Point{1e9 + 1, 2}) || !(math.Abs(a.Spread()-math.Sqrt(10)) < 1e-9) {
		t.Errorf("got %+v", a)
	}
}

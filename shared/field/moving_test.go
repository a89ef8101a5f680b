package field

import (
	"math"
	"slices"
	"testing"

	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/space"
)

func TestAssemblyAndGoMeasureTheSameBits(t *testing.T) {
	random := rng.New(1)
	var axes [3][]float32
	for range 7 * block {
		for axis := range axes {
			axes[axis] = append(axes[axis], float32(random.Normal()))
		}
	}
	fast, plain := make([]float32, 7*block), make([]float32, 7*block)
	chords(fast, axes[0], axes[1], axes[2], 0.1, 0.2, 0.3)
	chordsGo(plain, axes[0], axes[1], axes[2], 0.1, 0.2, 0.3)
	if !slices.Equal(fast, plain) {
		t.Error("chords differ")
	}
	arcs(fast, 3)
	arcsGo(plain, 3)
	if !slices.Equal(fast, plain) {
		t.Error("arcs differ")
	}
}

func TestASweepSeesEveryEarlierMove(t *testing.T) {
	const count = 150
	random, kernel := rng.New(2), space.Kernel{Gamma: 2.5, Scale: 0.7}
	for geometry, draw := range map[space.Geometry]func() space.Point{
		{Dim: 2}:    func() space.Point { return space.Point{1e9 + 9000*random.Float64(), 9000 * random.Float64()} },
		space.Earth: func() space.Point { return space.FromDegrees(160*random.Float64()-80, 360*random.Float64()-180) },
	} {
		points, mass := make([]space.Point, count), make([]float64, count)
		for i := range points {
			points[i], mass[i] = draw(), random.Exp()
		}
		naive := func(i int, at space.Point) (sum float64) {
			for j, m := range mass {
				if min(i, j) == 3 && max(i, j) == 70 {
					m /= 4
				}
				if j != i {
					sum += m * kernel.At(geometry.Distance(at, points[j])/1000)
				}
			}
			return sum
		}
		check := func(what string, got, want float64) {
			if !(math.Abs(got/want-1) < 2e-5) {
				t.Fatalf("%+v, %s: got %g, want %g", geometry, what, got, want)
			}
		}
		energy := func() (sum float64) {
			for i, m := range mass {
				sum += m * naive(i, points[i])
			}
			return sum
		}
		roster := NewRoster(Frame{geometry, points[0], 1000}, points)
		roster.Weaken(70, 3, 0.25)
		field, _ := roster.NewField().(*Moving)
		check("Tune", field.Tune(kernel, mass), energy())
		swept := field.Sweep(mass, func(i int, here float64) float64 {
			check("here", here, naive(i, points[i]))
			to := draw()
			if check("there", field.Try(to).Field, naive(i, to)); i%2 == 0 {
				field.Take()
				points[i] = to
			}
			return random.Exp()
		})
		check("Sweep", swept, energy())
		sums := make([]float64, 40)
		mass = mass[:90]
		field.Sum(sums, mass)
		for i, got := range sums {
			check("Sum", got, naive(i, points[i]))
		}
	}
}

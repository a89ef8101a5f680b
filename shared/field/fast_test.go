package field

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/graphex/graphex/shared/space"
)

type scatterOfPoints struct {
	geometry space.Geometry
	scale    float64
	draw     func(*rand.Rand) space.Point
}

var scatters = map[string]scatterOfPoints{
	"line": {space.Geometry{Dim: 1}, 1, func(r *rand.Rand) space.Point { return space.Point{50 * r.Float64()} }},
	"plane": {space.Geometry{Dim: 2}, 1, func(r *rand.Rand) space.Point {
		return space.Point{9 * r.Float64(), 9 * r.Float64()}
	}},
	"towns on a grid": {space.Geometry{Dim: 2}, 1, func(r *rand.Rand) space.Point {
		spread := math.Exp(2*r.NormFloat64()) / 100
		return space.Point{float64(r.IntN(4)) + math.Round(20*spread*r.NormFloat64())/20, math.Round(r.NormFloat64()*50) / 50}
	}},
	"cube": {space.Geometry{Dim: 3}, 1, func(r *rand.Rand) space.Point {
		return space.Point{20 * r.Float64(), 2 * r.Float64(), 2 * r.Float64()}
	}},
	"sphere": {space.Earth, 600, func(r *rand.Rand) space.Point {
		return space.FromDegrees(math.Asin(2*r.Float64()-1)*180/math.Pi, 360*r.Float64())
	}},
}

const firstGroup, allPoints = 100, 3000

// fields returns a fast and a direct field on two groups of points, and masses with a heavy tail.
func (s scatterOfPoints) fields() (fast, direct Field, mass []float64) {
	random := rand.New(rand.NewPCG(1, 2))
	var points []space.Point
	for _, count := range []int{firstGroup, allPoints - firstGroup} {
		group := make([]space.Point, count)
		for i := range group {
			group[i] = s.draw(random)
			mass = append(mass, math.Pow(random.ExpFloat64(), 2))
		}
		for _, i := range Arrange(group) {
			points = append(points, group[i])
		}
	}
	pairs := NewPairs(allPoints, func(i, j int) float64 { return s.geometry.Distance(points[i], points[j]) / s.scale })
	hierarchy := NewHierarchy(s.geometry, s.scale, points[:firstGroup], points[firstGroup:])
	for i := firstGroup; i < allPoints; i++ {
		nearest := 0
		for j := range firstGroup {
			if s.geometry.Distance(points[i], points[j]) < s.geometry.Distance(points[i], points[nearest]) {
				nearest = j
			}
		}
		pairs.Weaken(i, nearest, 0.5)
		hierarchy.Weaken(i, nearest, 0.5)
	}
	return hierarchy.NewField(), pairs.NewField(), mass
}

// checkClose holds the fast field to its stated error: 1e-3 in the root mean square, and 1e-4 in the energy.
func checkClose(t *testing.T, got, want []float64, gotEnergy, wantEnergy float64) {
	t.Helper()
	squares := 0.0
	for i := range want {
		relative := (got[i] - want[i]) / (want[i] + 1e-6)
		squares += relative * relative
	}
	if spread := math.Sqrt(squares / float64(len(want))); !(spread < 1e-3) {
		t.Errorf("the field's relative error is %.1e", spread)
	}
	if !(math.Abs(gotEnergy/wantEnergy-1) < 1e-4) {
		t.Errorf("energy %v, want %v", gotEnergy, wantEnergy)
	}
}

func TestFastFieldMatchesTheDirectSum(t *testing.T) {
	for name, s := range scatters {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fast, direct, mass := s.fields()
			for _, kernel := range []space.Kernel{{Gamma: 0.5, Scale: 1}, {Gamma: 3, Scale: 1}, {Gamma: 12, Scale: 4}} {
				gotEnergy, wantEnergy := fast.Tune(kernel, mass), direct.Tune(kernel, mass)
				for _, part := range [][2]int{{allPoints, allPoints}, {firstGroup, allPoints}, {firstGroup, firstGroup}} {
					got, want := make([]float64, part[0]), make([]float64, part[0])
					fast.Sum(got, mass[:part[1]])
					direct.Sum(want, mass[:part[1]])
					checkClose(t, got, want, gotEnergy, wantEnergy)
				}

				// Each update all but removes a mass, so a stale field would be far too strong.
				var seen [2][]float64
				var energies [2]float64
				for k, f := range []Field{fast, direct} {
					energies[k] = f.Sweep(slices.Clone(mass), func(i int, field float64) float64 {
						seen[k] = append(seen[k], field)
						return mass[i] / 10
					})
				}
				checkClose(t, seen[0], seen[1], energies[0], energies[1])
			}
		})
	}
}

func TestFastFieldIsSymmetric(t *testing.T) {
	fast, _, mass := scatters["plane"].fields()
	fast.Tune(space.Kernel{Gamma: 3, Scale: 1}, mass)
	fieldOf := func(source int) []float64 {
		field, unit := make([]float64, allPoints), make([]float64, allPoints)
		unit[source] = 1
		fast.Sum(field, unit)
		return field
	}
	fromFirst := fieldOf(7)
	for other := 50; other < allPoints; other += 97 {
		if there, back := fromFirst[other], fieldOf(other)[7]; math.Abs(there/back-1) > 1e-5 {
			t.Errorf("point %d feels %v and gives %v", other, there, back)
		}
	}
}

func TestASpareThreadChangesNoBit(t *testing.T) {
	alone, _, mass := scatters["sphere"].fields()
	helped, _, _ := scatters["sphere"].fields()
	lent, asked := 0, 0
	helped.(*Fast).Spare = func(work func()) bool {
		if asked++; asked%3 == 0 {
			return false
		}
		lent++
		go work()
		return true
	}
	var seen [2][]float64
	for k, f := range []Field{alone, helped} {
		for gamma := 1.0; gamma <= 4; gamma++ {
			atSites := make([]float64, firstGroup)
			seen[k] = append(seen[k], f.Tune(space.Kernel{Gamma: gamma, Scale: 1}, mass))
			f.Sum(atSites, mass)
			seen[k] = append(append(seen[k], atSites...), f.Sweep(slices.Clone(mass), func(_ int, field float64) float64 { return 1 / (1 + field) }))
		}
	}
	if lent == 0 || !slices.Equal(seen[0], seen[1]) {
		t.Errorf("%d passes had a spare thread, and the results differ or none had", lent)
	}
}

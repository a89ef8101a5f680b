package theory

import (
	"math"
	"slices"
	"testing"

	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/model/modeltest"
	"github.com/graphex/graphex/shared/space"
)

func (c Counts) list() modeltest.Counts {
	return modeltest.Counts{c.Nodes, c.Edges, c.SelfLoops, c.OfDegree[0], c.OfDegree[1], c.OfDegree[2]}
}

func checkClose(t *testing.T, name string, got, want modeltest.Counts, tolerance float64) {
	t.Helper()
	for i, count := range modeltest.CountNames {
		if !(math.Abs(got[i]/want[i]-1) < tolerance) {
			t.Errorf("%s: %s = %.8g, want %.8g", name, count, got[i], want[i])
		}
	}
}

func TestCountsMatchTheReferences(t *testing.T) {
	for _, c := range slices.Concat(modeltest.Small, modeltest.Large) {
		checkClose(t, c.Name, Expect(c.Model).list(), c.Expected, 1e-4)
	}
}

// naive sums over a fine grid of weights and over all pairs of sites, with no interpolation and no tail formula.
func naive(m model.Model, sites []space.Point, shares []float64) (counts modeltest.Counts) {
	const step = 0.1
	sigma, tilt := m.Weights.Sigma, m.Weights.Tilt
	for w := 100 / tilt; w > 1e-60; w *= math.Exp(-step) {
		for i, site := range sites {
			mu := 0.0
			for j, other := range sites {
				p := math.Pow(1+space.Geometry{}.Distance(site, other)/m.Kernel.Scale, -m.Kernel.Gamma)
				mu += m.Size * shares[j] * math.Pow(tilt, sigma) * math.Expm1(sigma*math.Log1p(2*w*p/tilt)) / sigma
			}
			atoms := shares[i] * m.Size * step * math.Pow(w, -sigma) * math.Exp(-tilt*w) / math.Gamma(1-sigma)
			loop, none := -math.Expm1(-w*w), math.Exp(-mu)
			for k, value := range []float64{
				-math.Expm1(-mu - w*w), mu/2 + loop, loop, none * (loop + (1-loop)*mu),
				none * mu * (loop + (1-loop)*mu/2), none * mu * mu / 2 * (loop + (1-loop)*mu/3),
			} {
				counts[k] += atoms * value
			}
		}
	}
	return counts
}

func TestSitesMatchANaiveSum(t *testing.T) {
	sites, shares := []space.Point{{0, 0}, {0.1, 0}, {3, 4}, {40, 1}}, []float64{0.4, 0.3, 0.2, 0.1}
	for name, m := range map[string]model.Model{
		"plain":         modeltest.InBox(50, 0.3, 1, 2, 0, 0),
		"leaves":        modeltest.InBox(50, 0.85, 1000, 1, 0, 0),
		"nearly stable": modeltest.InBox(5, 0.5, 1e-6, 3, 0, 0),
		"steep":         modeltest.InBox(50, 0.1, 0.01, 60, 0, 0),
		"equal weights": modeltest.InBox(1e23, -20, 10, 0.3, 0, 0),
	} {
		got := AtSites(m.Kernel, space.Geometry{Dim: 2}, sites, shares).Expect(m.Size, m.Weights)
		checkClose(t, name, got.list(), naive(m, sites, shares), 1e-5)
	}
}

// A lattice of sites tends to the cube with errors in even powers of its spacing, which extrapolation removes.
func TestCubeMatchesALatticeOfSites(t *testing.T) {
	m := modeltest.InBox(60, 0.3, 1, 3, 1.5, 3)
	lattice := func(side int) modeltest.Counts {
		var sites []space.Point
		for i := range side * side * side {
			at := func(index int) float64 { return m.Extent * (float64(index%side) + 0.5) / float64(side) }
			sites = append(sites, space.Point{at(i), at(i / side), at(i / side / side)})
		}
		weights := slices.Repeat([]float64{1}, len(sites))
		return AtSites(m.Kernel, space.Geometry{Dim: 3}, sites, weights).Expect(m.Size, m.Weights).list()
	}
	coarse, middle, want := lattice(4), lattice(8), lattice(16)
	for i := range want {
		want[i] = (64*want[i] - 20*middle[i] + coarse[i]) / 45
	}
	checkClose(t, "cube", Expect(m).list(), want, 1e-4)
}

func TestManySitesAreEstimatedClosely(t *testing.T) {
	m, sites := modeltest.InBox(80, 0.2, 1.5, 1, 5, 1), make([]space.Point, 20*ExactSites)
	for i := range sites {
		sites[i][0] = m.Extent * (float64(i) + 0.5) / float64(len(sites))
	}
	got := AtSites(m.Kernel, space.Geometry{Dim: 1}, sites, slices.Repeat([]float64{2}, len(sites)))
	checkClose(t, "line", got.Expect(m.Size, m.Weights).list(), Expect(m).list(), 1e-3)
}

func BenchmarkExpect(b *testing.B) {
	for _, m := range []model.Model{modeltest.Large[0].Model, modeltest.Large[2].Model, modeltest.InBox(1e5, 0.2, 1, 4, 14, 3)} {
		b.Run("", func(b *testing.B) {
			for b.Loop() {
				Expect(m)
			}
		})
	}
}

package sampler

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/space"
)

type counts [6]float64

var countNames = [...]string{"nodes", "edges", "self-loops", "degree 1", "degree 2", "degree 3"}

type reference struct {
	name     string
	model    model.Model
	expected counts
}

// The expected counts come from an independent quadrature of the untruncated model.
var smallReferences = []reference{
	{"thesis_experiment", inBox(80, 0.2, 1.5, 1, 5, 1), counts{455.5743, 1390.954, 18.52023, 173.6232, 67.76665, 39.66125}},
	{"no_space", inBox(20, 0.2, 1, 0, 10, 1), counts{109.5482, 299.1183, 7.248874, 41.46674, 16.38732, 9.69989}},
	{"plane", inBox(50, 0.2, 1, 1.5, 10, 2), counts{151.583, 243.1852, 18.12219, 72.89553, 26.45616, 14.41133}},
	{"dense", inBox(60, -0.5, 1, 1.5, 3, 2), counts{99.66819, 698.9462, 27.35374, 10.07871, 7.485668, 6.170541}},
	{"gamma_process", inBox(100, 0, 1, 2, 10, 1), counts{342.7843, 1249.731, 40.50566, 97.8408, 47.79674, 31.09116}},
	{"heavy_weights", inBox(10, 0.5, 0.05, 1, 5, 1), counts{120.1174, 268.0054, 9.862325, 65.38373, 16.74187, 8.455055}},
	{"sigma_0.5", inBox(300, 0.5, 1, 2, 20, 1), counts{3711.413, 7245.645, 79.98646, 2117.206, 519.7385, 255.1229}},
	{"sigma_0.8", inBox(20, 0.8, 1, 2, 5, 1), counts{148.3677, 103.7674, 2.490188, 126.3272, 11.50878, 4.197312}},
	{"sigma_0.9", inBox(200, 0.9, 1, 1, 5, 1), counts{24162.49, 18338.33, 13.08082, 21828.12, 1085.527, 395.8807}},
}

var largeReferences = []reference{
	{"bench_line_sparse", inBox(108000, 0.2, 1, 2, 2000, 1), counts{1042205, 10285080, 39143.92, 315278.9, 125646, 75107.84}},
	{"bench_line_dense", inBox(9500, 0.1, 1, 2, 12, 1), counts{112518.6, 9811642, 3663.709, 20746.2, 9333.246, 5909.442}},
	{"bench_plane_sparse", inBox(108000, 0.2, 1, 3, 55, 2), counts{1004855, 9895065, 39143.92, 307458.9, 122380.8, 73068.03}},
	{"bench_plane_dense", inBox(9500, 0.1, 1, 3, 2.3, 2), counts{114817.5, 11510480, 3663.709, 20975.75, 9436.387, 5974.668}},
	{"bench_leaves", inBox(2000, 0.8, 1, 2, 5, 1), counts{638495.9, 1013021, 249.0188, 512305.3, 51181.43, 20452.94}},
}

func inBox(size, sigma, tilt, gamma, extent float64, dim int) model.Model {
	return model.Model{
		Size:    size,
		Weights: levy.GeneralisedGamma{Sigma: sigma, Tilt: tilt},
		Kernel:  space.Kernel{Gamma: gamma, Scale: 1},
		Extent:  extent,
		Dim:     dim,
	}
}

func mustDesign(t testing.TB, m model.Model, expectedNodes float64) *Design {
	t.Helper()
	design, err := ForModel(m, expectedNodes)
	if err != nil {
		t.Fatal(err)
	}
	return design
}

func count(graph *Graph) counts {
	c := counts{float64(len(graph.Nodes)), float64(len(graph.Edges))}
	degrees := make([]int, len(graph.Nodes))
	for _, edge := range graph.Edges {
		degrees[edge[0]]++
		if edge[0] == edge[1] {
			c[2]++
		} else {
			degrees[edge[1]]++
		}
	}
	for _, degree := range degrees {
		if degree <= 3 {
			c[2+degree]++
		}
	}
	return c
}

// meanCounts returns the mean counts of many graphs, and their standard errors.
func meanCounts(graphs int, sample func(seed uint64) *Graph) (mean, standardError counts) {
	var columns [len(mean)][]float64
	for seed := range graphs {
		for i, value := range count(sample(uint64(seed))) {
			columns[i] = append(columns[i], value)
		}
	}
	for i, column := range columns {
		mean[i], standardError[i] = stat.MeanStdDev(column, nil)
		standardError[i] /= math.Sqrt(float64(graphs))
	}
	return mean, standardError
}

func checkCounts(t *testing.T, got, want, standardError counts) {
	t.Helper()
	for i, name := range countNames {
		if !(math.Abs(got[i]-want[i]) <= 4*standardError[i]) {
			t.Errorf("mean %s = %.6g, want %.6g ± %.2g", name, got[i], want[i], standardError[i])
		}
	}
}

func TestCountsMatchQuadrature(t *testing.T) {
	for _, c := range smallReferences {
		// Told to expect few nodes, the sampler stores few, and its virtual layers make nearly the whole graph.
		for name, storedShare := range map[string]float64{"stored": 1, "virtual": 0.02} {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				t.Parallel()
				design := mustDesign(t, c.model, storedShare*c.expected[0])
				mean, standardError := meanCounts(int(1e6/c.expected[1]), design.Sample)
				checkCounts(t, mean, c.expected, standardError)
			})
		}
	}
}

func TestMillionNodeGraphsMatchQuadrature(t *testing.T) {
	for _, c := range []reference{largeReferences[0], largeReferences[2], largeReferences[4]} {
		got := count(mustDesign(t, c.model, c.expected[0]).Sample(1))
		for i, name := range countNames {
			// The total weight varies by sqrt((1-σ)/size), and the number of edges by twice that.
			spread := math.Sqrt(4*(1-c.model.Weights.Sigma)/c.model.Size + 1/c.expected[i])
			if math.Abs(got[i]/c.expected[i]-1) > 4*spread {
				t.Errorf("%s: %s = %.0f, want %.0f", c.name, name, got[i], c.expected[i])
			}
		}
	}
}

func BenchmarkCensus(b *testing.B) {
	for _, c := range largeReferences {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				population := mustDesign(b, c.model, c.expected[0]).Populate(1, 1)
				roster := population.NewRoster()
				allEdges(population, func(edges []Edge) { roster.Add(edges) })
				roster.Tidy()
			}
		})
	}
}

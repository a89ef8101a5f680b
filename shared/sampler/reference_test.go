package sampler

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/model/modeltest"
)

func mustDesign(t testing.TB, m model.Model, expectedNodes float64) *Design {
	t.Helper()
	design, err := ForModel(m, expectedNodes)
	if err != nil {
		t.Fatal(err)
	}
	return design
}

func count(graph *Graph) modeltest.Counts {
	c := modeltest.Counts{float64(len(graph.Nodes)), float64(len(graph.Edges))}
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
func meanCounts(graphs int, sample func(seed uint64) *Graph) (mean, standardError modeltest.Counts) {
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

func checkCounts(t *testing.T, got, want, standardError modeltest.Counts) {
	t.Helper()
	for i, name := range modeltest.CountNames {
		if !(math.Abs(got[i]-want[i]) <= 4*standardError[i]) {
			t.Errorf("mean %s = %.6g, want %.6g ± %.2g", name, got[i], want[i], standardError[i])
		}
	}
}

func TestCountsMatchQuadrature(t *testing.T) {
	for _, c := range modeltest.Small {
		// Told to expect few nodes, the sampler stores few, and its virtual layers make nearly the whole graph.
		for name, storedShare := range map[string]float64{"stored": 1, "virtual": 0.02} {
			t.Run(c.Name+"/"+name, func(t *testing.T) {
				t.Parallel()
				design := mustDesign(t, c.Model, storedShare*c.Expected[0])
				mean, standardError := meanCounts(int(1e6/c.Expected[1]), design.Sample)
				checkCounts(t, mean, c.Expected, standardError)
			})
		}
	}
}

func TestMillionNodeGraphsMatchQuadrature(t *testing.T) {
	for _, c := range []modeltest.Reference{modeltest.Large[0], modeltest.Large[2], modeltest.Large[4]} {
		got := count(mustDesign(t, c.Model, c.Expected[0]).Sample(1))
		for i, name := range modeltest.CountNames {
			// The total weight varies by sqrt((1-σ)/size), and the number of edges by twice that.
			spread := math.Sqrt(4*(1-c.Model.Weights.Sigma)/c.Model.Size + 1/c.Expected[i])
			if math.Abs(got[i]/c.Expected[i]-1) > 4*spread {
				t.Errorf("%s: %s = %.0f, want %.0f", c.Name, name, got[i], c.Expected[i])
			}
		}
	}
}

func BenchmarkCensus(b *testing.B) {
	for _, c := range modeltest.Large {
		b.Run(c.Name, func(b *testing.B) {
			for b.Loop() {
				population := mustDesign(b, c.Model, c.Expected[0]).Populate(1, 1)
				roster := population.NewRoster()
				allEdges(population, func(edges []Edge) { roster.Add(edges) })
				roster.Tidy()
			}
		})
	}
}

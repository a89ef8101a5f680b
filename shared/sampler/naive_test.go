package sampler

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/model/modeltest"
	"github.com/graphex/graphex/shared/space"
)

// naive is the O(N²) twin of the sampler. It shares no code with it, and drops weights below truncation.
type naive struct {
	model.Model
	geometry   space.Geometry
	locate     func(*rand.Rand) space.Point
	truncation float64
}

func (n naive) sample(seed uint64) *Graph {
	random := rand.New(rand.NewPCG(seed, 1))
	var atoms []Node
	for _, weight := range n.weights(random) {
		atoms = append(atoms, Node{Weight: weight, Location: n.locate(random)})
	}
	graph, ids := new(Graph), map[int]int32{}
	id := func(i int) int32 {
		if _, known := ids[i]; !known {
			ids[i] = int32(len(graph.Nodes))
			graph.Nodes = append(graph.Nodes, atoms[i])
		}
		return ids[i]
	}
	for i, a := range atoms {
		for j := i; j < len(atoms); j++ {
			rate := linkRate(n.Kernel, n.geometry, a, atoms[j], i == j)
			if random.ExpFloat64() < rate {
				graph.Edges = append(graph.Edges, [2]int32{id(i), id(j)})
			}
		}
	}
	return graph
}

// weights thins a Poisson process that is uniform in log w.
func (n naive) weights(random *rand.Rand) (weights []float64) {
	sigma, tilt := n.Weights.Sigma, n.Weights.Tilt
	intensity := func(w float64) float64 { return n.Size * math.Pow(w, -sigma) * math.Exp(-tilt*w) / math.Gamma(1-sigma) }
	peak := intensity(max(n.truncation, -sigma/tilt))
	for logW := math.Log(n.truncation); logW < math.Log(60/tilt); {
		logW += random.ExpFloat64() / peak
		if w := math.Exp(logW); random.Float64()*peak < intensity(w) {
			weights = append(weights, w)
		}
	}
	return weights
}

func linkRate(kernel space.Kernel, geometry space.Geometry, a, b Node, loop bool) float64 {
	if loop {
		return a.Weight * a.Weight
	}
	return 2 * a.Weight * b.Weight * math.Pow(1+geometry.Distance(a.Location, b.Location)/kernel.Scale, -kernel.Gamma)
}

func checkAgainstTwin(t *testing.T, design *Design, twin naive) {
	t.Helper()
	got, gotError := meanCounts(3000, design.Sample)
	want, standardError := meanCounts(1000, twin.sample)
	for i := range standardError {
		standardError[i] = math.Hypot(standardError[i], gotError[i])
	}
	checkCounts(t, got, want, standardError)
}

func TestBoxesMatchNaiveTwin(t *testing.T) {
	for name, m := range map[string]model.Model{
		"three dimensions": modeltest.InBox(25, -0.3, 0.5, 3, 4, 3),
		"steep kernel":     modeltest.InBox(6, -0.5, 0.01, 40, 3, 2),
		"equal weights":    modeltest.InBox(2e10, -20, 2.4, 3, 500, 1),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			locate := func(random *rand.Rand) (point space.Point) {
				for axis := range m.Dim {
					point[axis] = m.Extent * random.Float64()
				}
				return point
			}
			checkAgainstTwin(t, mustDesign(t, m, 50), naive{m, space.Geometry{Dim: m.Dim}, locate, 1e-6})
		})
	}
}

func TestSitesMatchNaiveTwin(t *testing.T) {
	t.Parallel()
	sites := Points{Geometry: space.Earth, Weights: []float64{10, 0, 1, 3, 2}}
	for _, degrees := range [][2]float64{{51, 0}, {0, 0}, {49, 2}, {41, -74}, {-34, 151}} {
		sites.Locations = append(sites.Locations, space.FromDegrees(degrees[0], degrees[1]))
	}
	m := model.Model{
		Size:    10,
		Weights: levy.GeneralisedGamma{Sigma: 0, Tilt: 0.5},
		Kernel:  space.Kernel{Gamma: 2, Scale: 1000},
	}
	design, err := ForSites(m.Size, m.Weights, m.Kernel, sites, 30)
	if err != nil {
		t.Fatal(err)
	}
	tickets := []int{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 3, 3, 3, 4, 4}
	locate := func(random *rand.Rand) space.Point { return sites.Locations[tickets[random.IntN(len(tickets))]] }
	checkAgainstTwin(t, design, naive{m, space.Earth, locate, 1e-5})
}

package sampler

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/graphex/graphex/shared/model/modeltest"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/space"
)

func allEdges(p *Population, emit func([]Edge)) {
	edgesOf(p, 0, p.Cells(), emit)
}

func edgesOf(p *Population, first, end int, emit func([]Edge)) {
	for _, edges := range p.Edges(first, end) {
		emit(edges)
	}
}

// checkPairs redraws one population's edges many times, and compares how often each pair of the given keys
// links with its exact probability.
func checkPairs(t *testing.T, p *Population, keys []Key) {
	t.Helper()
	const draws = 4000
	links, lastDraw := map[Edge]float64{}, map[Edge]int{}
	for draw := 1; draw <= draws; draw++ {
		p.edgeStreams = rng.New(uint64(draw))
		allEdges(p, func(edges []Edge) {
			for _, edge := range edges {
				edge = Edge{min(edge.Source, edge.Target), max(edge.Source, edge.Target)}
				if lastDraw[edge] == draw {
					t.Fatalf("edge %v came twice", edge)
				}
				links[edge]++
				lastDraw[edge] = draw
			}
		})
	}
	var excess, variance, squares, pairs float64
	for i, a := range keys {
		for _, b := range keys[i:] {
			probability := -math.Expm1(-linkRate(p.kernel.kernel, p.kernel.geometry, p.Node(a), p.Node(b), a == b))
			e, v := links[Edge{a, b}]-draws*probability, draws*probability*(1-probability)
			if math.Abs(e) > 5*math.Sqrt(v)+4 {
				t.Fatalf("pair %d-%d linked %v times, want %.1f", a, b, links[Edge{a, b}], draws*probability)
			}
			excess, variance = excess+e, variance+v
			if v > 10 {
				squares, pairs = squares+e*e/v, pairs+1
			}
		}
	}
	if z := excess / math.Sqrt(variance); math.Abs(z) > 4 {
		t.Errorf("the number of links is %.1f standard deviations off", z)
	}
	if pairs < 50 || math.Abs(squares-pairs) > 4*math.Sqrt(2*pairs) {
		t.Errorf("χ² = %.0f on %v pairs", squares, pairs)
	}
}

func storedKeys(p *Population) (keys []Key) {
	for i, atom := range p.atoms {
		if !math.IsNaN(atom.weight) {
			keys = append(keys, Key(i))
		}
	}
	return keys
}

func TestGivenPairsLinkWithTheirExactProbability(t *testing.T) {
	uniform := func(r *rand.Rand) space.Point { return space.Point{9 * r.Float64(), 9 * r.Float64(), 9 * r.Float64()} }
	clustered := func(r *rand.Rand) space.Point {
		return space.Point{math.Round(r.NormFloat64() / r.NormFloat64()), float64(r.IntN(2))}
	}
	onLine := func(r *rand.Rand) space.Point { return space.Point{1e9 + 30*r.Float64()} }
	onEarth := func(r *rand.Rand) space.Point { return space.FromDegrees(180*r.Float64()-90, 360*r.Float64()-180) }
	for name, c := range map[string]struct {
		geometry  space.Geometry
		kernel    space.Kernel
		locate    func(*rand.Rand) space.Point
		logSpread float64
	}{
		"line far from the origin": {space.Geometry{Dim: 1}, space.Kernel{Gamma: 2, Scale: 1}, onLine, 1},
		"shared locations":         {space.Geometry{Dim: 2}, space.Kernel{Gamma: 3, Scale: 0.5}, clustered, 1},
		"cube":                     {space.Geometry{Dim: 3}, space.Kernel{Gamma: 4, Scale: 2}, uniform, 1.5},
		"no decay":                 {space.Geometry{Dim: 3}, space.Kernel{Gamma: 0, Scale: 1}, uniform, 1},
		"sphere":                   {space.Earth, space.Kernel{Gamma: 2, Scale: 1500}, onEarth, 1},
		"weights 1e30 apart":       {space.Geometry{Dim: 3}, space.Kernel{Gamma: 2, Scale: 1}, uniform, 15},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random, nodes := rand.New(rand.NewPCG(1, 2)), Points{Geometry: c.geometry}
			for range 60 {
				nodes.Locations = append(nodes.Locations, c.locate(random))
				nodes.Weights = append(nodes.Weights, math.Exp(c.logSpread*random.NormFloat64()-0.5))
			}
			design, err := ForNodes(c.kernel, nodes)
			if err != nil {
				t.Fatal(err)
			}
			p := design.Populate(1, 1)
			for _, key := range storedKeys(p) {
				if node := p.Node(key); node.Weight != nodes.Weights[node.Row] || node.Location != nodes.Locations[node.Row] {
					t.Fatalf("key %d is not the node of row %d", key, node.Row)
				}
			}
			checkPairs(t, p, storedKeys(p))
		})
	}
}

func TestVirtualPairsLinkWithTheirExactProbability(t *testing.T) {
	for name, tilt := range map[string]float64{"light": 1, "heavy": 0.05} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := mustDesign(t, modeltest.InBox(15, 0.1, tilt, 2, 4, 2), 20).Populate(3, 1)
			keys := storedKeys(p)
			for key := Key(len(p.atoms)); key < p.firstVirtual[len(p.firstVirtual)-1]; key++ {
				if _, _, dust := p.find(key); !dust {
					keys = append(keys, key)
				}
			}
			checkPairs(t, p, keys)
		})
	}
}

func TestAnySplitOfCellsAndThreadsGivesTheSameEdges(t *testing.T) {
	design := mustDesign(t, modeltest.InBox(300, 0.5, 1, 2, 20, 1), 3700)
	var whole, pieces []Edge
	allEdges(design.Populate(5, 1), func(edges []Edge) { whole = append(whole, edges...) })
	p := design.Populate(5, 3)
	for cell := range p.Cells() {
		edgesOf(p, cell, cell+1, func(edges []Edge) { pieces = append(pieces, edges...) })
	}
	if p.Cells() < 8 || !slices.Equal(whole, pieces) {
		t.Errorf("%d cells one by one gave other edges than all at once", p.Cells())
	}
}

func TestMultiplicitiesHaveThePoissonMean(t *testing.T) {
	nodes := Points{space.Geometry{Dim: 1}, []space.Point{{0}, {1}}, []float64{1.5, 2}}
	design, err := ForNodes(space.Kernel{Gamma: 2, Scale: 1}, nodes)
	if err != nil {
		t.Fatal(err)
	}
	const draws = 5000
	var totals [3]float64
	for seed := range uint64(draws) {
		p := design.Populate(seed, 1)
		allEdges(p, func(edges []Edge) {
			for _, edge := range edges {
				totals[p.Node(edge.Source).Row+p.Node(edge.Target).Row] += p.Multiplicity(edge)
			}
		})
	}
	for i, rate := range []float64{1.5 * 1.5, 2 * 1.5 * 2 / 4, 2 * 2} {
		if mean := totals[i] / draws; math.Abs(mean-rate) > 4*math.Sqrt(rate/draws) {
			t.Errorf("pair %d has mean multiplicity %v, want %v", i, mean, rate)
		}
	}
}

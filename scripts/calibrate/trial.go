package main

import (
	"math"

	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/posterior"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/sampler"
	"github.com/graphex/graphex/shared/space"
)

// priors are normal on the logarithm of the parameter, or for sigma of 1 - σ.
var priors = map[string]posterior.Prior{
	"size": {Mean: 4.4, SD: 0.3}, "sigma": {Mean: -0.2, SD: 0.3}, "tilt": {Mean: 0.2, SD: 0.4},
	"gamma": {Mean: 0.6, SD: 0.35}, "scale": {Mean: 0, SD: 0.5},
}

const roughNodes = 400

// layout is a law of locations: uniform in a box, or on a number of points scattered about a few centres.
type layout struct {
	name        string
	dim, points int
	extent      float64
}

var layouts = []layout{
	{"Line, uniform", 1, 0, 5},
	{"Plane, uniform", 2, 0, 5},
	{"Plane, uniform and wide", 2, 0, 15},
	{"Line, clustered", 1, 5000, 10},
	{"Plane, clustered", 2, 5000, 10},
	{"Plane, 30 shared locations", 2, 30, 10},
}

type trial struct {
	layout    layout
	selfLoops bool
	seed      uint64
	truth     map[string]float64
	graph     *sampler.Graph
}

func newTrial(seed uint64, index int) (*trial, error) {
	random := rng.New(seed, uint64(index))
	draw := func(name string) float64 { return math.Exp(priors[name].Mean + priors[name].SD*random.Normal()) }
	t := &trial{layout: layouts[index%len(layouts)], selfLoops: index/len(layouts)%2 == 1, seed: random.Below(1 << 53)}
	m := model.Model{
		Size:    draw("size"),
		Weights: levy.GeneralisedGamma{Sigma: 1 - draw("sigma"), Tilt: draw("tilt")},
		Kernel:  space.Kernel{Gamma: draw("gamma"), Scale: draw("scale")},
		Extent:  t.layout.extent, Dim: t.layout.dim,
	}
	t.truth = map[string]float64{
		"size": m.Size, "sigma": m.Weights.Sigma, "tilt": m.Weights.Tilt, "gamma": m.Kernel.Gamma, "scale": m.Kernel.Scale,
	}
	design, err := t.layout.design(m, &random)
	if err != nil {
		return nil, err
	}
	t.graph = design.Sample(random.Uint64())
	return t, nil
}

func (l layout) design(m model.Model, random *rng.Stream) (*sampler.Design, error) {
	if l.points == 0 {
		return sampler.ForModel(m, roughNodes)
	}
	const clusters = 6
	sites := sampler.Points{Geometry: space.Geometry{Dim: l.dim}}
	for range clusters {
		centre := space.Point{l.extent * random.Float64(), l.extent * random.Float64()}
		spread, share := 0.1+0.6*random.Float64(), random.Exp()
		for range l.points / clusters {
			var point space.Point
			for axis := range l.dim {
				point[axis] = centre[axis] + spread*random.Normal()
			}
			sites.Locations, sites.Weights = append(sites.Locations, point), append(sites.Weights, share)
		}
	}
	return sampler.ForSites(m.Size, m.Weights, m.Kernel, sites, roughNodes)
}

// hub is the node with the most neighbours.
func (t *trial) hub() (hub int32) {
	degree := make([]int, len(t.graph.Nodes))
	for _, edge := range t.graph.Edges {
		for _, node := range edge {
			if edge[0] != edge[1] {
				degree[node]++
			}
			if degree[node] > degree[hub] {
				hub = node
			}
		}
	}
	return hub
}

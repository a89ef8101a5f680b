package main

import (
	"math"

	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/sampler"
	"github.com/graphex/graphex/shared/space"
)

const roughNodes = 400

type trial struct {
	suite     suite
	layout    layout
	selfLoops bool
	seed      uint64
	truth     map[string]float64
	graph     *sampler.Graph
}

func (s suite) newTrial(seed uint64, index int) (*trial, error) {
	random, priors, layouts := rng.New(seed, uint64(index)), s.priors(), s.layouts
	draw := func(name string) float64 { return math.Exp(priors[name].Mean + priors[name].SD*random.Normal()) }
	t := &trial{suite: s, layout: layouts[index%len(layouts)], selfLoops: index/len(layouts)%2 == 1, seed: random.Below(1 << 53)}
	m := model.Model{
		Size:    draw("size"),
		Weights: levy.GeneralisedGamma{Sigma: 1 - draw("sigma"), Tilt: draw("tilt")},
		Kernel:  space.Kernel{Gamma: draw("gamma"), Scale: draw("scale")},
		Extent:  t.layout.extent, Dim: t.layout.dim,
	}
	t.truth = map[string]float64{
		"size": m.Size, "sigma": m.Weights.Sigma, "tilt": m.Weights.Tilt, "gamma": m.Kernel.Gamma, "scale": m.Kernel.Scale / t.layout.unit(),
	}
	design, err := t.layout.design(m, &random)
	if err != nil {
		return nil, err
	}
	t.graph = design.Sample(random.Uint64())
	return t, nil
}

// unit is the length that the fit calls 1: a latent box is the unit one.
func (l layout) unit() float64 {
	if l.hidden == 1 {
		return l.extent
	}
	return 1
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

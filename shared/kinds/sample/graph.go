package sample

import (
	"context"

	"github.com/graphex/graphex/shared/modelspec"
	"github.com/graphex/graphex/shared/network"
	"github.com/graphex/graphex/shared/sampler"
)

// population is drawn once on each worker, which all get the same one from the seed.
func (r *run) population(ctx context.Context) (*sampler.Population, error) {
	return shared(r, "population", func(threads int) (*sampler.Population, error) {
		input, err := r.input(ctx)
		if err != nil {
			return nil, err
		}
		design, err := r.design(input)
		if err != nil {
			return nil, err
		}
		return design.Populate(r.seed, threads), nil
	})
}

func (r *run) design(input *network.Weighted) (*sampler.Design, error) {
	m, nodes := modelspec.Model(r.state.GetResult().GetModel()), r.state.GetLikelyNodes()
	if input == nil {
		return sampler.ForModel(m, nodes)
	}
	points := sampler.Points{Geometry: input.Geometry, Locations: input.Points, Weights: input.Weights}
	if locationsOf(r.spec) == modelspec.Given {
		return sampler.ForNodes(m.Kernel, points)
	}
	return sampler.ForSites(m.Size, m.Weights, m.Kernel, points, nodes)
}

// eachEdge generates the edges of the task's part.
func (r *run) eachEdge(ctx context.Context, population *sampler.Population, emit func([]sampler.Edge)) error {
	cuts, err := shared(r, "cuts", func(int) ([]int, error) { return population.Split(int(r.state.GetParts())), nil })
	if err != nil {
		return err
	}
	first, end := cuts[r.part], cuts[r.part+1]
	for cell, edges := range population.Edges(first, end) {
		emit(edges)
		r.Progress(float64(cell-first) / float64(end-first))
		if ctx.Err() != nil {
			break
		}
	}
	return context.Cause(ctx)
}

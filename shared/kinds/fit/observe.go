package fit

import (
	"slices"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/align"
	"github.com/graphex/graphex/shared/fitted"
	"github.com/graphex/graphex/shared/sketch"
	"github.com/graphex/graphex/shared/space"
)

const likelihoodColumn = "log_likelihood"

// traceNames are the columns of draws.csv.
func traceNames(result *pb.FitResult) (names []string) {
	for _, p := range estimated(result) {
		names = append(names, p.Name)
	}
	names = append(names, likelihoodColumn)
	for _, invariant := range result.GetLatent().GetInvariants() {
		names = append(names, invariant.GetName())
	}
	if result.GetLatent().GetDim() > 0 {
		names = append(names, mirroredColumn)
	}
	return names
}

func (r *runner) clearTraces() {
	clear(r.traces)
	r.coldSweeps = nil
}

func (r *runner) beginDraws() {
	r.clearTraces()
	r.weights = make([]sketch.Sketch, r.nodes)
	if r.surveyor != nil {
		r.positions = make([]align.Moments, r.nodes)
	}
}

// observe adds the chain's state to its record.
func (r *runner) observe() {
	state := r.chain.Parameters()
	var values, invariants []float64
	for _, p := range r.parameters {
		values = append(values, p.value(state))
	}
	var aligned []space.Point
	if r.surveyor != nil {
		aligned, invariants = r.surveyor.survey(state.Locations, r.reference)
	}
	for k, value := range slices.Concat(values, []float64{r.chain.LogLikelihood()}, invariants) {
		r.traces[k] = append(r.traces[k], value)
	}
	if r.sweeps <= r.warmup {
		return
	}
	r.chain.EachWeight(func(node int, weight float64) { r.weights[node].Add(weight) })
	for node, location := range aligned {
		r.positions[node].Add(location)
	}
	r.thinned.Offer(r.kept, func() fitted.Draw {
		draw := fitted.Draw{
			Measure: state.Measure, Kernel: state.Kernel, Sizes: slices.Clone(state.Sizes), Weights: make([]float32, r.nodes), Locations: aligned,
		}
		r.chain.EachWeight(func(node int, weight float64) { draw.Weights[node] = float32(weight) })
		return draw
	})
}

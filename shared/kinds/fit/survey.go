package fit

import (
	"cmp"
	"context"
	"slices"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/align"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/fitreport"
	"github.com/graphex/graphex/shared/mcmc"
	"github.com/graphex/graphex/shared/posterior"
	"github.com/graphex/graphex/shared/space"
)

// mirroredColumn is 1 in the draws that alignment reflected. It is the only trace that is not judged.
const mirroredColumn = "mirrored"

// surveyor aligns a chain's maps, and takes from them numbers that no shift, turn or reflection changes.
// Chains in different folds may agree on every parameter, but not on these.
type surveyor struct {
	graph posterior.Graph
	// weights are the degrees of the latent nodes, since a location's precision grows with the degree.
	weights []float64
	// landmarks pair the greatest latent hubs, each with the next hub of any kind.
	landmarks [][2]int
}

func newSurveyor(graph posterior.Graph) *surveyor {
	const landmarks = 3
	s, hubs := &surveyor{graph: graph, weights: make([]float64, graph.Nodes)}, make([]int, graph.Nodes)
	for _, edge := range graph.Edges {
		s.weights[edge[0]]++
		s.weights[edge[1]]++
	}
	for node := range hubs {
		hubs[node] = node
	}
	slices.SortStableFunc(hubs, func(a, b int) int { return cmp.Compare(s.weights[b], s.weights[a]) })
	for rank, hub := range hubs {
		if !graph.Missing[hub] {
			s.weights[hub] = 0
		} else if len(s.landmarks) < min(landmarks, graph.Nodes-1) {
			s.landmarks = append(s.landmarks, [2]int{hub, hubs[(rank+1)%len(hubs)]})
		}
	}
	return s
}

// survey returns an aligned copy of a map, and the values of Latent.invariants followed, in a box, by mirroredColumn.
// All chains share the reference. Until there is one, the gap is the map's own size.
func (s *surveyor) survey(locations, reference []space.Point) (aligned []space.Point, values []float64) {
	geometry, length := s.graph.Geometry, 0.0
	for _, pair := range s.landmarks {
		values = append(values, geometry.Distance(locations[pair[0]], locations[pair[1]]))
	}
	for _, edge := range s.graph.Edges {
		length += geometry.Distance(locations[edge[0]], locations[edge[1]])
	}
	if aligned = slices.Clone(locations); reference == nil {
		reference = s.graph.Locations
	}
	var mirrored []float64
	if s.graph.Extent > 0 { // Otherwise the observed locations hold the map.
		if mirrored = []float64{0}; align.Procrustes(aligned, reference, s.weights, geometry.Dim) {
			mirrored[0] = 1
		}
	}
	return aligned, slices.Concat(values, []float64{length / float64(len(s.graph.Edges)), align.Gap(aligned, reference, s.weights)}, mirrored)
}

// chooseReference stores the first chain's map, as the one to which later draws are aligned.
func chooseReference(ctx context.Context, store blob.Store, plan *pb.FitPlan) (*pb.Blob, error) {
	byRung, err := recordsByRung(ctx, store, plan, 0)
	if err != nil {
		return nil, err
	}
	var r record
	if err := load(ctx, store, byRung[0], r.parts()...); err != nil {
		return nil, err
	}
	return save(ctx, store, r.state.Collapsed.Locations)
}

// placeNodes records each node's mean position and error.
func placeNodes(f *fitreport.Finished, positions []align.Moments) {
	var errors []float64
	for node, position := range positions {
		f.Positions, f.Spreads = append(f.Positions, f.Graph.Geometry.OnSurface(position.Mean)), append(f.Spreads, position.Spread())
		if f.Graph.Missing[node] {
			errors = append(errors, position.Spread())
		}
	}
	slices.Sort(errors)
	f.Extent, f.Result.Latent.MedianError = f.Graph.Extent, mcmc.Quantile(errors, 0.5)
}

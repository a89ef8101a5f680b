package fit

import (
	"cmp"
	"fmt"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/network"
	"github.com/graphex/graphex/shared/posterior"
)

const edgeLengthColumn = "edge_length"

const minExtent, maxExtent = 1e-6, 1e6

func checkLatent(spec *pb.FitSpec) error {
	inBox := spec.Dim != nil
	switch extent := spec.GetExtent(); {
	case inBox && (spec.GetDim() < 1 || spec.GetDim() > 3):
		return fault.BadInput("--dim is %d: give 1, 2 or 3", spec.GetDim())
	case inBox && spec.GetLocations() != nil:
		return fault.BadInput("--dim infers all locations and --locations gives them: leave out one, and add --infer-missing if the file lacks some nodes")
	case !inBox && (spec.Extent != nil || spec.GetNoReflections()):
		return fault.BadInput("--extent and --no-reflections belong to a latent box: add --dim, or leave them out")
	case spec.Extent != nil && !(extent >= minExtent && extent <= maxExtent):
		return fault.BadInput("--extent is %g: give a number from %g to %g, or leave it out to estimate the kernel's reach", extent, minExtent, maxExtent)
	case spec.Extent != nil && spec.GetPriors().GetScale() != nil:
		return fault.BadInput("--extent fixes the scale, which is also given a prior: leave out one of them")
	case spec.GetInferMissing() && spec.GetDropUnlocated():
		return fault.BadInput("--infer-missing keeps the nodes that --drop-unlocated drops: leave out one of them")
	case (inBox || spec.GetInferMissing()) && ignoresSpace(spec):
		return fault.BadInput("--gamma 0 ignores distance, so no location can be inferred: leave out --dim and --infer-missing, or --gamma")
	case (inBox || spec.GetInferMissing()) && spec.GetMethod() == pb.Method_METHOD_FINITE:
		return fault.BadInput("--method finite infers no locations: leave it out")
	}
	return nil
}

// fixedScale is nil if the scale is estimated. Of a box only extent/scale matters, so an extent fixes it.
func fixedScale(spec *pb.FitSpec) *float64 {
	if spec.Extent != nil {
		return cmp.Or(spec.Scale, new(1.0))
	}
	return spec.Scale
}

// locate gives a graph its locations, observed or latent.
func locate(spec *pb.FitSpec, graph posterior.Graph, locations *network.Locations) (posterior.Graph, error) {
	if spec.Dim != nil {
		graph = graph.InBox(int(spec.GetDim()), cmp.Or(spec.GetExtent(), 1))
	} else if locations != nil && !ignoresSpace(spec) {
		graph.Locations, graph.Geometry, graph.Missing = locations.Points, locations.Geometry, locations.Missing
	}
	switch {
	case graph.Missing == nil:
	case graph.Nodes > posterior.MaxLatentNodes:
		return graph, fault.BadInput("the graph has %d nodes, and a fit that infers locations takes at most %d: fit a part of it, or give all locations or none",
			graph.Nodes, posterior.MaxLatentNodes)
	case graph.TypicalDistance() == 0:
		return graph, fault.BadInput("%s puts every node that it locates at one point, from which no other location can be inferred: use --dim instead",
			spec.GetLocations().GetName())
	}
	return graph, nil
}

// describeLatent is nil if no location is latent.
func describeLatent(graph posterior.Graph, ids []string) *pb.Latent {
	if graph.Missing == nil {
		return nil
	}
	latent := &pb.Latent{Nodes: int64(graph.Nodes - graph.Located().Nodes), Extent: graph.Extent, Annealing: posterior.AnnealingSweeps}
	if graph.Extent > 0 {
		latent.Dim = int32(graph.Geometry.Dim)
	}
	for k, pair := range newSurveyor(graph).landmarks {
		latent.Invariants = append(latent.Invariants,
			&pb.Invariant{Name: fmt.Sprint("hub_distance_", k+1), Nodes: []string{ids[pair[0]], ids[pair[1]]}})
	}
	latent.Invariants = append(latent.Invariants, &pb.Invariant{Name: edgeLengthColumn}, &pb.Invariant{Name: "map_gap"})
	return latent
}

// noteLatent says what should temper trust in a finished map.
func noteLatent(result *pb.FitResult) {
	latent := result.GetLatent()
	if latent.GetDim() == 0 {
		return
	}
	kernel := centralKernel(result)
	if wanted := posterior.GridSitesFor(int(latent.GetDim()), latent.GetExtent()*kernel.Gamma/kernel.Scale); wanted > 2*int(result.GetSites()) &&
		int64(result.GetSites()) < result.GetData().GetNodes() {
		result.Notes = append(result.Notes, fmt.Sprintf("The kernel falls steeply within one site, which can bias it and the size: check with --sites %d.",
			min(wanted, int(result.GetData().GetNodes()), posterior.MaxSites)))
	}
}

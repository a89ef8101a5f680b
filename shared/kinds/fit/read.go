package fit

import (
	"context"
	"io"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/network"
	"github.com/graphex/graphex/shared/posterior"
	"github.com/graphex/graphex/shared/table"
)

// read parses the inputs and settles all that the chains have in common.
func read(ctx context.Context, spec *pb.FitSpec, store blob.Store) (*pb.FitPlan, error) {
	observed, locations, err := ReadNetwork(ctx, spec, store)
	if err != nil {
		return nil, err
	}
	graph := posterior.Graph{Nodes: len(observed.IDs), SelfLoops: spec.GetSelfLoops()}
	for _, edge := range observed.Edges {
		graph.Edges = append(graph.Edges, edge)
	}
	for _, node := range observed.Loops {
		graph.Edges = append(graph.Edges, [2]int32{node, node})
	}
	if len(graph.Edges) == 0 {
		return nil, fault.BadInput("%s leaves no edge to fit (%s): check the file and the options that drop edges",
			spec.GetEdges().GetName(), observed.Summary())
	}
	if graph, err = locate(spec, graph, locations); err != nil {
		return nil, err
	}
	places, _ := graph.Places()
	if len(places) > posterior.MaxPlaces {
		return nil, fault.BadInput("%s puts the nodes at %d distinct locations, and a fit takes at most %d: "+
			"keep a region with --where, round the coordinates, or leave out --locations",
			spec.GetLocations().GetName(), len(places), posterior.MaxPlaces)
	}

	result := &pb.FitResult{
		Spatial: len(places) > 1 || graph.Missing != nil, Data: describe(observed, len(places)), Chains: chains(spec),
		Latent: describeLatent(graph, observed.IDs),
	}
	beginWarmup(result)
	if !result.GetSpatial() {
		graph.Locations, result.Notes = nil, []string{whyNotSpatial(spec)}
	}
	p := problem{IDs: observed.IDs, Graph: graph, Sites: graph.Sites(int(spec.GetSites())), Priors: choosePriors(spec, graph, result)}
	p.NoReflections = spec.GetNoReflections()
	if p.Finite, err = chooseFinite(spec, result); err != nil {
		return nil, err
	}
	result.Sites = int32(len(p.Sites))
	if len(p.Sites) == posterior.MaxSites && len(places) > posterior.MaxSites {
		result.Notes = append(result.Notes, "Edges are short beside the spacing of nodes, and sites are at their limit, so gamma and scale may be overestimated.")
	}
	plan := &pb.FitPlan{Result: result, InputNotes: int32(len(result.GetNotes())), LongestEdge: graph.LongestEdge()}
	if err := checkSteepness(plan); err != nil {
		return nil, err
	}
	plan.Problem, err = save(ctx, store, p)
	return plan, err
}

// ReadNetwork reads the graph that a specification names, and its locations if it has any.
func ReadNetwork(ctx context.Context, spec *pb.FitSpec, store blob.Store) (graph *network.Graph, locations *network.Locations, err error) {
	options := network.EdgeOptions{Columns: spec.GetColumns()}
	if spec.GetHeader() {
		options.Header = table.WithHeader
	} else if spec.Header != nil {
		options.Header = table.WithoutHeader
	}
	err = blob.Read(ctx, store, spec.GetEdges().GetBlob(), func(r io.Reader) (err error) {
		graph, err = network.ReadEdges(spec.GetEdges().GetName(), r, options)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	if !spec.GetSelfLoops() {
		graph.DropLoops()
	}
	if spec.GetLocations() != nil {
		err = blob.Read(ctx, store, spec.GetLocations().GetBlob(), func(r io.Reader) (err error) {
			locations, err = graph.Locate(spec.GetLocations().GetName(), r, network.LocateOptions{
				IDColumn: spec.GetIdColumn(), Where: spec.GetWhere(), DropUnlocated: spec.GetDropUnlocated(), InferMissing: spec.GetInferMissing(),
			})
			return err
		})
	}
	return graph, locations, err
}

func describe(graph *network.Graph, places int) *pb.FitData {
	counts := graph.Counts
	return &pb.FitData{
		Nodes: int64(len(graph.IDs)), Edges: int64(len(graph.Edges) + len(graph.Loops)), SelfLoops: int64(len(graph.Loops)),
		Places: int64(places), Rows: int64(counts.Rows), MergedRows: int64(counts.Merged),
		DroppedSelfLoops: int64(counts.DroppedLoops), FilteredNodes: int64(counts.Filtered), UnlocatedNodes: int64(counts.Unlocated),
		DroppedEdges: int64(counts.DroppedEdges), IsolatedNodes: int64(counts.Isolated), Summary: graph.Summary(),
	}
}

func whyNotSpatial(spec *pb.FitSpec) string {
	const model = ", so this is the non-spatial (Caron–Fox) model."
	switch {
	case spec.GetLocations() == nil:
		return "No locations were given" + model
	case ignoresSpace(spec):
		return "Gamma is fixed at 0" + model
	default:
		return "All nodes share one location" + model
	}
}

// choosePriors records in the result the prior of each parameter that is estimated, and the value of each fixed one.
func choosePriors(spec *pb.FitSpec, graph posterior.Graph, result *pb.FitResult) posterior.Priors {
	priors := posterior.DefaultPriors(graph.TypicalDistance())
	fixed := map[string]*float64{"gamma": spec.Gamma, "scale": fixedScale(spec)}
	result.Priors, result.Fixed = new(pb.Priors), map[string]float64{}
	for _, p := range Parameters {
		prior := p.prior(&priors)
		if given := p.Prior(spec.GetPriors()); given != nil {
			*prior = posterior.Prior{Mean: given.GetMean(), SD: given.GetSd()}
		}
		if value, ofKernel := fixed[p.Name]; value != nil {
			*prior, result.Fixed[p.Name] = posterior.Fixed(*value), *value
		} else if !ofKernel || result.GetSpatial() {
			p.SetPrior(result.GetPriors(), &pb.Prior{Mean: prior.Mean, Sd: prior.SD})
		}
	}
	return priors
}

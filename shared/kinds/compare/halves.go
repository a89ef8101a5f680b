package compare

import (
	"context"
	"fmt"
	"strconv"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/fitfile"
	"github.com/graphex/graphex/shared/heldout"
	"github.com/graphex/graphex/shared/kinds/fit"
	"github.com/graphex/graphex/shared/posterior"
	"github.com/graphex/graphex/shared/rng"
)

const (
	// minEdges must be both fitted and held out in each fold, for a standard error to mean much.
	minEdges = 25
	// negligibleGain makes an edge 1% likelier. The noise of averaging a few draws is below it.
	negligibleGain = 0.01
)

// halvedGraph is the input and its two folds.
type halvedGraph struct {
	posterior.Graph
	asked   *pb.FitSpec
	summary string
	folds   [2]*heldout.Fold
}

func readGraph(ctx context.Context, spec *pb.JobSpec, store blob.Store) (*halvedGraph, error) {
	asked := spec.GetCompare().GetFit()
	observed, locations, err := fit.ReadNetwork(ctx, asked, store)
	if err != nil {
		return nil, err
	}
	graph := posterior.Graph{Nodes: len(observed.IDs), Locations: locations.Points, Geometry: locations.Geometry}
	for _, edge := range observed.Edges {
		graph.Edges = append(graph.Edges, edge)
	}
	if places, _ := graph.Places(); len(places) < 2 {
		return nil, fault.BadInput("%s puts all the nodes at one location, so there is no distance to test", asked.GetLocations().GetName())
	}
	return &halvedGraph{graph, asked, observed.Summary(), heldout.Split(graph, rng.New(spec.GetSeed(), 0))}, nil
}

func spatialSpec(asked *pb.FitSpec, edges, locations *pb.Input) *pb.FitSpec {
	return &pb.FitSpec{Edges: edges, Locations: locations, Gamma: asked.Gamma, Scale: asked.Scale, Chains: asked.Chains, MaxDraws: asked.MaxDraws}
}

// split stores the inputs of the four fits, in which a node's id is its index.
func (g *halvedGraph) split(ctx context.Context, plan *pb.ComparePlan, store blob.Store) error {
	locations, err := blob.PutBytes(ctx, store, g.locationsTable())
	if err != nil {
		return err
	}
	for _, fold := range g.folds {
		if fitted, tested := len(fold.Training), fold.TestedEdges(); min(fitted, tested) < minEdges {
			return fault.BadInput("%s has too few edges to compare models: half of its nodes leave %d to fit and %d to predict, and each needs %d",
				g.asked.GetEdges().GetName(), fitted, tested, minEdges)
		}
		text := []byte("source,target\n")
		for _, edge := range fold.Training {
			text = fmt.Appendf(text, "%d,%d\n", edge[0], edge[1])
		}
		stored, err := blob.PutBytes(ctx, store, text)
		if err != nil {
			return err
		}
		edges := &pb.Input{Name: g.asked.GetEdges().GetName(), Blob: stored}
		spatial := spatialSpec(g.asked, edges, &pb.Input{Name: g.asked.GetLocations().GetName(), Blob: locations})
		for _, spec := range []*pb.FitSpec{spatial, {Edges: edges, Chains: spatial.Chains, MaxDraws: spatial.MaxDraws}} {
			plan.Fits = append(plan.Fits, &pb.HalfFit{Spec: spec, Index: int32(len(plan.GetFits()))})
		}
	}
	plan.Result = &pb.CompareResult{DataSummary: g.summary}
	return nil
}

func (g *halvedGraph) locationsTable() []byte {
	text := []byte("id" + g.Geometry.Columns())
	for node, point := range g.Locations {
		text = g.Geometry.AppendFields(strconv.AppendInt(append(text, '\n'), int64(node), 10), point)
	}
	return text
}

// score completes the result from the finished fits.
func (g *halvedGraph) score(ctx context.Context, plan *pb.ComparePlan, store blob.Store) error {
	var total heldout.Tally
	for k, fold := range g.folds {
		spatial, err := readModel(ctx, store, plan.GetFits()[2*k])
		if err != nil {
			return err
		}
		flat, err := readModel(ctx, store, plan.GetFits()[2*k+1])
		if err != nil {
			return err
		}
		tally, err := fold.Score(ctx, spatial, flat)
		if err != nil {
			return err
		}
		total.Add(tally)
	}
	r := plan.GetResult()
	r.Gain, r.StandardError = total.Gain()
	r.DistanceMatters, r.Converged = r.GetGain()-2*r.GetStandardError() > negligibleGain, r.GetReasons() == nil
	r.SpatialScore, r.NonSpatialScore = total.Candidate/total.Edges, total.Baseline/total.Edges
	r.HeldOutNodes, r.HeldOutPairs, r.HeldOutEdges = int64(total.Nodes), int64(total.Pairs), int64(total.Edges)
	return nil
}

func readModel(ctx context.Context, store blob.Store, half *pb.HalfFit) (heldout.Model, error) {
	file, err := fitfile.Read(ctx, store, half.GetPosterior())
	if err != nil {
		return heldout.Model{}, err
	}
	m := heldout.Model{Fit: file.Fit}
	for _, id := range file.IDs {
		node, _ := strconv.Atoi(id) // split wrote it.
		m.Nodes = append(m.Nodes, int32(node))
	}
	return m, nil
}

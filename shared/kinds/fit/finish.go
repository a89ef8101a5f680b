package fit

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/align"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/fitreport"
	"github.com/graphex/graphex/shared/fitted"
	"github.com/graphex/graphex/shared/sketch"
	"github.com/graphex/graphex/shared/table"
)

const nodeDrawsFile = "node_draws.csv"

// keptDraws is the least number of whole draws that a chain holds.
func keptDraws(spec *pb.FitSpec, result *pb.FitResult) int {
	return max(int(spec.GetNodeDraws()), fitted.DefaultKept(int(result.GetData().GetNodes())))
}

// finish checks the model and writes the files.
func finish(ctx context.Context, spec *pb.JobSpec, plan *pb.FitPlan, quantities []quantity, store blob.Store) error {
	f, err := gather(ctx, store, plan)
	if err != nil {
		return err
	}
	f.Seed = spec.GetSeed()
	for _, q := range quantities {
		if q.name != mirroredColumn {
			f.Traces = append(f.Traces, fitreport.Trace{Name: q.name, Chains: q.chains, Estimate: estimate(q.chains)})
		}
	}
	nodes, err := writeNodes(ctx, store, f)
	if err != nil {
		return err
	}
	draws, err := writeDraws(ctx, store, quantities)
	if err != nil {
		return err
	}
	if plan.Result.Checks, plan.Files, err = f.Write(ctx, store); err != nil {
		return err
	}
	plan.Files = append([]*pb.File{nodes, draws}, plan.Files...)
	if count := spec.GetFit().GetNodeDraws(); count > 0 {
		draws, err = writeNodeDraws(ctx, store, f, int(count))
		plan.Files = append(plan.Files, draws)
	}
	return err
}

// gather merges what the chains know of each node.
func gather(ctx context.Context, store blob.Store, plan *pb.FitPlan) (f fitreport.Finished, err error) {
	var p problem
	if err := load(ctx, store, plan.GetProblem(), &p); err != nil {
		return f, err
	}
	f.Fit, f.Result = &fitted.Fit{IDs: p.IDs, Graph: p.Graph, Sites: p.Sites}, plan.GetResult()
	f.Weights = make([]sketch.Sketch, len(p.IDs))
	positions := make([]align.Moments, len(p.Graph.Missing))
	draws := make([][]fitted.Draw, f.Result.GetChains())
	for k, stored := range plan.GetChains() {
		var r record
		if err := load(ctx, store, stored, r.parts()...); err != nil {
			return f, err
		}
		for node := range f.Weights {
			f.Weights[node].Merge(&r.weights[node])
		}
		for node := range positions {
			positions[node].Merge(r.positions[node])
		}
		chain := k / replicas(f.Result)
		draws[chain] = fillDraws(draws[chain], r.thinned.Draws)
	}
	f.Draws = slices.Concat(draws...)
	if f.Latent() {
		placeNodes(&f, positions)
	}
	return f, nil
}

// writeNodeDraws writes the last count whole draws of each chain, a row for each node.
func writeNodeDraws(ctx context.Context, store blob.Store, f fitreport.Finished, count int) (*pb.File, error) {
	chains, nodes, header := int(f.Result.GetChains()), len(f.IDs), ".chain,.iteration,id,weight"
	if f.Latent() {
		header += locationColumns(f.Graph.Geometry)
	}
	held := len(f.Draws) / chains
	count = min(count, held)
	return writeFile(ctx, store, nodeDrawsFile, header, chains*count*nodes, func(row []byte, index int) []byte {
		chain, node := index/nodes/count, index%nodes
		draw := &f.Draws[(chain+1)*held-count+index/nodes%count]
		row = table.AppendField(fmt.Appendf(row, "%d,%d,", chain+1, draw.Iteration), f.IDs[node])
		row = strconv.AppendFloat(append(row, ','), float64(draw.Weights[node]), 'g', -1, 32)
		if f.Latent() {
			row = appendLocation(row, f.Graph.Geometry, draw.Locations[node])
		}
		return row
	})
}

package fit

import (
	"context"
	"slices"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/fitted"
)

// A tempered chain is the coldest rung of its ladder, so its draws are spread over the records of all its replicas.

func recordsOf(plan *pb.FitPlan, chain int) []*pb.Blob {
	count := replicas(plan.GetResult())
	return plan.GetChains()[chain*count : (chain+1)*count]
}

// recordsByRung returns a chain's records from the coldest up.
func recordsByRung(ctx context.Context, store blob.Store, plan *pb.FitPlan, chain int) ([]*pb.Blob, error) {
	records, r := recordsOf(plan, chain), record{}
	err := load(ctx, store, records[0], &r.ladder)
	byRung := slices.Clone(records)
	for replica, rung := range r.ladder.Rungs {
		byRung[rung] = records[replica]
	}
	return byRung, err
}

// chainTraces returns a chain's traces, in order of sweep.
func chainTraces(ctx context.Context, store blob.Store, plan *pb.FitPlan, chain int) (traces [][]float64, err error) {
	traces = make([][]float64, len(traceNames(plan.GetResult())))
	var sweeps []int
	for _, stored := range recordsOf(plan, chain) {
		var r record
		if err := load(ctx, store, stored, &r.ladder, &r.traces, &r.coldSweeps); err != nil {
			return nil, err
		}
		for k, trace := range r.traces {
			traces[k] = append(traces[k], trace...)
		}
		sweeps = append(sweeps, r.coldSweeps...)
	}
	if sweeps == nil {
		return traces, nil
	}
	first := slices.Min(sweeps)
	for _, trace := range traces {
		for k, value := range slices.Clone(trace) {
			trace[sweeps[k]-first] = value
		}
	}
	return traces, nil
}

// fillDraws puts a replica's whole draws in the places that the others left empty.
func fillDraws(draws, own []fitted.Draw) []fitted.Draw {
	if draws == nil {
		return own
	}
	for k, draw := range own {
		if draw.Weights != nil {
			draws[k] = draw
		}
	}
	return draws
}

package sample

import (
	"bytes"
	"context"

	"golang.org/x/sync/errgroup"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/sampler"
)

// census generates one part's edges, records the nodes that they touch, and keeps them if they are to be written.
func (r *run) census(ctx context.Context) (*pb.SampleOutput, error) {
	population, err := r.population(ctx)
	if err != nil {
		return nil, err
	}
	output, roster := new(pb.SampleOutput), population.NewRoster()
	count := func(edges []sampler.Edge) {
		output.Edges += int64(len(edges))
		output.SelfLoops += int64(roster.Add(edges))
	}
	if writesFiles(r.spec) {
		output.Shard, err = r.store(ctx, func(ctx context.Context, out *chunks) error {
			shard := &shardWriter{out: out}
			defer shard.endBlock()
			return r.eachEdge(ctx, population, func(edges []sampler.Edge) {
				count(edges)
				shard.add(edges)
			})
		})
	} else {
		err = r.eachEdge(ctx, population, count)
	}
	if err != nil {
		return nil, err
	}
	roster.Tidy()
	output.Roster, err = r.Put(ctx, roster.Encode)
	return output, err
}

// merge counts the nodes that any part touches, and stores them if they are to be written.
func (r *run) merge(ctx context.Context) (*pb.SampleOutput, error) {
	roster, err := r.unite(ctx, r.state.GetRosters())
	if err != nil {
		return nil, err
	}
	output := &pb.SampleOutput{Nodes: int64(roster.Number().Len())}
	if writesFiles(r.spec) {
		output.Roster, err = r.Put(ctx, roster.Encode)
	}
	return output, err
}

// fetchedAtOnce bounds the rosters that are in memory together.
const fetchedAtOnce = 4

// unite merges by halves, so that each key is copied only a logarithmic number of times.
func (r *run) unite(ctx context.Context, rosters []*pb.Blob) (*sampler.Roster, error) {
	if len(rosters) == 1 {
		encoded := bytes.NewBuffer(make([]byte, 0, rosters[0].GetSize()+bytes.MinRead))
		if err := blob.Copy(ctx, encoded, r, rosters[0]); err != nil {
			return nil, err
		}
		return sampler.DecodeRoster(encoded.Bytes())
	}
	// One half is fetched while the other is, which hides the wait for the coordinator.
	var first, second *sampler.Roster
	halves, ctx := errgroup.WithContext(ctx)
	if len(rosters) > fetchedAtOnce {
		halves.SetLimit(1)
	}
	halves.Go(func() (err error) { first, err = r.unite(ctx, rosters[:len(rosters)/2]); return err })
	halves.Go(func() (err error) { second, err = r.unite(ctx, rosters[len(rosters)/2:]); return err })
	if err := halves.Wait(); err != nil {
		return nil, err
	}
	first.Merge(second)
	return first, nil
}

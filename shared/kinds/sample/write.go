package sample

import (
	"context"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/sampler"
)

// write produces one part's pieces of the result files.
func (r *run) write(ctx context.Context) (*pb.SampleOutput, error) {
	rows, err := shared(r, "rows", func(int) (*csvRows, error) { return r.newCSVRows(ctx) })
	if err != nil {
		return nil, err
	}
	edges, err := r.store(ctx, func(ctx context.Context, out *chunks) error { return r.writeEdges(ctx, rows, out) })
	if err != nil {
		return nil, err
	}
	nodes, err := r.store(ctx, func(_ context.Context, out *chunks) error {
		r.writeNodes(rows, out)
		return nil
	})
	return &pb.SampleOutput{Files: []*pb.File{
		{Name: edgesFile, Parts: []*pb.Blob{edges}}, {Name: nodesFile, Parts: []*pb.Blob{nodes}},
	}}, err
}

func (r *run) writeEdges(ctx context.Context, rows *csvRows, out *chunks) error {
	if r.part == 0 {
		out.set(append(out.text, rows.edgeHeader()...))
	}
	shard, err := r.Open(ctx, r.state.GetShards()[0])
	if err != nil {
		return err
	}
	defer shard.Close()
	written, share := 0.0, float64(r.state.GetResult().GetEdges())/float64(r.state.GetParts())
	return readShard(shard, func(edges []sampler.Edge) error {
		out.set(rows.appendEdges(out.text, edges))
		written += float64(len(edges))
		r.Progress(written / share)
		return context.Cause(ctx)
	})
}

func (r *run) writeNodes(rows *csvRows, out *chunks) {
	if r.part == 0 {
		out.set(append(out.text, rows.nodeHeader()...))
	}
	total, parts := rows.ids.Len(), int(r.state.GetParts())
	for key := range rows.ids.Keys(total*r.part/parts, total*(r.part+1)/parts) {
		out.set(rows.appendNode(out.text, key))
	}
}

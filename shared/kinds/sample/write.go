package sample

import (
	"context"
	"io"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/sampler"
)

// chunkSize is how much text is gathered for one write. It stays in the processor's cache while it is hashed.
const chunkSize = 128 << 10

// write produces one part's pieces of the result files.
func (r *run) write(ctx context.Context) (*pb.SampleOutput, error) {
	rows, err := shared(r, "rows", func(int) (*csvRows, error) { return r.newCSVRows(ctx) })
	if err != nil {
		return nil, err
	}
	edges, err := r.piece(ctx, edgesFile, rows.edgeHeader(), func(ctx context.Context, out *chunks) error {
		return r.eachEdge(ctx, rows.Population, func(edges []sampler.Edge) { out.set(rows.appendEdges(out.text, edges)) })
	})
	if err != nil {
		return nil, err
	}
	nodes, err := r.piece(ctx, nodesFile, rows.nodeHeader(), func(ctx context.Context, out *chunks) error {
		total, parts := rows.ids.Len(), int(r.state.GetParts())
		for key := range rows.ids.Keys(total*r.part/parts, total*(r.part+1)/parts) {
			out.set(rows.appendNode(out.text, key))
		}
		return context.Cause(ctx)
	})
	return &pb.SampleOutput{Files: []*pb.File{edges, nodes}}, err
}

// piece stores the text that fill produces, after the header in the first part. A failed write ends fill's context.
func (r *run) piece(
	ctx context.Context, name, header string, fill func(context.Context, *chunks) error,
) (*pb.File, error) {
	stored, err := r.Put(ctx, func(w io.Writer) error {
		ctx, fail := context.WithCancelCause(ctx)
		defer fail(nil)
		out := &chunks{text: make([]byte, 0, 2*chunkSize), to: w, fail: fail}
		if r.part == 0 {
			out.text = append(out.text, header...)
		}
		if err := fill(ctx, out); err != nil {
			return err
		}
		out.flush()
		return context.Cause(ctx)
	})
	return &pb.File{Name: name, Parts: []*pb.Blob{stored}}, err
}

// chunks is a buffer that rows are appended to in place.
type chunks struct {
	text []byte
	to   io.Writer
	fail func(error)
}

func (c *chunks) set(text []byte) {
	if c.text = text; len(text) >= chunkSize {
		c.flush()
	}
}

func (c *chunks) flush() {
	if _, err := c.to.Write(c.text); err != nil {
		c.fail(err)
	}
	c.text = c.text[:0]
}

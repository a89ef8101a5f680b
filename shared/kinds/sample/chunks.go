package sample

import (
	"context"
	"io"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// chunkSize is how much is gathered for one write. It stays in the processor's cache while it is hashed.
const chunkSize = 128 << 10

// chunks is a buffer that is appended to in place.
type chunks struct {
	text []byte
	to   io.Writer
	fail func(error)
}

// store makes a blob of what fill produces. A failed write ends fill's context.
func (r *run) store(ctx context.Context, fill func(context.Context, *chunks) error) (*pb.Blob, error) {
	return r.Put(ctx, func(w io.Writer) error {
		ctx, fail := context.WithCancelCause(ctx)
		defer fail(nil)
		out := &chunks{text: make([]byte, 0, 2*chunkSize), to: w, fail: fail}
		if err := fill(ctx, out); err != nil {
			return err
		}
		out.flush()
		return context.Cause(ctx)
	})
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

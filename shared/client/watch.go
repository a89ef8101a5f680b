package client

import (
	"context"
	"errors"
	"fmt"
	"io"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
)

// Watch shows a job's changes until it ends, and returns it. A job that did not succeed is an error too.
func (c *Conn) Watch(ctx context.Context, id string, show func(*pb.WatchJobResponse) error) (last *pb.Job, err error) {
	err = Listen(ctx, c, func(ctx context.Context) (func() (*pb.WatchJobResponse, error), error) {
		stream, err := c.Jobs.WatchJob(ctx, &pb.WatchJobRequest{Id: id})
		if err != nil {
			return nil, err
		}
		return stream.Recv, nil
	}, func(update *pb.WatchJobResponse) error {
		last = update.GetJob()
		return show(update)
	})
	switch {
	case !errors.Is(err, io.EOF):
		return nil, err
	case last.GetFailure() != nil:
		return last, fault.Restore(last.GetFailure())
	case last.GetResult() == nil:
		return last, fmt.Errorf("job %s was cancelled: 'graphex jobs resume %[1]s', or its own command, carries on", id)
	}
	return last, nil
}

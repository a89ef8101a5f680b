// Package client is how commands and workers reach a cluster.
package client

import (
	"context"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
)

const (
	// Pulse is the longest that a coordinator leaves a worker's or a watcher's stream without a message.
	Pulse = 2 * time.Second
	// Silence is how long such a stream may be quiet before its coordinator counts as lost.
	Silence = 3 * Pulse
	// PingInterval is how often a quiet connection is probed. gRPC allows no shorter one.
	PingInterval = 10 * time.Second
)

// Conn is a connection to one coordinator.
type Conn struct {
	Jobs    pb.JobServiceClient
	Workers pb.WorkerServiceClient
	Blobs   blob.Store

	grpc   *grpc.ClientConn
	remote bool
}

// Dial connects lazily.
func Dial(address string, options ...grpc.DialOption) (*Conn, error) {
	conn, err := grpc.NewClient("passthrough:///"+address, append(options, grpc.WithNoProxy())...)
	if err != nil {
		return nil, err
	}
	blobs := remoteBlobs{pb.NewBlobServiceClient(conn)}
	return &Conn{Jobs: pb.NewJobServiceClient(conn), Workers: pb.NewWorkerServiceClient(conn), Blobs: blobs, grpc: conn}, nil
}

// Close ends every call on the connection.
func (c *Conn) Close() {
	_ = c.grpc.Close() // It fails only if it is closed already.
}

// Do runs an attempt on a connection, which is a cluster that can neither move nor come back.
func (c *Conn) Do(ctx context.Context, attempt Attempt) error {
	return Explain(c.try(ctx, attempt))
}

// try repeats an attempt that met a damaged blob, which the coordinator is then making anew.
func (c *Conn) try(ctx context.Context, attempt Attempt) error {
	for {
		if err := attempt(ctx, c); status.Code(err) != codes.DataLoss {
			return err
		}
	}
}

// Attempt is some calls that are safe to repeat from their start.
type Attempt func(context.Context, *Conn) error

// Cluster runs attempts: it is a [*Conn] or a [*Remote].
type Cluster interface {
	Do(ctx context.Context, attempt Attempt) error
}

package worker_test

import (
	"context"
	"log/slog"
	"net"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/graphex/graphex/coordinator"
	"github.com/graphex/graphex/coordinator/ledger"
	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/client"
	"github.com/graphex/graphex/shared/job"
	"github.com/graphex/graphex/worker"
)

// script is a kind with one stage, whose tasks run a test's function.
type script struct {
	tasks int
	group int32
	run   func(ctx context.Context, index int, env job.Env) error
}

func (script) Validate(*pb.JobSpec) error { return nil }

func (s script) Advance(_ *pb.JobSpec, _ *pb.Parcel, outputs []*pb.Parcel) (*job.Stage, error) {
	if outputs != nil {
		return &job.Stage{Result: new(pb.JobResult)}, nil
	}
	stage := new(job.Stage)
	for i := range s.tasks {
		stage.Tasks = append(stage.Tasks, &pb.Task{Input: job.Pack(&pb.Progress{Tasks: int32(i)}), Group: s.group})
	}
	return stage, nil
}

func (s script) Run(ctx context.Context, _ *pb.JobSpec, input *pb.Parcel, env job.Env) (*pb.Parcel, error) {
	index, err := job.Unpack[*pb.Progress](input)
	if err != nil {
		return nil, err
	}
	return input, s.run(ctx, int(index.GetTasks()), env)
}

// cluster is a real coordinator on loopback.
type cluster struct {
	*testing.T
	conn  *client.Conn
	kinds job.Catalogue
	blobs string
}

var quiet = slog.New(slog.DiscardHandler)

func newCluster(t *testing.T, kind script) *cluster {
	t.Parallel()
	c := &cluster{T: t, blobs: t.TempDir(), kinds: func(*pb.JobSpec) (job.Kind, error) { return kind, nil }}
	blobs, err := blob.OpenDir(c.blobs)
	c.check(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	c.check(err)
	server := coordinator.NewServer()
	t.Cleanup(server.Stop)
	go func() { _ = server.Serve(listener) }()
	// Nothing keeps the records, so etcd never starts.
	records := ledger.Embedded(filepath.Join(t.TempDir(), "etcd"), nil)
	_, err = server.Begin(t.Context(), coordinator.Config{Kinds: c.kinds, Ledger: records, Blobs: blobs, Log: quiet, InProcess: true})
	c.check(err)
	c.conn, err = client.Dial(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	c.check(err)
	t.Cleanup(c.conn.Close)
	return c
}

func (c *cluster) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

// startWorker returns once it has joined. Stopping it waits until it has left.
func (c *cluster) startWorker(threads int, checkpointEvery time.Duration) (stop func()) {
	before := c.countWorkers()
	ctx, cancel := context.WithCancel(c.Context())
	var running sync.WaitGroup
	running.Go(func() {
		if err := worker.Run(ctx, c.conn, worker.Config{Kinds: c.kinds, Threads: threads, CheckpointEvery: checkpointEvery, Log: quiet}); err != nil {
			c.Error(err)
		}
	})
	stop = func() { cancel(); running.Wait() }
	c.Cleanup(stop)
	for c.countWorkers() == before {
		time.Sleep(time.Millisecond)
	}
	return stop
}

func (c *cluster) countWorkers() int {
	list, err := c.conn.Workers.ListWorkers(c.Context(), new(pb.ListWorkersRequest))
	c.check(err)
	return len(list.GetWorkers())
}

func (c *cluster) submit() string {
	submitted, err := c.conn.Jobs.SubmitJob(c.Context(), &pb.SubmitJobRequest{Spec: new(pb.JobSpec)})
	c.check(err)
	return submitted.GetJob().GetId()
}

func (c *cluster) await(id string) error {
	ctx, cancel := context.WithTimeout(c.Context(), 3*time.Minute)
	defer cancel()
	_, err := c.conn.Watch(ctx, id, func(*pb.WatchJobResponse) error { return nil })
	return err
}

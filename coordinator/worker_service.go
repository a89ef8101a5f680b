package coordinator

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/graphex/graphex/coordinator/schedule"
	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/client"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/version"
)

const (
	// leaseLife is how long a worker may be silent before its tasks go to others.
	leaseLife  = 8 * time.Second
	maxThreads = 4096
	maxHost    = 255
	maxWorkers = 20_000
)

var arithmetic = sync.OnceValue(version.Arithmetic)

type workStream = grpc.BidiStreamingServer[pb.WorkRequest, pb.WorkResponse]

type workerService struct {
	pb.UnimplementedWorkerServiceServer
}

func (workerService) ListWorkers(ctx context.Context, request *pb.ListWorkersRequest) (*pb.ListWorkersResponse, error) {
	var workers []*pb.Worker
	termOf(ctx).read(func(s *schedule.Scheduler) { workers = s.Workers() })
	workers, next, err := page(workers, request, (*pb.Worker).GetId)
	return &pb.ListWorkersResponse{Workers: workers, NextPageToken: next}, err
}

func (workerService) Work(stream workStream) error {
	t := termOf(stream.Context())
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	worker := first.GetHello()
	if err := checkHello(worker); err != nil {
		t.Log.Warn("worker turned away", "cause", client.Explain(err))
		return err
	}
	worker.Id, worker.JoinTime = strings.ToLower(rand.Text()[:10]), timestamppb.Now()
	t.Log.Info("worker joined", "worker", worker.GetId(), "host", worker.GetHost(), "threads", worker.GetThreads())
	err = t.employ(worker, stream)
	if errors.Is(err, io.EOF) {
		t.Log.Info("worker left", "worker", worker.GetId())
		return nil
	}
	if cause := client.Explain(err); !errors.Is(err, errNotLeading) {
		if errors.Is(cause, context.Canceled) {
			cause = errors.New("its connection closed")
		}
		t.Log.Warn("worker lost", "worker", worker.GetId(), "cause", cause)
	}
	return err
}

func checkHello(worker *pb.Worker) error {
	switch {
	case worker.GetThreads() < 1 || worker.GetThreads() > maxThreads || len(worker.GetHost()) > maxHost:
		return fault.BadInput("a worker starts with hello, and has from 1 to %d threads", maxThreads)
	case worker.GetVersion() != version.Number:
		return status.Errorf(codes.FailedPrecondition, "the worker is version %.40s and the coordinator %s, "+
			"so their results could differ: run the same graphex on both", worker.GetVersion(), version.Number)
	case worker.GetArithmetic() != arithmetic():
		return status.Errorf(codes.FailedPrecondition, "the worker's arithmetic is %.40s and the coordinator's %s, "+
			"so their results could differ: use processors of one architecture, all with FMA or all without", worker.GetArithmetic(), arithmetic())
	}
	return nil
}

// employ gives a worker tasks until its stream, its lease or the term ends.
func (t *Term) employ(worker *pb.Worker, stream workStream) error {
	ctx, end := context.WithCancelCause(stream.Context())
	defer end(nil)
	id, orders := worker.GetId(), &outbox{filled: make(chan struct{}, 1)}
	full := false
	t.update(func(s *schedule.Scheduler) {
		if full = len(t.outboxes) >= maxWorkers; !full {
			t.outboxes[id] = orders
			s.Join(worker)
		}
	})
	if full {
		return status.Errorf(codes.ResourceExhausted, "the cluster has %d workers, which is its limit", maxWorkers)
	}
	defer t.update(func(s *schedule.Scheduler) { s.Leave(id); delete(t.outboxes, id) })

	// Sending and receiving can block for as long as the worker is frozen, and end only when this call returns.
	var heard atomic.Bool
	go func() { end(orders.deliver(ctx, stream)) }()
	go func() { end(t.hear(id, stream, &heard)) }()
	if !t.InProcess {
		go func() { end(t.Ledger.Enrol(ctx, worker, leaseLife, func() bool { return heard.Swap(false) })) }()
	}
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-t.over:
		return errNotLeading
	}
}

func (t *Term) hear(id string, stream workStream, heard *atomic.Bool) (err error) {
	defer fault.Recover(&err)
	for {
		report, err := stream.Recv()
		if err != nil {
			return err
		}
		heard.Store(true)
		t.events.countReport(report)
		if report.GetFinished().GetFailure() != nil {
			go t.investigate(stream.Context(), id, report)
		} else {
			t.update(func(s *schedule.Scheduler) { s.Report(id, report) })
		}
	}
}

package worker

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/client"
	"github.com/graphex/graphex/shared/job"
	"github.com/graphex/graphex/shared/version"
)

// session is a worker's time on one stream. Its tasks end with it, since the coordinator gives them to others.
type session struct {
	Config
	conn *client.Conn

	sending sync.Mutex
	stream  pb.WorkerService_WorkClient

	mu       sync.Mutex
	attempts map[uint64]*attempt
	tables   map[string]*job.Tables
	groups   map[uint64]*job.Gathering

	threads threads
	// lastBusy is when the worker last held a task, in Unix nanoseconds.
	lastBusy *atomic.Int64
	// abandon ends the session.
	abandon  func(cause error)
	running  sync.WaitGroup
	stopping atomic.Bool
}

func (s *session) run(stop context.Context) error {
	var ctx context.Context
	ctx, s.abandon = context.WithCancelCause(context.WithoutCancel(stop))
	defer s.running.Wait()
	defer s.abandon(nil)
	err := client.Listen(ctx, s.conn, func(ctx context.Context) (receive func() (*pb.WorkResponse, error), err error) {
		if s.stream, err = s.conn.Workers.Work(ctx); err != nil {
			return nil, err
		}
		name, _ := os.Hostname() // It is only a label.
		s.send(&pb.WorkRequest{Report: &pb.WorkRequest_Hello{Hello: &pb.Worker{
			Host: name, Version: version.Number, Arithmetic: version.Arithmetic(), Threads: int32(s.Threads), Memory: s.Memory,
		}}})
		s.Log.Info("working", "threads", s.Threads)
		go s.beat(ctx, stop.Done())
		return s.stream.Recv, nil
	}, func(order *pb.WorkResponse) error {
		s.obey(ctx, order)
		return nil
	})
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (s *session) send(report *pb.WorkRequest) {
	s.sending.Lock()
	defer s.sending.Unlock()
	_ = s.stream.Send(report) // Receiving fails too, with the cause.
}

// beat sends heartbeats until the session ends, or leaves when the worker is told to stop.
func (s *session) beat(ctx context.Context, stop <-chan struct{}) {
	for interval := busyHeartbeat; ; {
		select {
		case <-ctx.Done():
			return
		case <-stop:
			time.AfterFunc(grace, func() { s.abandon(nil) })
			s.leave()
			return
		case <-time.After(interval):
		}
		progress := s.progress()
		s.send(&pb.WorkRequest{Report: &pb.WorkRequest_Heartbeat{Heartbeat: &pb.Heartbeat{Progress: progress}}})
		if interval = idleHeartbeat; len(progress) > 0 {
			interval = busyHeartbeat
		}
	}
}

// leave lets the tasks that can checkpoint do so, abandons the others, and closes the stream behind their reports.
func (s *session) leave() {
	s.mu.Lock()
	s.stopping.Store(true)
	for _, a := range s.attempts {
		if !a.checkpoints.Load() {
			a.cancel()
		}
	}
	s.mu.Unlock()
	s.running.Wait()
	s.sending.Lock()
	defer s.sending.Unlock()
	_ = s.stream.CloseSend() // It always succeeds.
}

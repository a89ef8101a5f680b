// Package worker joins a coordinator, runs its tasks, and hands back their outputs and checkpoints.
package worker

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/client"
	"github.com/graphex/graphex/shared/host"
	"github.com/graphex/graphex/shared/job"
	"github.com/graphex/graphex/shared/version"
)

const (
	// A heartbeat carries progress, so it is more frequent while there is some.
	busyHeartbeat = 200 * time.Millisecond
	idleHeartbeat = time.Second
	// grace is how long a stopping worker waits for its tasks to checkpoint, and then for its farewell to be heard.
	grace = 5 * time.Second
)

// Config describes a worker.
type Config struct {
	Kinds   job.Catalogue
	Threads int
	// CheckpointEvery is the most work that a task loses with its worker.
	CheckpointEvery time.Duration
	Log             *slog.Logger
}

// Run works for a cluster until ctx ends, and then checkpoints its tasks and leaves.
func Run(ctx context.Context, cluster client.Cluster, config Config) error {
	err := cluster.Do(ctx, func(ctx context.Context, conn *client.Conn) error {
		s := &session{Config: config, conn: conn, attempts: map[uint64]*attempt{}, tables: map[string]*job.Tables{}}
		return s.run(ctx)
	})
	if ctx.Err() != nil {
		err = nil // Being told to stop is no failure, however the stream ended.
	}
	return err
}

// session is a worker's time on one stream. Its tasks end with it, since the coordinator gives them to others.
type session struct {
	Config
	conn *client.Conn

	sending sync.Mutex
	stream  pb.WorkerService_WorkClient

	mu       sync.Mutex
	attempts map[uint64]*attempt
	// queue holds the attempts that wait for a thread.
	queue  []*attempt
	busy   int
	tables map[string]*job.Tables

	running  sync.WaitGroup
	stopping atomic.Bool
}

func (s *session) run(stop context.Context) error {
	ctx, end := context.WithCancel(context.WithoutCancel(stop))
	defer s.running.Wait()
	defer end()
	err := client.Listen(ctx, func(ctx context.Context) (receive func() (*pb.WorkResponse, error), err error) {
		if s.stream, err = s.conn.Workers.Work(ctx); err != nil {
			return nil, err
		}
		name, _ := os.Hostname() // It is only a label.
		s.send(&pb.WorkRequest{Report: &pb.WorkRequest_Hello{Hello: &pb.Worker{
			Host: name, Version: version.Number, Threads: int32(s.Threads), Memory: host.Memory(),
		}}})
		s.Log.Info("working", "threads", s.Threads)
		go s.beat(ctx, stop.Done(), end)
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
func (s *session) beat(ctx context.Context, stop <-chan struct{}, end func()) {
	for interval := busyHeartbeat; ; {
		select {
		case <-ctx.Done():
			return
		case <-stop:
			time.AfterFunc(grace, end)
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

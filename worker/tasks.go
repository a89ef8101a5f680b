package worker

import (
	"context"
	"errors"
	"math"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
)

func (s *session) obey(ctx context.Context, order *pb.WorkResponse) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch order := order.GetOrder().(type) {
	case *pb.WorkResponse_Assign:
		s.accept(ctx, order.Assign)
	case *pb.WorkResponse_Revoke:
		if a := s.attempts[order.Revoke]; a != nil {
			a.cancel()
		}
	case *pb.WorkResponse_Release:
		delete(s.tables, order.Release)
	}
}

func (s *session) accept(ctx context.Context, assignment *pb.Assignment) {
	if s.stopping.Load() {
		return
	}
	id := assignment.GetJobId()
	if s.tables[id] == nil {
		s.tables[id] = new(job.Tables)
	}
	a := &attempt{Assignment: assignment, Store: s.conn.Blobs, session: s, tables: s.tables[id]}
	a.ctx, a.cancel = context.WithCancel(ctx)
	s.attempts[a.GetAttempt()], s.queue = a, append(s.queue, a)
	if s.busy < s.Threads {
		s.busy++
		s.running.Go(s.drain)
	}
}

// drain is one thread's loop.
func (s *session) drain() {
	for a := s.next(nil); a != nil; a = s.next(a) {
		output, err := a.run()
		finished := &pb.Finished{Attempt: a.GetAttempt(), Outcome: &pb.Finished_Output{Output: output}}
		if err != nil {
			if a.ctx.Err() != nil || errors.Is(err, errStopping) {
				continue // The task is not to blame.
			}
			s.Log.Warn("task failed", "job", a.GetJobId(), "cause", err)
			finished.Outcome = &pb.Finished_Failure{Failure: fault.Describe(err)}
		}
		s.send(&pb.WorkRequest{Report: &pb.WorkRequest_Finished{Finished: finished}})
	}
}

// next forgets a thread's last attempt and gives it another, or else retires the thread.
func (s *session) next(last *attempt) (a *attempt) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if last != nil {
		last.cancel()
		delete(s.attempts, last.GetAttempt())
	}
	if len(s.queue) == 0 {
		s.busy--
		return nil
	}
	a, s.queue[0], s.queue = s.queue[0], nil, s.queue[1:]
	return a
}

func (s *session) progress() map[uint64]float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	progress := make(map[uint64]float64, len(s.attempts))
	for number, a := range s.attempts {
		progress[number] = math.Float64frombits(a.progress.Load())
	}
	return progress
}

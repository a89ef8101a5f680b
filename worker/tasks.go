package worker

import (
	"context"
	"errors"
	"math"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/client"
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
	case *pb.WorkResponse_Exchange:
		if group := s.groups[order.Exchange.GetGroup()]; group != nil {
			group.Complete(order.Exchange.GetMessages())
		}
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
	a := &attempt{Assignment: assignment, Store: s.conn.Blobs, session: s, tables: s.tables[id], group: s.groupOf(assignment.GetSeat())}
	a.ctx, a.cancel = context.WithCancel(ctx)
	s.attempts[a.GetAttempt()] = a
	turn := s.threads.request()
	s.running.Go(func() {
		<-turn
		output, err := a.run()
		s.threads.release()
		s.report(a, output, err)
		s.forget(a)
	})
}

// groupOf returns the meeting place of this worker's tasks in a group, or nil outside one.
func (s *session) groupOf(seat *pb.Seat) *job.Gathering {
	if seat != nil && s.groups[seat.GetGroup()] == nil {
		s.groups[seat.GetGroup()] = job.NewGathering(int(seat.GetSize()), int(seat.GetLocal()), func(messages map[int32][]byte) {
			s.send(&pb.WorkRequest{Report: &pb.WorkRequest_Exchange{Exchange: &pb.Exchange{Group: seat.GetGroup(), Messages: messages}}})
		})
	}
	return s.groups[seat.GetGroup()]
}

func (s *session) report(a *attempt, output *pb.Parcel, err error) {
	finished := &pb.Finished{Attempt: a.GetAttempt(), Outcome: &pb.Finished_Output{Output: output}}
	if err != nil {
		if a.ctx.Err() != nil || errors.Is(err, errStopping) {
			return // The task is not to blame.
		}
		// Nor is it if the coordinator or the token is gone, and it will be given out again when the stream ends.
		if client.IsLoss(err) || status.Code(err) == codes.Unauthenticated {
			s.abandon(status.Error(codes.Unavailable, client.Explain(err).Error()))
			return
		}
		if !fault.IsBadInput(err) {
			err = errors.New(client.Explain(err).Error())
		}
		s.Log.Warn("task failed", "job", a.GetJobId(), "cause", err)
		finished.Outcome = &pb.Finished_Failure{Failure: fault.Describe(err)}
	}
	s.send(&pb.WorkRequest{Report: &pb.WorkRequest_Finished{Finished: finished}})
}

func (s *session) forget(a *attempt) {
	s.mu.Lock()
	defer s.mu.Unlock()
	a.cancel()
	delete(s.attempts, a.GetAttempt())
	s.lastBusy.Store(time.Now().UnixNano())
	for _, other := range s.attempts {
		if other.group == a.group {
			return
		}
	}
	delete(s.groups, a.GetSeat().GetGroup())
}

func (s *session) progress() map[uint64]float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	progress := make(map[uint64]float64, len(s.attempts))
	for number, a := range s.attempts {
		progress[number] = math.Float64frombits(a.progress.Load())
		s.lastBusy.Store(time.Now().UnixNano())
	}
	return progress
}

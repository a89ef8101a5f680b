package schedule_test

import (
	"fmt"
	"slices"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/job"
)

// simWorker is a worker at the far end of a slow stream. It carries on after the scheduler has given it up.
type simWorker struct {
	*pb.Worker
	orders  []*pb.WorkResponse
	reports []*pb.WorkRequest
	runs    []*simRun
	member  bool
}

// simRun is an attempt at a toy task.
type simRun struct {
	*pb.Assignment
	started, exchanging bool
	step                int
	value               string
}

func (w *simWorker) busy() bool {
	return len(w.orders)+len(w.reports) > 0 || slices.ContainsFunc(w.runs, func(r *simRun) bool { return !r.exchanging })
}

func (w *simWorker) drop(attempt uint64) {
	w.runs = slices.DeleteFunc(w.runs, func(r *simRun) bool { return r.GetAttempt() == attempt })
}

func (s *simulation) obey(w *simWorker) {
	if len(w.orders) == 0 {
		return
	}
	order := w.orders[0]
	w.orders = w.orders[1:]
	if assignment := order.GetAssign(); assignment != nil {
		w.runs = append(w.runs, &simRun{Assignment: assignment, value: textOf(assignment.GetInput())})
	}
	w.drop(order.GetRevoke())
	for _, r := range w.runs {
		if exchange := order.GetExchange(); exchange != nil && r.GetSeat().GetGroup() == exchange.GetGroup() {
			group := make([]string, r.GetSeat().GetSize())
			for rank, message := range exchange.GetMessages() {
				group[rank] = string(message)
			}
			r.value, r.step, r.exchanging = toyStep(r.value, group), r.step+1, false
			s.seen["exchanges"]++
		}
	}
}

// compute takes one of a worker's runs a step further.
func (s *simulation) compute(w *simWorker) {
	if len(w.runs) == 0 {
		return
	}
	switch r := pick(s, w.runs); {
	case r.exchanging:
	case !r.started:
		s.begin(w, r)
	case r.step == toySteps:
		s.upload(r.value)
		s.end(w, r, finished(r.GetAttempt(), toyOutput(r.value)))
	case r.GetSeat() != nil:
		r.exchanging = true
		exchange := &pb.Exchange{Group: r.GetSeat().GetGroup(), Messages: map[int32][]byte{r.GetSeat().GetRank(): []byte(r.value)}}
		w.reports = append(w.reports, &pb.WorkRequest{Report: &pb.WorkRequest_Exchange{Exchange: exchange}})
	default:
		r.value, r.step = toyStep(r.value, nil), r.step+1
		if s.random.IntN(2) == 0 {
			name := fmt.Sprint(r.step, " ", r.value)
			s.upload(name)
			w.reports = append(w.reports, checkpointed(r.GetAttempt(), name))
		}
	}
}

func (s *simulation) begin(w *simWorker, r *simRun) {
	r.started = true
	if slices.ContainsFunc(job.Find[*pb.Blob](r.Assignment), s.missing) {
		s.end(w, r, failed(r.GetAttempt(), &pb.Failure{Message: "a blob is missing"}))
	} else if r.GetCheckpoint() != nil {
		_, err := fmt.Sscan(r.GetCheckpoint().GetSha256(), &r.step, &r.value)
		s.check(err)
		s.seen["restored checkpoints"]++
	}
}

func (s *simulation) end(w *simWorker, r *simRun, report *pb.WorkRequest) {
	w.drop(r.GetAttempt())
	w.reports = append(w.reports, report)
}

// hear passes on a worker's next report. After a failure it looks for damage, as a coordinator does.
func (s *simulation) hear(w *simWorker) {
	if len(w.reports) == 0 {
		return
	}
	report := w.reports[0]
	w.reports = w.reports[1:]
	if report.GetFinished().GetFailure() != nil && w.member {
		s.discover(s.Needs(report.GetFinished().GetAttempt()))
	}
	if report.GetExchange() == nil && w.member {
		s.heard = append(s.heard, func() {
			if checkpoint := report.GetCheckpointed().GetCheckpoint(); checkpoint != nil {
				s.upload(checkpoint.GetSha256())
			}
			s.Report(w.GetId(), report)
		})
	}
	s.Report(w.GetId(), report)
}

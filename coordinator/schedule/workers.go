package schedule

import (
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
)

// maxFailures is how often a task may fail before its job does.
const maxFailures = 3

// Join adds a worker with a new id and at least one thread.
func (s *Scheduler) Join(member *pb.Worker) {
	s.workers = append(s.workers, &worker{Worker: member, jobs: map[string]bool{}})
}

// Leave removes a worker. Its tasks wait for another, and keep their checkpoints.
func (s *Scheduler) Leave(id string) {
	index := slices.IndexFunc(s.workers, func(w *worker) bool { return w.GetId() == id })
	if index < 0 {
		return
	}
	for w := s.workers[index]; len(w.holds) > 0; {
		s.revoke(w.holds[len(w.holds)-1])
	}
	s.workers = slices.Delete(s.workers, index, index+1)
	s.orders = slices.DeleteFunc(s.orders, func(o Order) bool { return o.Worker == id })
}

// Report applies a worker's message, ignoring what it says of attempts that it does not hold.
func (s *Scheduler) Report(id string, report *pb.WorkRequest) {
	for attempt, fraction := range report.GetHeartbeat().GetProgress() {
		if h := s.heldBy(id, attempt); h != nil {
			h.task.setProgress(fraction)
		}
	}
	// A straggler's duplicate has the task's record, and its checkpoints alone are kept.
	if h := s.heldBy(id, report.GetCheckpointed().GetAttempt()); h != nil && h.gang == nil && h.attempt == h.task.GetAttempt() {
		s.checkpoint(h.task, report.GetCheckpointed().GetCheckpoint())
	}
	if h := s.heldBy(id, report.GetFinished().GetAttempt()); h != nil {
		s.finish(h, report.GetFinished())
	}
	s.exchange(id, report.GetExchange())
}

func (s *Scheduler) heldBy(id string, attempt uint64) *hold {
	if h := s.held[attempt]; h != nil && h.worker.GetId() == id {
		return h
	}
	return nil
}

func (s *Scheduler) checkpoint(t *task, state *pb.Blob) {
	if !proto.Equal(state, t.GetCheckpoint()) {
		t.Checkpoint, t.PreviousCheckpoint = state, t.GetCheckpoint()
	}
	s.saveBlobs(t.job, state)
	s.saveTask(t)
}

func (s *Scheduler) finish(h *hold, finished *pb.Finished) {
	failure := finished.GetFailure()
	if err := checkRecordSize(proto.Size(finished.GetOutput())); err != nil {
		failure = fault.Describe(err)
	}
	if failure != nil || finished.GetOutput() == nil {
		s.retry(h, failure)
		return
	}
	h.output = finished.GetOutput()
	holds := []*hold{h}
	if h.gang != nil {
		if slices.ContainsFunc(h.gang.holds, func(h *hold) bool { return h.output == nil }) {
			return
		}
		holds = h.gang.disband()
	}
	for _, h := range holds {
		t := h.task
		t.Output, t.Checkpoint, t.PreviousCheckpoint = h.output, nil, nil
		s.release(h)
		s.revokeTask(t)
		t.countFinished()
		t.job.timed, t.job.timeSpent = t.job.timed+1, t.job.timeSpent+s.config.Now().Sub(h.since)
		s.saveBlobs(t.job, h.output.GetBlobs()...)
	}
	s.advance(h.task.job)
}

func (s *Scheduler) retry(h *hold, failure *pb.Failure) {
	if h.gang == nil {
		s.release(h)
	} else {
		s.revoke(h)
	}
	if failure == nil {
		failure = &pb.Failure{Message: "a worker finished a task with no output"}
	}
	if h.task.Failures++; failure.GetBadInput() || h.task.GetFailures() >= maxFailures {
		s.fail(h.task.job, failure)
	}
}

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
	for w := s.workers[index]; len(w.tasks) > 0; {
		t := w.tasks[len(w.tasks)-1]
		s.disown(t)
		s.requeue(t)
	}
	s.workers = slices.Delete(s.workers, index, index+1)
}

// Report applies a worker's message, ignoring what it says of attempts that it does not hold.
func (s *Scheduler) Report(id string, report *pb.WorkRequest) {
	for attempt, fraction := range report.GetHeartbeat().GetProgress() {
		if t := s.heldBy(id, attempt); t != nil {
			t.setProgress(fraction)
		}
	}
	if t := s.heldBy(id, report.GetCheckpointed().GetAttempt()); t != nil {
		t.Checkpoint = report.GetCheckpointed().GetCheckpoint()
		s.saveBlobs(t.job, t.GetCheckpoint())
		s.saveTask(t)
	}
	if t := s.heldBy(id, report.GetFinished().GetAttempt()); t != nil {
		s.disown(t)
		s.finish(t, report.GetFinished())
	}
}

func (s *Scheduler) heldBy(id string, attempt uint64) *task {
	if t := s.held[attempt]; t != nil && t.GetOwner() == id {
		return t
	}
	return nil
}

func (s *Scheduler) finish(t *task, finished *pb.Finished) {
	output := finished.GetOutput()
	if output == nil {
		s.retry(t, finished.GetFailure())
		return
	}
	if err := checkRecordSize(proto.Size(output)); err != nil {
		s.retry(t, fault.Describe(err))
		return
	}
	t.Output, t.Checkpoint = output, nil
	t.countFinished()
	s.saveBlobs(t.job, output.GetBlobs()...)
	s.advance(t.job)
}

func (s *Scheduler) retry(t *task, failure *pb.Failure) {
	t.Failures++
	s.requeue(t)
	if failure.GetBadInput() || t.GetFailures() >= maxFailures {
		s.fail(t.job, failure)
	}
}

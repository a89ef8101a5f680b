package schedule

import (
	"slices"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// maxLoad lets a worker queue one task behind each that it runs, so that no thread waits for the network.
const maxLoad = 2

func (s *Scheduler) dispatch() {
	for s.assignNext() {
	}
	for s.moveQueued() {
	}
}

// assignNext gives out one waiting task, of the job that holds the fewest.
func (s *Scheduler) assignNext() bool {
	var (
		next *jobState
		to   *worker
	)
	for _, j := range s.active {
		if len(j.waiting) == 0 || next != nil && j.running >= next.running {
			continue
		}
		if w := s.leastLoaded(j.waiting[0], maxLoad); w != nil {
			next, to = j, w
		}
	}
	if next == nil {
		return false
	}
	s.assign(next.waiting[0], to)
	next.waiting = next.waiting[1:]
	return true
}

// moveQueued takes one task that is queued on a busy worker to an idle thread.
func (s *Scheduler) moveQueued() bool {
	if !slices.ContainsFunc(s.workers, func(w *worker) bool { return w.load() < 1 }) {
		return false
	}
	for _, busy := range s.workers {
		if busy.load() <= 1 {
			continue
		}
		t := busy.tasks[len(busy.tasks)-1]
		if idle := s.leastLoaded(t, 1); idle != nil {
			s.revoke(t)
			s.assign(t, idle)
			return true
		}
	}
	return false
}

// leastLoaded returns the best worker for t among those with a load below limit, or nil.
func (s *Scheduler) leastLoaded(t *task, limit float64) *worker {
	var best *worker
	for _, w := range s.workers {
		if load := w.load(); load < limit && w.fits(t) {
			best, limit = w, load
		}
	}
	return best
}

func (s *Scheduler) assign(t *task, w *worker) {
	s.attempt++
	t.Attempt, t.Owner, t.worker = s.attempt, w.GetId(), w
	s.held[t.GetAttempt()] = t
	t.job.running++
	w.tasks = append(w.tasks, t)
	w.jobs[t.GetJobId()] = true
	s.saveTask(t)
	s.order(w, &pb.WorkResponse{Order: &pb.WorkResponse_Assign{Assign: &pb.Assignment{
		Attempt:    t.GetAttempt(),
		JobId:      t.GetJobId(),
		Spec:       t.job.GetSpec(),
		Input:      t.GetTask().GetInput(),
		Checkpoint: t.GetCheckpoint(),
	}}})
}

func (s *Scheduler) revoke(t *task) {
	s.order(t.worker, &pb.WorkResponse{Order: &pb.WorkResponse_Revoke{Revoke: t.GetAttempt()}})
	s.disown(t)
}

func (s *Scheduler) disown(t *task) {
	t.worker.tasks = without(t.worker.tasks, t)
	t.Owner, t.worker = "", nil
	delete(s.held, t.GetAttempt())
	t.job.running--
	s.saveTask(t)
}

// requeue keeps the queue in task order, which is the order in which result files need their parts.
func (s *Scheduler) requeue(t *task) {
	at, _ := slices.BinarySearchFunc(t.job.waiting, t, func(a, b *task) int { return int(a.GetIndex() - b.GetIndex()) })
	t.job.waiting = slices.Insert(t.job.waiting, at, t)
}

func (s *Scheduler) order(w *worker, message *pb.WorkResponse) {
	s.orders = append(s.orders, Order{w.GetId(), message})
}

package schedule

import (
	"slices"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// assign makes a worker hold a task. The seat is nil outside a group.
func (s *Scheduler) assign(t *task, w *worker, seat *pb.Seat) *hold {
	s.attempt++
	h := &hold{attempt: s.attempt, task: t, worker: w, since: s.config.Now()}
	if len(t.holds) == 0 {
		t.job.running++
	}
	if seat == nil {
		w.taken++
	}
	s.held[h.attempt], t.holds, w.holds = h, append(t.holds, h), append(w.holds, h)
	w.jobs[t.GetJobId()] = true
	t.Attempt, t.Owner, t.job.served = h.attempt, w.GetId(), h.attempt
	s.saveTask(t)
	s.order(w, &pb.WorkResponse{Order: &pb.WorkResponse_Assign{Assign: &pb.Assignment{
		Attempt:    h.attempt,
		JobId:      t.GetJobId(),
		Spec:       t.job.GetSpec(),
		Input:      t.GetTask().GetInput(),
		Checkpoint: t.GetCheckpoint(),
		Seat:       seat,
	}}})
	return h
}

// release ends a hold. A task that is left with neither an output nor another hold waits again.
func (s *Scheduler) release(h *hold) {
	t, w := h.task, h.worker
	delete(s.held, h.attempt)
	t.holds, w.holds, t.Owner = without(t.holds, h), without(w.holds, h), ""
	if h.gang == nil {
		w.taken--
	}
	if len(t.holds) > 0 {
		t.Attempt, t.Owner = t.holds[0].attempt, t.holds[0].worker.GetId()
	} else if t.job.running--; t.GetOutput() == nil {
		s.requeue(t)
	}
	s.saveTask(t)
}

// revoke tells a worker to abandon a hold, and with it every other of its group.
func (s *Scheduler) revoke(h *hold) {
	holds := []*hold{h}
	if h.gang != nil {
		holds = h.gang.disband()
	}
	for _, h := range holds {
		s.order(h.worker, &pb.WorkResponse{Order: &pb.WorkResponse_Revoke{Revoke: h.attempt}})
		s.release(h)
	}
}

func (s *Scheduler) revokeTask(t *task) {
	for len(t.holds) > 0 {
		s.revoke(t.holds[0])
	}
}

func (s *Scheduler) revokeAll(j *jobState) {
	for _, t := range j.tasks {
		s.revokeTask(t)
	}
}

// requeue keeps the queue in task order, which is the order in which result files need their parts.
func (s *Scheduler) requeue(t *task) {
	at, _ := slices.BinarySearchFunc(t.job.waiting, t, func(a, b *task) int { return int(a.GetIndex() - b.GetIndex()) })
	t.job.waiting = slices.Insert(t.job.waiting, at, t)
}

func (s *Scheduler) order(w *worker, message *pb.WorkResponse) {
	s.orders = append(s.orders, Order{w.GetId(), message})
}

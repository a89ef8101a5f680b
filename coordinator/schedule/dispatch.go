package schedule

import (
	"cmp"
	"slices"
	"time"
)

const (
	// maxLoad lets a worker queue one task behind each that it runs, so that no thread waits for the network.
	maxLoad = 2
	// A straggler has taken slowness times as long as its finished siblings, and at least patience.
	slowness = 2
	patience = 3 * time.Second
)

func (s *Scheduler) dispatch() {
	for s.assignNext() {
	}
	for s.moveQueued() {
	}
}

// assignNext gives out one waiting task or group, of the first job in line that has a worker to go to.
func (s *Scheduler) assignNext() bool {
	var (
		next  *jobState
		start func()
	)
	s.reserve()
	for _, j := range s.active {
		if len(j.waiting) == 0 || next != nil && !j.precedes(next) {
			continue
		}
		if t := j.waiting[0]; t.GetTask().GetGroup() != 0 {
			if parties := s.seatGroup(j); parties != nil {
				next, start = j, func() { s.startGroup(j, parties) }
			}
		} else if w := s.leastLoaded(t, maxLoad); w != nil {
			next, start = j, func() { j.waiting = j.waiting[1:]; s.assign(t, w, nil) }
		}
	}
	if next != nil {
		start()
	}
	return next != nil
}

// precedes puts the job that holds fewer tasks first, and then the one that has waited longer for one.
func (j *jobState) precedes(other *jobState) bool {
	return cmp.Or(cmp.Compare(j.running, other.running), cmp.Compare(j.served, other.served)) < 0
}

// reserve sets the largest worker aside while a job holds nothing. Otherwise other jobs' small tasks would take each
// place as it came free, and a large task or a group would never find room.
func (s *Scheduler) reserve() {
	s.reserved = nil
	var largest *worker
	for _, j := range s.active {
		if j.running > 0 || len(j.waiting) == 0 || len(s.workers) == 0 {
			continue
		}
		if largest == nil {
			largest = slices.MaxFunc(s.workers, func(a, b *worker) int { return cmp.Compare(a.GetMemory(), b.GetMemory()) })
		}
		if j.leastMemory() <= largest.GetMemory() {
			s.reserved = largest
			return
		}
	}
}

// admits reports whether a worker has the memory for t, and is not set aside for others.
func (s *Scheduler) admits(w *worker, t *task) bool {
	return (w != s.reserved || t.job.running == 0) && w.fits(t)
}

// moveQueued takes one task that is queued on a busy worker to an idle thread.
func (s *Scheduler) moveQueued() bool {
	if !s.anyIdle() {
		return false
	}
	for _, busy := range s.workers {
		if busy.taken <= int(busy.GetThreads()) {
			continue
		}
		h := busy.holds[len(busy.holds)-1]
		if idle := s.leastLoaded(h.task, 1); idle != nil && h.gang == nil {
			s.assign(h.task, idle, nil)
			s.revoke(h)
			return true
		}
	}
	return false
}

func (s *Scheduler) anyIdle() bool {
	return slices.ContainsFunc(s.workers, func(w *worker) bool { return w.idleThreads() > 0 })
}

// Tick gives a second copy of each straggler to an idle thread of another worker. The first to finish counts.
func (s *Scheduler) Tick() {
	s.dispatch()
	for _, slow := range s.workers {
		for _, h := range slow.holds {
			if s.straggles(h) {
				if idle := s.leastLoaded(h.task, 1); idle != nil {
					s.assign(h.task, idle, nil)
				}
			}
		}
	}
}

func (s *Scheduler) straggles(h *hold) bool {
	j := h.task.job
	if h.gang != nil || len(h.task.holds) > 1 || len(j.waiting) > 0 || j.timed == 0 {
		return false
	}
	return s.config.Now().Sub(h.since) > max(patience, slowness*j.timeSpent/time.Duration(j.timed))
}

// leastLoaded returns the best worker for t among those that do not hold it and have a load below limit, or nil.
func (s *Scheduler) leastLoaded(t *task, limit float64) *worker {
	var best *worker
	for _, w := range s.workers {
		// A task queued beside a group would take its thread at the first exchange, and stall it.
		if load := w.load(); load < limit && (w.lent == 0 || load < 1) && s.admits(w, t) &&
			!slices.ContainsFunc(t.holds, func(h *hold) bool { return h.worker == w }) {
			best, limit = w, load
		}
	}
	return best
}

package schedule

import (
	"cmp"
	"maps"
	"slices"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// gang is a running group. Its tasks start, finish and are lost together.
type gang struct {
	holds   []*hold
	parties []party
	// messages holds the current exchange so far.
	messages map[int32][]byte
}

// party is the tasks of a group that one worker runs, and the threads that it lends them.
type party struct {
	worker  *worker
	threads int
	tasks   []*task
}

// seatGroup spreads a job's first waiting group over its share of the idle threads, or returns nil if it cannot.
// It takes as few workers as it can, since an exchange within one needs no network.
func (s *Scheduler) seatGroup(j *jobState) []party {
	members, groups := j.next(), 1
	for i := len(members); i < len(j.waiting); i++ {
		if j.waiting[i].GetTask().GetGroup() != j.waiting[i-1].GetTask().GetGroup() {
			groups++
		}
	}
	var idle []*worker
	threads := 0
	for _, w := range s.workers {
		if w.idleThreads() > 0 && s.admits(w, members[0]) {
			idle, threads = append(idle, w), threads+w.idleThreads()
		}
	}
	slices.SortStableFunc(idle, func(a, b *worker) int { return cmp.Compare(b.idleThreads(), a.idleThreads()) })
	// A group too large for the memory behind its share may yet fit on all of them.
	for _, share := range []int{(threads + groups - 1) / groups, threads} {
		if parties := spread(members, idle, min(share, len(members))); parties != nil {
			return parties
		}
	}
	return pack(members, idle)
}

// pack gives each worker as many as its memory holds, for when an even spread would overfill one.
func pack(members []*task, idle []*worker) (parties []party) {
	for _, w := range idle {
		count := len(members)
		for !w.fits(members[:count]...) {
			count--
		}
		parties = append(parties, party{w, min(count, w.idleThreads()), members[:count]})
		if members = members[count:]; len(members) == 0 {
			return parties
		}
	}
	return nil
}

func spread(members []*task, idle []*worker, threads int) (parties []party) {
	for _, w := range idle {
		if threads == 0 {
			break
		}
		lent := min(threads, w.idleThreads())
		count := len(members) * lent / threads
		if !w.fits(members[:count]...) {
			return nil
		}
		parties, members, threads = append(parties, party{w, lent, members[:count]}), members[count:], threads-lent
	}
	return parties
}

func (s *Scheduler) startGroup(j *jobState, parties []party) {
	g, name, size := &gang{parties: parties, messages: map[int32][]byte{}}, s.attempt+1, 0
	for _, p := range parties {
		size += len(p.tasks)
	}
	for _, p := range parties {
		p.worker.taken += p.threads
		p.worker.lent += p.threads
		for _, t := range p.tasks {
			h := s.assign(t, p.worker, &pb.Seat{Group: name, Rank: int32(len(g.holds)), Size: int32(size), Local: int32(len(p.tasks))})
			h.gang, g.holds = g, append(g.holds, h)
		}
	}
	j.waiting = j.waiting[size:]
}

// disband takes back the threads, and returns the holds that are left to release.
func (g *gang) disband() []*hold {
	for _, p := range g.parties {
		p.worker.taken -= p.threads
		p.worker.lent -= p.threads
	}
	return g.holds
}

// exchange gathers one worker's messages, and sends all to every worker of the group once they are complete.
func (s *Scheduler) exchange(id string, from *pb.Exchange) {
	first := s.held[from.GetGroup()]
	if first == nil || first.gang == nil {
		return
	}
	g := first.gang
	for rank, message := range from.GetMessages() {
		if rank >= 0 && int(rank) < len(g.holds) && g.holds[rank].worker.GetId() == id {
			g.messages[rank] = message
		}
	}
	if len(g.messages) < len(g.holds) {
		return
	}
	all := &pb.WorkResponse{Order: &pb.WorkResponse_Exchange{Exchange: &pb.Exchange{Group: from.GetGroup(), Messages: maps.Clone(g.messages)}}}
	clear(g.messages)
	for _, p := range g.parties {
		s.order(p.worker, all)
	}
}

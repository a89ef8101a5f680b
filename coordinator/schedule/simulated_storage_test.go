package schedule_test

import (
	"maps"
	"slices"

	"github.com/graphex/graphex/coordinator/schedule"
	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/job"
)

// commit stores the scheduler's changes and frees the blobs that it does not list, or else crashes partway.
func (s *simulation) commit(crash bool) {
	changes, live := s.Changes(), s.LiveBlobs()
	s.checkCommittedOnce(changes)
	for _, blob := range changes.Blobs {
		if !s.missing(blob) {
			s.blobs[blob.GetSha256()] = true
		}
		s.pins[blob.GetSha256()] = max(0, s.pins[blob.GetSha256()]-1)
	}
	writes := s.records.writes(changes)
	if crash && len(writes) > 0 {
		writes = writes[:s.random.IntN(len(writes)+1)]
		s.seen["crashes mid-batch"]++
	}
	for _, write := range writes {
		write()
	}
	if crash {
		s.crash()
		return
	}
	for id := range s.records.jobs {
		s.accepted[id] = true
	}
	maps.DeleteFunc(s.blobs, func(name string, _ bool) bool { return !live[name] && s.pins[name] == 0 })
}

// checkCommittedOnce refuses a second outcome for a task of a stored stage. A group that was stored in part runs again.
func (s *simulation) checkCommittedOnce(changes schedule.Changes) {
	for _, task := range changes.Tasks {
		stored, id := s.records.tasks[keyOf(task)], task.GetJobId()
		if stored.GetOutput() != nil && stored.GetTask().GetGroup() == 0 && !slices.Contains(changes.Deleted, id) &&
			s.records.jobs[id].GetStage().GetNumber() == task.GetStage() {
			s.Fatalf("%v was committed, and then %v", stored, task)
		}
	}
}

// upload pins a blob until a batch lists it. A durable copy stays so.
func (s *simulation) upload(name string) {
	s.pins[name]++
	if _, stored := s.blobs[name]; !stored {
		s.blobs[name] = false
	}
}

// crash loses every stream and every blob that is not durable. The workers' old selves live on, and they join anew.
func (s *simulation) crash() {
	maps.DeleteFunc(s.blobs, func(_ string, durable bool) bool { return !durable })
	for _, j := range s.records.jobs {
		s.checkStored(job.Find[*pb.Blob](j))
	}
	s.Scheduler, s.heard = s.records.load(s.ended), nil
	for _, w := range slices.Clone(s.workers) {
		if w.member {
			w.member = false
			s.joinWith(int(w.GetThreads()), int(w.GetMemory()))
		}
	}
}

func (s *simulation) missing(blob *pb.Blob) bool {
	_, stored := s.blobs[blob.GetSha256()]
	return !stored
}

func (s *simulation) checkStored(blobs []*pb.Blob) {
	for _, blob := range blobs {
		if s.missing(blob) && !s.damaged[blob.GetSha256()] {
			s.Fatalf("blob %q is needed, and was freed or never made durable", blob.GetSha256())
		}
	}
}

// discover tells the scheduler of those blobs that are gone, and reports whether any was.
func (s *simulation) discover(needed []*pb.Blob) (found bool) {
	s.checkStored(needed)
	for _, blob := range needed {
		if s.missing(blob) {
			s.Lose(blob.GetSha256())
			s.seen["lost blobs"]++
			found = true
		}
	}
	return found
}

package schedule

import (
	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/job"
)

// Changes is what must be stored for a new scheduler to carry on from this moment. A crash after any
// prefix of it, in the order of the fields, leaves records that [New] accepts.
type Changes struct {
	// Blobs are newly referred to, and must be durable before any record is.
	Blobs []*pb.Blob
	// Deleted holds the ids of jobs to forget, with their tasks.
	Deleted []string
	Tasks   []*pb.TaskRecord
	// Jobs each replace a record and make the tasks of its earlier stages obsolete.
	Jobs []*pb.JobRecord
}

// unsaved is a job's share of the next Changes. A record that changes many times is written once.
type unsaved struct {
	listed, record bool
	tasks          []*task
	blobs          []*pb.Blob
}

// HasChanges reports whether Changes would return any.
func (s *Scheduler) HasChanges() bool {
	return len(s.changed)+len(s.deleted) > 0
}

// Changes returns and forgets the changes since the last call. They share no memory that later events alter.
func (s *Scheduler) Changes() Changes {
	changes := Changes{Deleted: s.deleted}
	for _, j := range s.changed {
		changes.Blobs = append(changes.Blobs, j.unsaved.blobs...)
		if s.jobs[j.GetId()] != j {
			continue
		}
		for _, t := range j.unsaved.tasks {
			changes.Tasks = append(changes.Tasks, proto.CloneOf(t.TaskRecord))
			t.unsaved = false
		}
		if j.unsaved.record {
			changes.Jobs = append(changes.Jobs, proto.CloneOf(j.JobRecord))
		}
		j.unsaved = unsaved{}
	}
	s.changed, s.deleted = nil, nil
	return changes
}

// LiveBlobs returns the hash of every blob that a job still needs.
func (s *Scheduler) LiveBlobs() map[string]bool {
	live := map[string]bool{}
	mark := func(blobs ...*pb.Blob) {
		for _, blob := range blobs {
			if blob != nil {
				live[blob.GetSha256()] = true
			}
		}
	}
	for _, j := range s.jobs {
		mark(job.Find[*pb.Blob](j.JobRecord)...)
		for _, t := range j.tasks {
			mark(t.GetTask().GetInput().GetBlobs()...)
			mark(t.GetOutput().GetBlobs()...)
			mark(t.GetCheckpoint(), t.GetPreviousCheckpoint())
		}
	}
	return live
}

func (s *Scheduler) touch(j *jobState) *unsaved {
	if !j.unsaved.listed {
		j.unsaved.listed = true
		s.changed = append(s.changed, j)
	}
	return &j.unsaved
}

func (s *Scheduler) saveJob(j *jobState) {
	s.touch(j).record = true
}

func (s *Scheduler) saveBlobs(j *jobState, blobs ...*pb.Blob) {
	pending := s.touch(j)
	pending.blobs = append(pending.blobs, blobs...)
}

func (s *Scheduler) saveTask(t *task) {
	if !t.unsaved {
		t.unsaved = true
		pending := s.touch(t.job)
		pending.tasks = append(pending.tasks, t)
	}
}

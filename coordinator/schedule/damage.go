package schedule

import (
	"fmt"
	"maps"
	"slices"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
)

// maxRestarts stops a job from running for ever on a store that damages all it is given.
const maxRestarts = 3

// Needs returns the blobs that an attempt reads, or none if it is no longer held.
func (s *Scheduler) Needs(attempt uint64) []*pb.Blob {
	h := s.held[attempt]
	if h == nil {
		return nil
	}
	needs := slices.Concat(job.Find[*pb.Blob](h.task.job.GetSpec()), h.task.GetTask().GetInput().GetBlobs())
	if checkpoint := h.task.GetCheckpoint(); checkpoint != nil {
		needs = append(needs, checkpoint)
	}
	return needs
}

// Lose does without a blob that is damaged or gone, and reports whether any job needed it. A task falls back to
// its earlier checkpoint, and a job that needs another blob of its own making begins again, to the same bytes.
func (s *Scheduler) Lose(hash string) (needed bool) {
	lost := func(b *pb.Blob) bool { return b.GetSha256() == hash }
	for _, id := range slices.Sorted(maps.Keys(s.jobs)) {
		j := s.jobs[id]
		switch {
		case slices.ContainsFunc(job.Find[*pb.Blob](j.GetSpec()), lost):
			if needed = true; !j.ended() {
				s.fail(j, &pb.Failure{Message: "a stored input is damaged: run the same command, which uploads it again"})
			}
		case slices.ContainsFunc(job.Find[*pb.Blob](j.JobRecord), lost) || slices.ContainsFunc(j.tasks, func(t *task) bool {
			return slices.ContainsFunc(t.GetTask().GetInput().GetBlobs(), lost) || slices.ContainsFunc(t.GetOutput().GetBlobs(), lost)
		}):
			needed = true
			s.restart(j)
		}
		for _, t := range j.tasks {
			if lost(t.GetCheckpoint()) {
				needed, t.Checkpoint, t.PreviousCheckpoint = true, t.GetPreviousCheckpoint(), nil
				s.revokeTask(t)
				s.saveTask(t)
			}
		}
	}
	return needed
}

// restart takes a job back to its first stage. One that had failed or was cancelled stays so.
func (s *Scheduler) restart(j *jobState) {
	stopped := j.ended() && j.GetResult() == nil
	s.revokeAll(j)
	s.active, j.early = without(s.active, j), nil
	stage, err := s.plan(j.GetSpec(), nil, nil)
	if err != nil {
		stage = new(job.Stage)
	} else if j.Restarts++; j.GetRestarts() > maxRestarts {
		err = fmt.Errorf("its stored work was found damaged %d times: check the blob store, then resume the job", j.GetRestarts())
	}
	s.enter(j, stage)
	j.Stage.WorkBefore = 0
	if err != nil {
		s.fail(j, fault.Describe(err))
	} else if !stopped {
		s.reopen(j)
	}
}

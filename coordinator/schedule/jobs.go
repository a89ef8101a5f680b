package schedule

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
)

// Reasons to refuse a request about a job.
var (
	ErrNoJob      = errors.New("no such job")
	ErrOtherJob   = errors.New("this request id belongs to another job")
	ErrWrongState = errors.New("the job's state does not allow this")
)

const maxJobs = 100_000

// Check reports whether a valid specification's first stage can be planned and admitted.
func (s *Scheduler) Check(spec *pb.JobSpec) error {
	_, err := s.plan(spec, nil, nil)
	return err
}

// Submit starts a job with a valid specification, unless it has been submitted under this id before.
// The job gets seed if the specification has none.
func (s *Scheduler) Submit(id string, spec *pb.JobSpec, seed uint64) error {
	if known, ok := s.jobs[id]; ok {
		if !job.Same(spec, known.GetSpec()) {
			return fmt.Errorf("%w (%s): use a new one", ErrOtherJob, id)
		}
		s.saveBlobs(known, job.Find[*pb.Blob](spec)...) // They may have been uploaded again.
		return nil
	}
	if len(s.jobs) >= maxJobs {
		return fmt.Errorf("%w: the cluster holds %d jobs, which is its limit; delete some", ErrWrongState, maxJobs)
	}
	if spec.Seed == nil {
		spec.Seed = &seed
	}
	stage, err := s.plan(spec, nil, nil)
	if err != nil {
		return err
	}
	j := &jobState{JobRecord: &pb.JobRecord{Id: id, Spec: spec, CreateTime: timestamppb.New(s.config.Now())}}
	s.jobs[id] = j
	s.saveBlobs(j, job.Find[*pb.Blob](spec)...)
	s.enter(j, stage)
	s.activate(j)
	return nil
}

// Cancel stops a job that has not ended, and keeps its work.
func (s *Scheduler) Cancel(id string) error {
	j, err := s.find(id)
	if err == nil && !j.ended() {
		s.end(j)
	}
	return err
}

// Resume carries on with a job that failed or was cancelled.
func (s *Scheduler) Resume(id string) error {
	j, err := s.find(id)
	if err != nil || !j.ended() || j.GetResult() != nil {
		return err
	}
	for _, t := range j.waiting {
		t.Failures = 0
		s.saveTask(t)
	}
	j.Restarts = 0
	s.reopen(j)
	return nil
}

// Extend continues a succeeded job with a valid specification that differs only in its draws.
func (s *Scheduler) Extend(id string, spec *pb.JobSpec) error {
	j, err := s.find(id)
	switch {
	case err != nil:
		return err
	case !job.Same(spec, j.GetSpec()):
		return fault.BadInput("job %s has another specification: only draws may change", id)
	case job.Draws(spec) == job.Draws(j.GetSpec()):
		return nil
	case !j.extendable():
		return fmt.Errorf("%w: only a fit that has succeeded can be extended", ErrWrongState)
	}
	spec.Seed = j.GetSpec().Seed
	state := j.GetStage().GetState()
	stage, err := s.plan(spec, state, nil)
	if err != nil {
		return err
	}
	j.Spec, j.early, j.Recipes = spec, nil, nil
	s.enter(j, stage)
	j.remember(state, nil)
	s.reopen(j)
	return nil
}

// Delete forgets a job that has ended.
func (s *Scheduler) Delete(id string) error {
	j, err := s.find(id)
	if err != nil {
		return err
	}
	if !j.ended() {
		return fmt.Errorf("%w: cancel job %s before deleting it", ErrWrongState, id)
	}
	delete(s.jobs, id)
	s.deleted = append(s.deleted, id)
	return nil
}

func (s *Scheduler) find(id string) (*jobState, error) {
	if j, ok := s.jobs[id]; ok {
		return j, nil
	}
	return nil, fmt.Errorf("%w: %q", ErrNoJob, id)
}

func (j *jobState) extendable() bool {
	return j.GetResult() != nil && j.GetStage().GetState() != nil
}

func (s *Scheduler) reopen(j *jobState) {
	j.EndTime, j.Failure = nil, nil
	s.saveJob(j)
	s.activate(j)
}

func (s *Scheduler) fail(j *jobState, failure *pb.Failure) {
	j.Failure = failure
	s.end(j)
}

func (s *Scheduler) end(j *jobState) {
	s.revokeAll(j)
	for _, w := range s.workers {
		if w.jobs[j.GetId()] {
			delete(w.jobs, j.GetId())
			s.order(w, &pb.WorkResponse{Order: &pb.WorkResponse_Release{Release: j.GetId()}})
		}
	}
	j.EndTime = timestamppb.New(s.config.Now())
	s.active = without(s.active, j)
	s.saveJob(j)
	s.config.Ended(s.view(j))
}

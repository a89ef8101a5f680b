package schedule

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/host"
)

// Job describes a job as the API shows it.
func (s *Scheduler) Job(id string) (*pb.Job, error) {
	j, err := s.find(id)
	if err != nil {
		return nil, err
	}
	return s.view(j), nil
}

// Jobs describes every job, in no order.
func (s *Scheduler) Jobs() []*pb.Job {
	views := make([]*pb.Job, 0, len(s.jobs))
	for _, j := range s.jobs {
		views = append(views, s.view(j))
	}
	return views
}

// EarlyParts returns the pieces of result files that a job's tasks have finished, after the first skip.
func (s *Scheduler) EarlyParts(id string, skip int) []*pb.File {
	if j, ok := s.jobs[id]; ok && skip < len(j.early) {
		return slices.Clone(j.early[skip:])
	}
	return nil
}

// Workers describes every worker, in no order.
func (s *Scheduler) Workers() []*pb.Worker {
	views := make([]*pb.Worker, len(s.workers))
	for i, w := range s.workers {
		views[i] = proto.CloneOf(w.Worker)
		views[i].RunningTasks = min(int32(w.taken), w.GetThreads())
	}
	return views
}

func (s *Scheduler) view(j *jobState) *pb.Job {
	view := &pb.Job{
		Id:         j.GetId(),
		State:      j.state(),
		Spec:       j.GetSpec(),
		CreateTime: j.GetCreateTime(),
		EndTime:    j.GetEndTime(),
		Failure:    j.GetFailure(),
		Result:     j.GetResult(),
		ResultSize: j.GetStage().GetResultSize(),
		Extendable: j.extendable(),
		Progress: &pb.Progress{
			Stage:         j.GetStage().GetName(),
			Fraction:      j.fraction(),
			Tasks:         int32(len(j.tasks)),
			FinishedTasks: int32(j.finished),
			RunningTasks:  int32(j.running),
		},
	}
	if view.GetState() == pb.Job_STATE_WAITING {
		view.WaitingReason = s.whyWaiting(j)
	}
	return view
}

func (j *jobState) state() pb.Job_State {
	switch {
	case j.GetResult() != nil:
		return pb.Job_STATE_SUCCEEDED
	case j.GetFailure() != nil:
		return pb.Job_STATE_FAILED
	case j.ended():
		return pb.Job_STATE_CANCELLED
	case j.running > 0:
		return pb.Job_STATE_RUNNING
	default:
		return pb.Job_STATE_WAITING
	}
}

func (j *jobState) fraction() float64 {
	if j.GetResult() != nil {
		return 1
	}
	before := j.GetStage().GetWorkBefore()
	if total := before + j.work + j.GetStage().GetWorkAfter(); total > 0 {
		return min((before+j.workDone)/total, 1)
	}
	return 0
}

func (s *Scheduler) whyWaiting(j *jobState) string {
	var largest int64
	for _, w := range s.workers {
		largest = max(largest, w.GetMemory())
	}
	switch need := j.leastMemory(); {
	case len(s.workers) == 0:
		return "no worker has joined: start one with 'graphex worker'"
	case need > largest && len(j.next()) > 1:
		return fmt.Sprintf("a group of %d tasks needs %s of memory at once, and the idle workers lack it: add workers, or cancel the job",
			len(j.next()), host.Size(need))
	case need > largest:
		return fmt.Sprintf("a task needs %s of memory and the largest worker has %s: start a larger one, or cancel the job",
			host.Size(need), host.Size(largest))
	default:
		return "the workers are busy with other jobs"
	}
}

package schedule

import (
	"fmt"

	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
)

// maxPart bounds each of the two large parts of a record, since an etcd request holds 1.5 MiB.
const maxPart = 600 << 10

// advance moves a job past every stage whose tasks have all finished.
func (s *Scheduler) advance(j *jobState) {
	for j.GetResult() == nil && j.finished == len(j.tasks) {
		state, outputs := j.GetStage().GetState(), j.outputs()
		stage, err := s.plan(j.GetSpec(), state, outputs)
		if err != nil {
			s.fail(j, fault.Describe(err))
			return
		}
		s.enter(j, stage)
		j.remember(state, outputs)
	}
	if j.GetResult() != nil {
		s.end(j)
	}
}

func (j *jobState) outputs() []*pb.Parcel {
	outputs := make([]*pb.Parcel, len(j.tasks))
	for i, t := range j.tasks {
		outputs[i] = t.GetOutput()
	}
	return outputs
}

func (s *Scheduler) plan(spec *pb.JobSpec, state *pb.Parcel, outputs []*pb.Parcel) (stage *job.Stage, err error) {
	defer fault.Recover(&err)
	kind, err := s.config.Kinds(spec)
	if err != nil {
		return nil, err
	}
	if stage, err = kind.Advance(spec, state, outputs); err != nil {
		return nil, err
	}
	largest := max(proto.Size(stage.State), proto.Size(stage.Result))
	for _, t := range stage.Tasks {
		largest = max(largest, proto.Size(t))
	}
	if err := checkRecordSize(largest); err != nil || stage.Result != nil {
		return stage, err
	}
	return stage, s.config.Admit(stage)
}

func checkRecordSize(size int) error {
	if size > maxPart {
		return fmt.Errorf("the job needs a record of %d bytes, and the limit is %d: make it smaller", size, maxPart)
	}
	return nil
}

func (s *Scheduler) enter(j *jobState, stage *job.Stage) {
	j.Result = stage.Result
	j.Stage = &pb.StageRecord{
		Number:     j.GetStage().GetNumber() + 1,
		Name:       stage.Name,
		State:      stage.State,
		Tasks:      int32(len(stage.Tasks)),
		WorkBefore: j.GetStage().GetWorkBefore() + j.work,
		WorkAfter:  stage.WorkAfter,
		ResultSize: stage.ResultSize,
	}
	j.tasks, j.unsaved.tasks = make([]*task, len(stage.Tasks)), nil
	for i, planned := range stage.Tasks {
		record := &pb.TaskRecord{JobId: j.GetId(), Stage: j.GetStage().GetNumber(), Index: int32(i), Task: planned}
		j.tasks[i] = &task{TaskRecord: record, job: j}
		s.saveTask(j.tasks[i])
	}
	j.recount()
	s.saveJob(j)
}

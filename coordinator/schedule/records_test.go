package schedule_test

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/graphex/graphex/coordinator/schedule"
	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/job"
)

// records stands in for etcd, with the meaning that [schedule.Changes] documents.
type records struct {
	jobs  map[string]*pb.JobRecord
	tasks map[taskKey]*pb.TaskRecord
	now   time.Time
}

type taskKey struct {
	job          string
	stage, index int32
}

func keyOf(task *pb.TaskRecord) taskKey {
	return taskKey{task.GetJobId(), task.GetStage(), task.GetIndex()}
}

func newRecords() *records {
	return &records{jobs: map[string]*pb.JobRecord{}, tasks: map[taskKey]*pb.TaskRecord{}}
}

// writes returns the steps that store some changes. A crash can come after any of them.
func (r *records) writes(changes schedule.Changes) (steps []func()) {
	dropTasks := func(id string, before int32) {
		maps.DeleteFunc(r.tasks, func(key taskKey, _ *pb.TaskRecord) bool { return key.job == id && key.stage < before })
	}
	for _, id := range changes.Deleted {
		steps = append(steps, func() { delete(r.jobs, id); dropTasks(id, 1<<30) })
	}
	for _, task := range changes.Tasks {
		steps = append(steps, func() { r.tasks[keyOf(task)] = task })
	}
	for _, j := range changes.Jobs {
		steps = append(steps, func() { r.jobs[j.GetId()] = j }, func() { dropTasks(j.GetId(), j.GetStage().GetNumber()) })
	}
	return steps
}

// load starts a scheduler on copies of the records.
func (r *records) load(ended func(*pb.Job)) *schedule.Scheduler {
	var (
		jobs  []*pb.JobRecord
		tasks []*pb.TaskRecord
	)
	for _, j := range r.jobs {
		jobs = append(jobs, proto.CloneOf(j))
	}
	slices.SortFunc(jobs, func(a, b *pb.JobRecord) int { return cmp.Compare(a.GetId(), b.GetId()) })
	for _, task := range r.tasks {
		tasks = append(tasks, proto.CloneOf(task))
	}
	return schedule.New(schedule.Config{
		Kinds: func(*pb.JobSpec) (job.Kind, error) { return toy{}, nil },
		Admit: func(*job.Stage) error { return nil },
		Now:   func() time.Time { return r.now },
		Ended: ended,
	}, jobs, tasks)
}

func finished(attempt uint64, output *pb.Parcel) *pb.WorkRequest {
	return &pb.WorkRequest{Report: &pb.WorkRequest_Finished{Finished: &pb.Finished{Attempt: attempt, Outcome: &pb.Finished_Output{Output: output}}}}
}

func failed(attempt uint64, failure *pb.Failure) *pb.WorkRequest {
	return &pb.WorkRequest{Report: &pb.WorkRequest_Finished{Finished: &pb.Finished{Attempt: attempt, Outcome: &pb.Finished_Failure{Failure: failure}}}}
}

func checkpointed(attempt uint64, name string) *pb.WorkRequest {
	return &pb.WorkRequest{Report: &pb.WorkRequest_Checkpointed{Checkpointed: &pb.Checkpointed{Attempt: attempt, Checkpoint: &pb.Blob{Sha256: name}}}}
}

// Package job is the contract between the cluster and the kinds of work that it runs.
//
// A job is a sequence of stages and a stage is a set of independent tasks. Every method of a [Kind] is a
// pure function of its arguments: none looks at a clock or counts workers. So a task may run twice or
// move, and the results are the same bytes.
package job

import (
	"context"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
)

// Kind plans, runs and merges one kind of job.
type Kind interface {
	// Validate refuses a specification that cannot run, without reading its inputs.
	Validate(spec *pb.JobSpec) error
	// Advance plans the next stage from the last stage's State and its tasks' outputs, in task order.
	// Both are nil at the start. It runs on the coordinator, so it is quick and reads no blob.
	Advance(spec *pb.JobSpec, state *pb.Parcel, outputs []*pb.Parcel) (*Stage, error)
	// Run does one task on the calling goroutine, and returns soon after ctx ends.
	Run(ctx context.Context, spec *pb.JobSpec, input *pb.Parcel, env Env) (*pb.Parcel, error)
}

// FileNamer is a [Kind] that can name its result files beforehand, so that a clash with a user's file is
// refused before the work and not after it.
type FileNamer interface {
	FileNames(spec *pb.JobSpec) []string
}

// Stage is what a job does next: Tasks, or nothing more once Result is set.
type Stage struct {
	// Name labels the progress bar, as in "warming up".
	Name string
	// State comes back to the next Advance. A blob that neither it, a task nor the result lists may be freed.
	// Beside a Result it makes the job extendable: Advance then gets it with new draws and no outputs.
	State *pb.Parcel
	Tasks []*pb.Task
	// WorkAfter estimates the work of the later stages, in the unit of Task.Work.
	WorkAfter float64
	// Disk estimates the bytes that the rest of the job will store, and ResultSize those of its files.
	Disk, ResultSize int64

	Result *pb.JobResult
}

// Env is what a worker lends to a running task.
type Env interface {
	blob.Store

	// Progress reports the finished fraction of the task. It is cheap and never blocks.
	Progress(fraction float64)
	// Shared returns the value that this worker holds for the job under key. The first caller builds it, with
	// up to the given number of threads, while the others wait. It is dropped when the job leaves the worker.
	Shared(key string, build func(threads int) (any, error)) (any, error)

	// Spare starts work on one of the worker's idle threads, and reports false if there is none. It stays usable
	// after the task ends, so a Shared value may keep it. No output may depend on its answer.
	Spare(work func()) bool
	// Exchange waits until every task of the caller's group has called it, and returns all their messages in task
	// order, to be read only. A message is at most a few kilobytes. Meanwhile the thread runs other tasks.
	Exchange(ctx context.Context, message []byte) ([][]byte, error)

	// Restored is the task's last checkpoint, or nil.
	Restored() []byte
	// CheckpointDue reports whether to call Checkpoint at the next chance: enough time has passed, or the
	// worker is about to stop. It is cheap. A task that never checkpoints restarts from its beginning.
	CheckpointDue() bool
	// Checkpoint records state, which is durable a moment later. When it is called must not change the
	// task's output. The task returns its error.
	Checkpoint(ctx context.Context, state []byte) error
}

package schedule_test

import (
	"context"
	"fmt"
	"hash/fnv"
	"slices"

	"google.golang.org/protobuf/types/known/anypb"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/job"
)

// toy is a kind whose result is a hash of every step of every task, so that one that is lost, repeated or out of
// order changes it. A draw is a stage. Its specification's columns give the shapes of the stages, in a cycle.
type toy struct{}

const toySteps = 3

// shape is written "TASKS/GROUP/MEMORY", where GROUP is the size of a group or 0. Trailing zeros may be left out.
type shape struct{ tasks, group, memory int }

func toySpec(name string, draws int, shapes ...string) *pb.JobSpec {
	return &pb.JobSpec{Seed: new(uint64(1)), Kind: &pb.JobSpec_Fit{Fit: &pb.FitSpec{IdColumn: name, Draws: new(int32(draws)), Columns: shapes}}}
}

func shapeOf(spec *pb.JobSpec, stage int) (s shape) {
	shapes := spec.GetFit().GetColumns()
	_, _ = fmt.Sscanf(shapes[stage%len(shapes)], "%d/%d/%d", &s.tasks, &s.group, &s.memory) // It may stop early.
	return s
}

func hash(parts ...string) string {
	sum := fnv.New64a()
	for _, part := range parts {
		fmt.Fprint(sum, part, ",")
	}
	return fmt.Sprintf("%x", sum.Sum64())
}

func parcel(text string, blobs ...*pb.Blob) *pb.Parcel {
	return &pb.Parcel{Message: &anypb.Any{Value: []byte(text)}, Blobs: blobs}
}

func textOf(p *pb.Parcel) string { return string(p.GetMessage().GetValue()) }

func (toy) Validate(*pb.JobSpec) error { return nil }

func (toy) Run(context.Context, *pb.JobSpec, *pb.Parcel, job.Env) (*pb.Parcel, error) {
	panic("the tests are the workers")
}

// Advance keeps the number of finished stages and their digest. Each stage reads the blobs of the one before.
func (toy) Advance(spec *pb.JobSpec, state *pb.Parcel, outputs []*pb.Parcel) (*job.Stage, error) {
	done, digest, blobs := 0, spec.GetFit().GetIdColumn(), state.GetBlobs()
	if state != nil {
		if _, err := fmt.Sscan(textOf(state), &done, &digest); err != nil {
			return nil, err
		}
	}
	if len(outputs) > 0 {
		done, blobs = done+1, nil
		for _, output := range outputs {
			digest, blobs = hash(digest, textOf(output)), append(blobs, output.GetBlobs()...)
		}
	}
	stage := &job.Stage{Name: fmt.Sprint("stage ", done), State: parcel(fmt.Sprint(done, " ", digest), blobs...)}
	if done >= int(job.Draws(spec)) {
		stage.Result = &pb.JobResult{Files: []*pb.File{{Name: digest, Parts: blobs}}}
		return stage, nil
	}
	s := shapeOf(spec, done)
	for i := range s.tasks {
		task := &pb.Task{Input: parcel(fmt.Sprintf("%d.%d %s", done, i, digest), blobs...), Work: 1, Memory: int64(s.memory)}
		if s.group > 0 {
			task.Group = int32(1 + i/s.group)
		}
		stage.Tasks = append(stage.Tasks, task)
	}
	return stage, nil
}

// toyStep moves a task's value on, given those of its group.
func toyStep(value string, group []string) string {
	return hash(append([]string{value}, group...)...)
}

func toyOutput(value string) *pb.Parcel {
	return parcel(value, &pb.Blob{Sha256: value})
}

// undisturbed is a job's result without a scheduler.
func undisturbed(spec *pb.JobSpec) string {
	digest := spec.GetFit().GetIdColumn()
	for stage := range int(job.Draws(spec)) {
		s := shapeOf(spec, stage)
		values := make([]string, s.tasks)
		for i := range values {
			values[i] = fmt.Sprintf("%d.%d %s", stage, i, digest)
		}
		for range toySteps {
			before := slices.Clone(values)
			for i := range values {
				var group []string
				if s.group > 0 {
					first := i / s.group * s.group
					group = before[first:min(first+s.group, s.tasks)]
				}
				values[i] = toyStep(before[i], group)
			}
		}
		for _, value := range values {
			digest = hash(digest, value)
		}
	}
	return digest
}

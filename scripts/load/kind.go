//go:build unix

package main

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/types/known/wrapperspb"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/job"
)

// emptyKind is a job whose tasks return their own number, so that a lost or misplaced output fails it.
type emptyKind struct {
	tasks, stage int
}

func (k emptyKind) catalogue(*pb.JobSpec) (job.Kind, error) { return k, nil }

func (emptyKind) Validate(*pb.JobSpec) error { return nil }

// Advance keeps as its state the number of the stage's first task.
func (k emptyKind) Advance(_ *pb.JobSpec, state *pb.Parcel, outputs []*pb.Parcel) (*job.Stage, error) {
	next := unpack(state)
	for _, output := range outputs {
		if got := unpack(output); got != next {
			return nil, fmt.Errorf("task %d has the output of task %d", next, got)
		}
		next++
	}
	if next == k.tasks {
		return &job.Stage{Result: new(pb.JobResult)}, nil
	}
	end := min(next+k.stage, k.tasks)
	stage := &job.Stage{State: pack(next), WorkAfter: float64(k.tasks - end)}
	for number := next; number < end; number++ {
		stage.Tasks = append(stage.Tasks, &pb.Task{Input: pack(number), Work: 1})
	}
	return stage, nil
}

func (emptyKind) Run(_ context.Context, _ *pb.JobSpec, input *pb.Parcel, _ job.Env) (*pb.Parcel, error) {
	return input, nil
}

func pack(number int) *pb.Parcel {
	return job.Pack(wrapperspb.Int64(int64(number)))
}

func unpack(parcel *pb.Parcel) int {
	var number wrapperspb.Int64Value
	_ = parcel.GetMessage().UnmarshalTo(&number) // The first stage has no state, which is 0.
	return int(number.GetValue())
}

// Package sample is the job that samples one graph across workers.
//
// A node's id depends on which nodes have an edge, and so on every part of the graph. So a census first
// stores each part's edges under provisional keys, and the files are written once the keys are numbered.
package sample

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/job"
)

// The result files.
const (
	edgesFile = "edges.csv"
	nodesFile = "nodes.csv"
)

// Kind is the [job.Kind] of a SampleSpec.
type Kind struct{}

// FileNames implements [job.FileNamer].
func (Kind) FileNames(spec *pb.JobSpec) []string {
	if !writesFiles(spec.GetSample()) {
		return nil
	}
	return []string{edgesFile, nodesFile}
}

func writesFiles(spec *pb.SampleSpec) bool {
	return spec.GetFormat() != pb.Format_FORMAT_NONE
}

// run is a running task.
type run struct {
	job.Env
	spec  *pb.SampleSpec
	seed  uint64
	state *pb.SampleState
	part  int
}

// Run implements [job.Kind].
func (Kind) Run(ctx context.Context, spec *pb.JobSpec, input *pb.Parcel, env job.Env) (*pb.Parcel, error) {
	task, err := job.Unpack[*pb.SampleTask](input)
	if err != nil {
		return nil, err
	}
	r := &run{env, spec.GetSample(), spec.GetSeed(), task.GetState(), int(task.GetPart())}
	switch step := r.state.GetStep(); step {
	case pb.SampleStep_SAMPLE_STEP_PLAN:
		return pack(r.plan(ctx))
	case pb.SampleStep_SAMPLE_STEP_CENSUS:
		return pack(r.census(ctx))
	case pb.SampleStep_SAMPLE_STEP_MERGE:
		return pack(r.merge(ctx))
	case pb.SampleStep_SAMPLE_STEP_WRITE:
		return pack(r.write(ctx))
	default:
		return nil, fmt.Errorf("a sample has no step %v", step)
	}
}

func pack(output proto.Message, err error) (*pb.Parcel, error) {
	if err != nil {
		return nil, err
	}
	return job.Pack(output), nil
}

// shared is [job.Env.Shared] with a type.
func shared[T any](env job.Env, key string, build func(threads int) (T, error)) (T, error) {
	value, err := env.Shared(key, func(threads int) (any, error) { return build(threads) })
	typed, _ := value.(T)
	return typed, err
}

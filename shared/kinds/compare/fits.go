package compare

import (
	"context"
	"fmt"
	"slices"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fitfile"
	"github.com/graphex/graphex/shared/job"
	"github.com/graphex/graphex/shared/kinds/fit"
	"github.com/graphex/graphex/shared/rng"
)

func isFitting(plan *pb.ComparePlan) bool {
	return slices.ContainsFunc(plan.GetFits(), func(half *pb.HalfFit) bool { return half.GetPosterior() == nil })
}

// ownJob gives a fit a seed of its own.
func ownJob(spec *pb.JobSpec, half *pb.HalfFit) *pb.JobSpec {
	random := rng.New(spec.GetSeed(), 1+uint64(half.GetIndex()))
	return &pb.JobSpec{Seed: new(random.Below(job.SeedLimit)), Kind: &pb.JobSpec_Fit{Fit: half.GetSpec()}}
}

// advanceFits hands each unfinished fit its tasks' outputs, and joins their next stages in one.
func advanceFits(spec *pb.JobSpec, plan *pb.ComparePlan, outputs []*pb.Parcel) (*job.Stage, error) {
	joined := &job.Stage{Name: "fitting halves"}
	for _, half := range plan.GetFits() {
		if half.GetPosterior() != nil {
			continue
		}
		stage, err := fit.Kind{}.Advance(ownJob(spec, half), half.GetParcel(), outputs[:half.GetTasks()])
		if err != nil {
			return nil, err
		}
		outputs = outputs[half.GetTasks():]
		half.Parcel, half.Tasks = stage.State, int32(len(stage.Tasks))
		if stage.Result != nil {
			finishFit(plan.GetResult(), half, stage.Result)
		}
		for _, task := range stage.Tasks {
			task.Input = job.Pack(&pb.HalfFit{Spec: half.GetSpec(), Parcel: task.GetInput(), Index: half.GetIndex()})
			task.SharedMemory *= int64(len(plan.GetFits()))
		}
		joined.Tasks, joined.WorkAfter, joined.Disk = append(joined.Tasks, stage.Tasks...), joined.WorkAfter+stage.WorkAfter, joined.Disk+stage.Disk
	}
	joined.State = job.Pack(plan)
	return joined, nil
}

func finishFit(result *pb.CompareResult, half *pb.HalfFit, done *pb.JobResult) {
	for _, file := range done.GetFiles() {
		if file.GetName() == fitfile.Name {
			half.Parcel, half.Posterior = nil, &pb.Input{Name: fitfile.Name, Blob: file.GetParts()[0]}
		}
	}
	if !done.GetFit().GetConverged() {
		result.Reasons = append(result.Reasons, fmt.Sprintf("The %s fit of half %d, in %s",
			[]string{"spatial", "non-spatial"}[half.GetIndex()%2], 1+half.GetIndex()/2, done.GetFit().GetReasons()[0]))
	}
}

func runFit(ctx context.Context, spec *pb.JobSpec, half *pb.HalfFit, env job.Env) (*pb.Parcel, error) {
	output, err := fit.Kind{}.Run(ctx, ownJob(spec, half), half.GetParcel(), ownEnv{env, half.GetIndex()})
	if err != nil {
		return nil, fmt.Errorf("fitting half of the graph: %w", err)
	}
	output.Files = nil // They are not the comparison's.
	return output, nil
}

// ownEnv keeps the fits' shared values apart.
type ownEnv struct {
	job.Env
	index int32
}

func (e ownEnv) Shared(key string, build func(threads int) (any, error)) (any, error) {
	return e.Env.Shared(fmt.Sprint(e.index, "/", key), build)
}

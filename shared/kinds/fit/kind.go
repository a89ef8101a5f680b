// Package fit is the job that fits the model to an observed graph.
//
// One task reads the inputs. Then stages alternate: a task for each chain runs it up to a planned number of
// sweeps, and one task reviews all the chains, to plan more sweeps or to write the results. With tempering a chain
// is a group of tasks, one for each replica, and several short stages may pass between reviews.
package fit

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fitreport"
	"github.com/graphex/graphex/shared/job"
)

// Kind is the [job.Kind] of a FitSpec.
type Kind struct{}

// FileNames implements [job.FileNamer].
func (Kind) FileNames(spec *pb.JobSpec) []string {
	names := append([]string{nodesFile, drawsFile}, fitreport.FileNames...)
	if spec.GetFit().GetNodeDraws() > 0 {
		names = append(names, nodeDrawsFile)
	}
	return names
}

// Advance implements [job.Kind]. Given a finished fit's state and no outputs, it continues that fit.
func (Kind) Advance(spec *pb.JobSpec, state *pb.Parcel, outputs []*pb.Parcel) (*job.Stage, error) {
	if state == nil {
		return readStage(spec.GetFit()), nil
	}
	plan, err := job.Unpack[*pb.FitPlan](state)
	if err != nil {
		return nil, err
	}
	switch {
	case len(outputs) == 0:
		plan.Files = nil
		return reviewStage(spec.GetFit(), plan), nil
	case plan.GetStep() == pb.FitStep_FIT_STEP_RUN:
		plan.Sweeps, plan.NewLadder = stageEnd(plan), false
		if plan.Chains, err = job.UnpackAll[*pb.Blob](outputs); err != nil {
			return nil, err
		}
		if plan.GetSweeps() < plannedSweeps(plan.GetResult()) {
			return runStage(spec.GetFit(), plan), nil
		}
		return reviewStage(spec.GetFit(), plan), nil
	}
	next, err := job.Unpack[*pb.FitPlan](outputs[0])
	if err != nil {
		return nil, err
	}
	if next.GetFiles() == nil {
		return runStage(spec.GetFit(), next), nil
	}
	result := &pb.JobResult{Files: next.GetFiles(), Kind: &pb.JobResult_Fit{Fit: next.GetResult()}}
	return &job.Stage{State: job.Pack(next), Result: result}, nil
}

// Run implements [job.Kind].
func (Kind) Run(ctx context.Context, spec *pb.JobSpec, input *pb.Parcel, env job.Env) (*pb.Parcel, error) {
	plan, err := job.Unpack[*pb.FitPlan](input)
	if err != nil {
		return nil, err
	}
	var output proto.Message
	switch plan.GetStep() {
	case pb.FitStep_FIT_STEP_READ:
		output, err = read(ctx, spec.GetFit(), env)
	case pb.FitStep_FIT_STEP_RUN:
		if plan.GetResult().GetTempering() != nil {
			output, err = runReplica(ctx, spec, plan, env)
		} else {
			output, err = runChain(ctx, spec, plan, env)
		}
	case pb.FitStep_FIT_STEP_REVIEW:
		output, err = review(ctx, spec, plan, env)
	default:
		err = fmt.Errorf("a fit has no step %v", plan.GetStep())
	}
	if err != nil {
		return nil, err
	}
	return job.Pack(output), nil
}

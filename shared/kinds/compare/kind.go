// Package compare is the job that asks whether distance matters.
//
// One task splits the nodes in two. Each half is fitted with and without its locations, by four fit jobs whose
// stages run side by side. A last task scores them on the pairs that they did not see.
package compare

import (
	"context"

	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/fitfile"
	"github.com/graphex/graphex/shared/job"
	"github.com/graphex/graphex/shared/kinds/fit"
)

// Kind is the [job.Kind] of a CompareSpec.
type Kind struct{}

// Validate implements [job.Kind].
func (Kind) Validate(spec *pb.JobSpec) error {
	asked := spec.GetCompare().GetFit()
	if asked.GetLocations() == nil {
		return fault.BadInput("a comparison needs the nodes' locations: add --locations FILE")
	}
	if asked.Gamma != nil && asked.GetGamma() == 0 {
		return fault.BadInput("--gamma 0 ignores distance, which leaves nothing to compare: leave it out")
	}
	allowed := spatialSpec(asked, asked.GetEdges(), asked.GetLocations())
	allowed.Columns, allowed.Header, allowed.IdColumn = asked.GetColumns(), asked.Header, asked.GetIdColumn()
	allowed.Where, allowed.DropUnlocated = asked.GetWhere(), asked.GetDropUnlocated()
	if !proto.Equal(asked, allowed) {
		return fault.BadInput("a comparison's fit sets only its inputs, how they are read, gamma, scale, chains and max_draws: clear its other fields")
	}
	return fit.Kind{}.Validate(&pb.JobSpec{Kind: &pb.JobSpec_Fit{Fit: asked}})
}

// Advance implements [job.Kind].
func (Kind) Advance(spec *pb.JobSpec, state *pb.Parcel, outputs []*pb.Parcel) (*job.Stage, error) {
	if state == nil {
		return wholeGraphStage("splitting", spec, new(pb.ComparePlan)), nil
	}
	plan, err := job.Unpack[*pb.ComparePlan](state)
	if err == nil && !isFitting(plan) {
		plan, err = job.Unpack[*pb.ComparePlan](outputs[0])
	}
	if err != nil {
		return nil, err
	}
	if !isFitting(plan) {
		return &job.Stage{Result: &pb.JobResult{Kind: &pb.JobResult_Compare{Compare: plan.GetResult()}}}, nil
	}
	stage, err := advanceFits(spec, plan, outputs)
	if err != nil || isFitting(plan) {
		return stage, err
	}
	return wholeGraphStage("scoring", spec, plan), nil
}

// wholeGraphStage is one task that reads the inputs.
func wholeGraphStage(name string, spec *pb.JobSpec, plan *pb.ComparePlan) *job.Stage {
	asked := spec.GetCompare().GetFit()
	memory := 16 * (asked.GetEdges().GetBlob().GetSize() + asked.GetLocations().GetBlob().GetSize())
	for _, half := range plan.GetFits() {
		memory += fitfile.Memory(half.GetPosterior()) / 2
	}
	return &job.Stage{Name: name, State: job.Pack(plan), Tasks: []*pb.Task{{Input: job.Pack(plan), Work: 1, Memory: memory}}}
}

// Run implements [job.Kind].
func (Kind) Run(ctx context.Context, spec *pb.JobSpec, input *pb.Parcel, env job.Env) (*pb.Parcel, error) {
	if half, err := job.Unpack[*pb.HalfFit](input); err == nil {
		return runFit(ctx, spec, half, env)
	}
	plan, err := job.Unpack[*pb.ComparePlan](input)
	if err != nil {
		return nil, err
	}
	graph, err := readGraph(ctx, spec, env)
	if err != nil {
		return nil, err
	}
	if plan.GetFits() == nil {
		err = graph.split(ctx, plan, env)
	} else {
		err = graph.score(ctx, plan, env)
	}
	return job.Pack(plan), err
}

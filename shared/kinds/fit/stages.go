package fit

import (
	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/job"
)

// Work is counted in sweeps. The sizes below are rough bytes.
const (
	// A node's weight and sketch, and a draw's scalars, in a chain's record.
	nodeBytes, drawBytes = 240, 110
	// A node in a whole draw.
	keptBytes = 6
	// A node's and a draw's row of the result files.
	nodeRowBytes, drawRowBytes = 80, 140
	// Memory needed to parse a byte of input.
	parseBytes = 8
)

func readStage(spec *pb.FitSpec) *job.Stage {
	plan := job.Pack(&pb.FitPlan{Step: pb.FitStep_FIT_STEP_READ})
	memory := parseBytes * (spec.GetEdges().GetBlob().GetSize() + spec.GetLocations().GetBlob().GetSize())
	return &job.Stage{
		Name: "reading", State: plan, Tasks: []*pb.Task{{Input: plan, Work: 1, Memory: memory}},
		WorkAfter: float64(chains(spec) * (firstWarmup + likelyDraws(spec))),
	}
}

// runStage takes the chains from the sweeps that they have made to those planned.
func runStage(spec *pb.FitSpec, plan *pb.FitPlan) *job.Stage {
	plan.Step = pb.FitStep_FIT_STEP_RUN
	result := plan.GetResult()
	stage := newStage(spec, plan)
	sweeps := plannedSweeps(result) - plan.GetSweeps()
	problemMemory, chainMemory := methodMemory(result)
	for chain := range result.GetChains() {
		own := proto.CloneOf(plan)
		own.Chain = chain
		if own.GetChains() != nil {
			own.Chains = own.GetChains()[chain : chain+1]
		}
		stage.Tasks = append(stage.Tasks, &pb.Task{
			Input: job.Pack(own), Work: float64(sweeps), Memory: chainMemory + 3*recordBytes(spec, result), SharedMemory: problemMemory,
		})
	}
	return stage
}

func reviewStage(spec *pb.FitSpec, plan *pb.FitPlan) *job.Stage {
	plan.Step = pb.FitStep_FIT_STEP_REVIEW
	stage, result := newStage(spec, plan), plan.GetResult()
	memory := int64(2+result.GetChains())*recordBytes(spec, result) + 2*drawBytes*int64(result.GetChains())*int64(result.GetDraws())
	stage.Tasks = []*pb.Task{{Input: stage.State, Work: 1, Memory: memory}}
	return stage
}

func newStage(spec *pb.FitSpec, plan *pb.FitPlan) *job.Stage {
	result := plan.GetResult()
	count := int64(result.GetChains())
	stage := &job.Stage{Name: "sampling", State: job.Pack(plan)}
	stage.ResultSize = nodeRowBytes*result.GetData().GetNodes() + drawRowBytes*count*int64(max(result.GetDraws(), likelyDraws(spec)))
	stage.Disk = stage.ResultSize + 2*count*recordBytes(spec, result)
	stage.WorkAfter = float64(count) * float64(max(0, likelyDraws(spec)-result.GetDraws()))
	if result.GetDraws() == 0 {
		stage.Name = "warming up"
	}
	return stage
}

func recordBytes(spec *pb.FitSpec, result *pb.FitResult) int64 {
	return (nodeBytes+2*keptBytes*int64(keptDraws(spec, result)))*result.GetData().GetNodes() + drawBytes*int64(result.GetDraws())
}

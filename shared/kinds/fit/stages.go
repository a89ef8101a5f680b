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
	sweeps, count := stageEnd(plan)-plan.GetSweeps(), replicas(result)
	problemMemory, chainMemory := methodMemory(result)
	own := proto.CloneOf(plan)
	for k := range int(result.GetChains()) * count {
		own.Chain, own.Replica = int32(k/count), int32(k%count)
		if plan.GetChains() != nil {
			own.Chains = plan.GetChains()[k : k+1]
		}
		task := &pb.Task{Input: job.Pack(own), Work: float64(sweeps), Memory: chainMemory + 3*recordBytes(spec, result), SharedMemory: problemMemory}
		if count > 1 {
			task.Group = 1 + own.GetChain()
		}
		stage.Tasks = append(stage.Tasks, task)
		stage.WorkAfter += float64(plannedSweeps(result) - stageEnd(plan))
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
	count *= int64(replicas(result))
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

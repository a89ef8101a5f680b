package fit

import (
	"cmp"
	"fmt"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/space"
)

// leastKernel is a little above the value at which fields stop following the kernel down.
const leastKernel = 0x1p-90

// centralKernel has the fixed values, or else the medians. A parameter with neither yet is 0.
func centralKernel(result *pb.FitResult) space.Kernel {
	return space.Kernel{
		Gamma: cmp.Or(result.GetFixed()["gamma"], result.GetParameters().GetGamma().GetMedian()),
		Scale: cmp.Or(result.GetFixed()["scale"], result.GetParameters().GetScale().GetMedian()),
	}
}

// whyTooSteep is empty unless the kernel is known, and too low at some edge to be computed.
// An inferred map is judged by its mean edge.
func whyTooSteep(plan *pb.FitPlan) string {
	kernel, length := centralKernel(plan.GetResult()), plan.GetLongestEdge()
	for _, invariant := range plan.GetResult().GetLatent().GetInvariants() {
		if invariant.GetName() == edgeLengthColumn {
			length = max(length, invariant.GetEstimate().GetMedian())
		}
	}
	if kernel.Scale == 0 || kernel.At(length) >= leastKernel {
		return ""
	}
	return fmt.Sprintf("gamma %.4g with scale %.4g puts an edge of length %.4g below 1e-27 of the local rate, which is too low to compute",
		kernel.Gamma, kernel.Scale, length)
}

func checkSteepness(plan *pb.FitPlan) error {
	if why := whyTooSteep(plan); why != "" {
		return fault.BadInput("%s: lower --gamma, raise --scale (which is in the unit of the locations, or km), or leave them out", why)
	}
	return nil
}

func judgeSteepness(plan *pb.FitPlan) {
	if why := whyTooSteep(plan); why != "" {
		plan.Result.Converged = false
		plan.Result.Reasons = append(plan.Result.Reasons, why+". Check that edge's locations, or hold the kernel flatter with --prior.")
	}
}

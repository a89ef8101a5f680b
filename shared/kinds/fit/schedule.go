package fit

import (
	"cmp"
	"math"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// Warm-up doubles until the chains roughly agree over its second half. Draws then grow until they converge.
const (
	defaultChains = 4

	firstWarmup, maxWarmup = 128, 2048
	// A map drifts slowly enough to raise R-hat over a short run, though far less than a fold does.
	warmRhat, warmMapRhat = 1.15, 1.3

	firstDraws, defaultMaxDraws = 400, 20000
	maxRhat, minESS             = 1.01, 400
)

func chains(spec *pb.FitSpec) int32 { return cmp.Or(spec.GetChains(), defaultChains) }

// drawLimit is the most draws that a chain may keep.
func drawLimit(spec *pb.FitSpec) int32 {
	limit := int32(defaultMaxDraws)
	if spec.GetMethod() == pb.Method_METHOD_FINITE {
		limit = finiteMaxDraws
	}
	return cmp.Or(spec.GetDraws(), spec.GetMaxDraws(), limit)
}

// likelyDraws serves progress bars.
func likelyDraws(spec *pb.FitSpec) int32 {
	return cmp.Or(spec.GetDraws(), min(2*firstDraws, drawLimit(spec)))
}

func beginWarmup(result *pb.FitResult) {
	result.Warmup, result.Draws, result.Tempering = firstWarmup, 0, nil
	if latent := result.GetLatent(); latent != nil { // A map moves too slowly to be judged on fewer sweeps.
		result.Warmup = latent.GetAnnealing() + 2*firstWarmup
	}
}

// doublingWarmup is the part of the warm-up that doubles: that on ladders, or else that after any annealing.
func doublingWarmup(spec *pb.FitSpec, result *pb.FitResult) int32 {
	if isTempered(spec) {
		return result.GetTempering().GetWarmup()
	}
	return result.GetWarmup() - result.GetLatent().GetAnnealing()
}

func plannedSweeps(result *pb.FitResult) int32 { return result.GetWarmup() + result.GetDraws() }

// planSweeps raises a result's warm-up or draws in the light of its estimates, and reports whether it did.
func planSweeps(spec *pb.FitSpec, result *pb.FitResult, estimates []*pb.Estimate) bool {
	rhat, ess := 1.0, math.Inf(1)
	for _, estimate := range estimates {
		rhat, ess = max(rhat, estimate.GetRhat()), min(ess, estimate.GetEssBulk())
	}
	warm := rhat < warmRhat || result.GetLatent() != nil && rhat < warmMapRhat
	switch draws, warmup := result.GetDraws(), doublingWarmup(spec, result); {
	case draws == 0 && (!warm && warmup < maxWarmup || isTempered(spec) && warmup < leastRounds):
		result.Warmup += max(firstRound, warmup)
	case draws == drawLimit(spec):
		return false
	case spec.Draws != nil:
		result.Draws = spec.GetDraws()
	case draws == 0:
		result.Draws = min(firstDraws, drawLimit(spec))
	case rhat < maxRhat && ess >= minESS:
		return false
	default:
		// The ESS grows in proportion to the draws, and R-hat's excess, a noisier guide, falls so.
		growth := 2.0
		if wanted := max(1.1*minESS/ess, math.Sqrt((rhat-1)/(maxRhat-1))); wanted < growth {
			growth = max(1.25, wanted)
		}
		result.Draws = min(int32(math.Ceil(growth*float64(draws))), drawLimit(spec))
	}
	return true
}

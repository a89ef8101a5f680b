package fit

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/ladder"
)

// A tempered fit first warms up plain chains, and copies each onto a ladder. Its warm-up then goes on
// in rounds that double, each on a new ladder that is spaced by the swaps of the last.
const (
	maxReplicas, maxAllReplicas = 256, 1024
	firstRound, leastRounds     = 32, 256
	// With so many round trips, one ladder has tried enough fresh maps to vouch for its own.
	enoughRoundTrips = 20
)

func isTempered(spec *pb.FitSpec) bool { return spec.Replicas != nil && spec.GetReplicas() != 1 }

func mostReplicas(spec *pb.FitSpec) int32 { return min(maxReplicas, maxAllReplicas/chains(spec)) }

// replicas is the number of tasks and records to a chain.
func replicas(result *pb.FitResult) int { return max(1, len(result.GetTempering().GetHeats())) }

func checkTempering(spec *pb.FitSpec) error {
	switch count := spec.GetReplicas(); {
	case !isTempered(spec):
	case count < 0 || count > mostReplicas(spec):
		return fault.BadInput("--replicas is %d: with %d chains give auto or a number from 1 to %d", count, chains(spec), mostReplicas(spec))
	case spec.Dim == nil && spec.GetLocations() == nil || ignoresSpace(spec):
		return fault.BadInput("--replicas tempers the kernel, which the non-spatial model lacks: add --dim D, or leave it out")
	case spec.GetMethod() == pb.Method_METHOD_FINITE:
		return fault.BadInput("--method finite is not tempered: leave out it or --replicas")
	}
	return nil
}

// stageEnd is the sweep at which the next stage stops. A ladder's stages take some ten CPU-seconds.
func stageEnd(plan *pb.FitPlan) int32 {
	result := plan.GetResult()
	if result.GetTempering() == nil {
		return plannedSweeps(result)
	}
	nodes, edges := float64(result.GetData().GetNodes()), float64(result.GetData().GetEdges())
	nanoseconds := (1.5*nodes*nodes + 600*nodes + 50*edges + 50000) * float64(len(plan.GetChains()))
	return min(plannedSweeps(result), plan.GetSweeps()+max(8, int32(1e10/nanoseconds)))
}

// tallySwaps pools the ladders' counts, and records them in the result.
func tallySwaps(ctx context.Context, store blob.Store, plan *pb.FitPlan) (tally ladder.Tally, err error) {
	tempering := plan.GetResult().GetTempering()
	if tempering == nil {
		return tally, nil
	}
	tally = ladder.NewTally(len(tempering.GetHeats()))
	for records := range slices.Chunk(plan.GetChains(), len(tempering.GetHeats())) {
		var r record
		if err := load(ctx, store, records[0], &r.ladder); err != nil {
			return tally, err
		}
		tally.Add(r.ladder.Tally)
	}
	tempering.SwapRates, tempering.Barrier, tempering.RoundTrips = tally.SwapRates(), tally.Barrier(), int64(tally.RoundTrips)
	tempering.TooFew = tally.TooFew()
	return tally, nil
}

// newLadders plans a round of warm-up. Each replica starts as a copy of the one nearest its heat.
func newLadders(ctx context.Context, spec *pb.FitSpec, plan *pb.FitPlan, tally ladder.Tally, store blob.Store) error {
	result := plan.GetResult()
	var heats []float64
	old := []float64{0}
	if tempering := result.GetTempering(); tempering == nil {
		heats = ladder.Even(chooseReplicas(spec, 4+int(math.Sqrt(float64(result.GetData().GetEdges()))/2)))
	} else {
		old = tempering.GetHeats()
		heats = tally.Respace(old, chooseReplicas(spec, tally.Wanted()))
	}
	var sources []*pb.Blob
	for chain := range int(result.GetChains()) {
		byRung, err := recordsByRung(ctx, store, plan, chain)
		if err != nil {
			return err
		}
		for _, heat := range heats {
			sources = append(sources, byRung[floats.NearestIdx(old, heat)])
		}
	}
	plan.Chains, plan.NewLadder = sources, true
	result.Tempering = &pb.Tempering{
		Replicas: int32(len(heats)), Heats: heats, Warmup: result.GetTempering().GetWarmup() + result.GetWarmup() - plan.GetSweeps(),
	}
	return nil
}

func chooseReplicas(spec *pb.FitSpec, wanted int) int {
	if spec.GetReplicas() > 0 {
		return int(spec.GetReplicas())
	}
	return min(wanted, int(mostReplicas(spec)))
}

// adviseTempering says when a finished fit needs replicas, or more of them.
func adviseTempering(spec *pb.FitSpec, result *pb.FitResult, tally ladder.Tally) {
	disagree := func(i *pb.Invariant) bool { return i.GetEstimate().GetRhat() >= maxRhat }
	if tempering := result.GetTempering(); tempering.GetTooFew() {
		result.Notes = append(result.Notes, fmt.Sprintf("%d replicas are too few for a barrier of at least %.1f, so few maps cross the ladder: "+
			"use --replicas auto, or %d or more.", tempering.GetReplicas(), tally.Barrier(), max(tally.Wanted(), int(tempering.GetReplicas())+1)))
	} else if tempering == nil && slices.ContainsFunc(result.GetLatent().GetInvariants(), disagree) {
		result.Reasons = append(result.Reasons, "The chains disagree on the map. If more draws do not help they are in different folds, "+
			"which tempering crosses. Keeping your other flags, run: "+temperedCommand(spec))
	}
}

func temperedCommand(spec *pb.FitSpec) string {
	quoted := func(input *pb.Input) string { return "'" + strings.ReplaceAll(input.GetName(), "'", `'\''`) + "'" }
	locations := fmt.Sprint("--dim ", spec.GetDim())
	if spec.GetInferMissing() {
		locations = "--locations " + quoted(spec.GetLocations()) + " --infer-missing"
	}
	return fmt.Sprintf("graphex fit %s %s --replicas auto --out tempered", quoted(spec.GetEdges()), locations)
}

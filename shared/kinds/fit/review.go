package fit

import (
	"context"
	"fmt"
	"math"
	"slices"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/mcmc"
)

// quantity is one of traceNames, with each chain's values.
type quantity struct {
	name   string
	chains [][]float64
}

// review returns the plan with more sweeps to run, or else with its files.
func review(ctx context.Context, job *pb.JobSpec, plan *pb.FitPlan, store blob.Store) (*pb.FitPlan, error) {
	spec, result := job.GetFit(), plan.GetResult()
	result.Notes = result.GetNotes()[:plan.GetInputNotes()]
	if result.GetDraws() > drawLimit(spec) { // Fewer draws are now wanted, and a sketch cannot give any back.
		plan.Chains, plan.Reference, plan.Sweeps = nil, nil, 0
		beginWarmup(result)
		return plan, nil
	}
	quantities, err := loadTraces(ctx, spec, store, plan)
	if err != nil {
		return nil, err
	}
	if result.GetLatent() != nil && result.GetDraws() == 0 {
		if plan.Reference, err = chooseReference(ctx, store, plan); err != nil {
			return nil, err
		}
	}
	tally, err := tallySwaps(ctx, store, plan)
	if err != nil {
		return nil, err
	}
	if planSweeps(spec, result, summarise(result, quantities)) {
		if isTempered(spec) && result.GetDraws() == 0 {
			err = newLadders(ctx, spec, plan, tally, store)
		}
		return plan, err
	}
	noteTruncation(result)
	noteLatent(result)
	if !result.GetConverged() && result.GetDraws() == drawLimit(spec) {
		result.Reasons = append(result.Reasons, remedy(spec))
	}
	judgeSteepness(plan)
	adviseTempering(spec, result, tally)
	return plan, finish(ctx, job, plan, quantities, store)
}

// loadTraces returns the draws or, before there are any, the second half of the warm-up.
func loadTraces(ctx context.Context, spec *pb.FitSpec, store blob.Store, plan *pb.FitPlan) (quantities []quantity, err error) {
	for _, name := range traceNames(plan.GetResult()) {
		quantities = append(quantities, quantity{name: name})
	}
	for chain := range int(plan.GetResult().GetChains()) {
		traces, err := chainTraces(ctx, store, plan, chain)
		if err != nil {
			return nil, err
		}
		for k, trace := range traces {
			if plan.GetResult().GetDraws() == 0 {
				trace = trace[len(trace)-int(max(firstRound, doublingWarmup(spec, plan.GetResult())/2)):]
			}
			quantities[k].chains = append(quantities[k].chains, trace)
		}
	}
	return quantities, nil
}

// summarise fills in a result's estimates and verdict, and returns the estimates in order.
func summarise(result *pb.FitResult, quantities []quantity) (estimates []*pb.Estimate) {
	result.Parameters, result.Reasons = new(pb.Estimates), nil
	invariants := result.GetLatent().GetInvariants()
	for _, q := range quantities {
		e := estimate(q.chains)
		switch invariant := slices.IndexFunc(invariants, func(i *pb.Invariant) bool { return i.GetName() == q.name }); {
		case q.name == mirroredColumn:
			result.Latent.MirroredShare = e.GetMean()
			continue
		case q.name == likelihoodColumn:
			result.LogLikelihood = e
		case invariant >= 0:
			invariants[invariant].Estimate = e
		default:
			set(result.GetParameters(), q.name, e)
		}
		estimates = append(estimates, e)
		if q.name == "sigma" {
			result.ProbabilitySparse = shareNotNegative(q.chains)
		}
		if reason := whyUnconverged(q.name, e); reason != "" {
			result.Reasons = append(result.Reasons, reason)
		}
	}
	if result.GetLatent() != nil && result.GetChains() == 1 && result.GetTempering().GetRoundTrips() < enoughRoundTrips {
		result.Reasons = append(result.Reasons, fmt.Sprintf(
			"One chain cannot show that its map is not folded: run --chains 2 or more, or --replicas for %d round trips.", enoughRoundTrips))
	}
	result.Converged = result.GetReasons() == nil
	return estimates
}

func estimate(chains [][]float64) *pb.Estimate {
	s := mcmc.Summarise(chains)
	return &pb.Estimate{Mean: s.Mean, Sd: s.SD, Median: s.Median, Q025: s.Q025, Q975: s.Q975, Rhat: s.Rhat, EssBulk: s.ESSBulk, EssTail: s.ESSTail}
}

func shareNotNegative(chains [][]float64) float64 {
	count := 0
	for _, chain := range chains {
		for _, value := range chain {
			if value >= 0 {
				count++
			}
		}
	}
	return float64(count) / float64(len(chains)*len(chains[0]))
}

func whyUnconverged(name string, e *pb.Estimate) string {
	switch rhat, ess := e.GetRhat(), e.GetEssBulk(); {
	case math.IsNaN(rhat) || math.IsNaN(ess):
		return name + ": the draws are too few, or move too seldom, to be judged."
	case rhat >= maxRhat:
		return fmt.Sprintf("%s: the chains disagree, with R-hat %.3f (below %g is needed) and bulk ESS %.0f.", name, rhat, maxRhat, ess)
	case ess < minESS:
		return fmt.Sprintf("%s: the chains mix slowly, with bulk ESS %.0f (%d is needed).", name, math.Floor(ess), minESS)
	default:
		return ""
	}
}

func remedy(spec *pb.FitSpec) string {
	if spec.Draws != nil {
		return fmt.Sprintf("The chains stopped at --draws %d: run again with more, or without it.", spec.GetDraws())
	}
	return fmt.Sprintf("The chains reached the cap of %d draws. Continue with a larger --draws or, if the graph says "+
		"little about a parameter, fix it or narrow its --prior.", drawLimit(spec))
}

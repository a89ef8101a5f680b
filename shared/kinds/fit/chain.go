package fit

import (
	"bytes"
	"context"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/space"
)

// runChain takes one chain to the plan's warm-up and draws, and stores its record.
func runChain(ctx context.Context, spec *pb.JobSpec, plan *pb.FitPlan, env job.Env) (*pb.Blob, error) {
	r, err := openChain(ctx, spec, plan, env)
	if err != nil {
		return nil, err
	}
	first, last := int(plan.GetSweeps()), int(plannedSweeps(plan.GetResult()))
	for r.sweeps < last {
		if err := r.sweep(); err != nil {
			return nil, err
		}
		r.observe()
		env.Progress(float64(r.sweeps-first) / float64(last-first))
		if err := r.checkpointIfDue(ctx, env); err != nil {
			return nil, err
		}
	}
	return save(ctx, env, r.snapshot()...)
}

// runner is a live chain with its record.
type runner struct {
	record
	chain               markovChain
	parameters          []Parameter
	nodes, warmup, kept int
	// These are nil unless locations are latent.
	surveyor  *surveyor
	reference []space.Point
}

func openChain(ctx context.Context, spec *pb.JobSpec, plan *pb.FitPlan, env job.Env) (*runner, error) {
	shared, err := env.Shared("problem", func(int) (any, error) {
		var p problem
		if err := load(ctx, env, plan.GetProblem(), &p); err != nil {
			return nil, err
		}
		return p.method(env.Spare), nil
	})
	if err != nil {
		return nil, err
	}
	method, _ := shared.(method)
	result := plan.GetResult()
	r := &runner{
		parameters: estimated(result), nodes: int(result.GetData().GetNodes()), warmup: int(result.GetWarmup()),
		kept: keptDraws(spec.GetFit(), result), surveyor: method.surveyor,
	}
	if plan.GetReference() != nil {
		if err := load(ctx, env, plan.GetReference(), &r.reference); err != nil {
			return nil, err
		}
	}
	switch {
	case env.Restored() != nil:
		err = decode(bytes.NewReader(env.Restored()), r.parts()...)
	case plan.GetChains() != nil:
		err = load(ctx, env, plan.GetChains()[0], r.parts()...)
	default:
		r.traces = make([][]float64, len(traceNames(result)))
		r.chain = method.start(rng.New(spec.GetSeed(), uint64(plan.GetChain())))
		return r, nil
	}
	if err != nil {
		return nil, err
	}
	r.chain = method.resume(r.state)
	return r, nil
}

func (r *runner) sweep() error {
	if r.sweeps++; r.sweeps <= r.warmup {
		r.chain.WarmUp()
	} else {
		r.chain.Sweep()
	}
	if r.chain.Unbounded() {
		return fault.BadInput("the weights grow without bound, as they do when a graph is made of cliques or a fixed kernel " +
			"is far too steep for its edges: leave out --gamma and --scale, or narrow a prior, as in --prior tilt=0,0.5")
	}
	if r.sweeps == r.warmup+1 {
		r.beginDraws()
	}
	return nil
}

func (r *runner) snapshot() []any {
	r.state = r.chain.state()
	return r.parts()
}

func (r *runner) checkpointIfDue(ctx context.Context, env job.Env) error {
	if !env.CheckpointDue() {
		return ctx.Err()
	}
	var checkpoint bytes.Buffer
	if err := encode(&checkpoint, r.snapshot()...); err != nil {
		return err
	}
	return env.Checkpoint(ctx, checkpoint.Bytes())
}

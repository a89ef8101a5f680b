package fit

import (
	"bytes"
	"context"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/sketch"
)

// runChain takes one chain to the plan's warm-up and draws, and stores its record.
func runChain(ctx context.Context, spec *pb.JobSpec, plan *pb.FitPlan, env job.Env) (*pb.Blob, error) {
	r, err := openChain(ctx, spec.GetSeed(), plan, env)
	if err != nil {
		return nil, err
	}
	r.kept = keptDraws(spec.GetFit(), plan.GetResult())
	warmup := int(plan.GetResult().GetWarmup())
	first, last := r.firstSweep, warmup+int(plan.GetResult().GetDraws())
	for r.sweeps() < last {
		if err := r.sweep(r.chain.state().warmUps() < warmup); err != nil {
			return nil, err
		}
		env.Progress(float64(r.sweeps()-first) / float64(last-first))
		if err := r.checkpointIfDue(ctx, env); err != nil {
			return nil, err
		}
	}
	return save(ctx, env, r.snapshot()...)
}

// runner is a live chain with its record.
type runner struct {
	record
	chain      markovChain
	parameters []Parameter
	nodes      int64
	kept       int
	// firstSweep is where the task began, before any interruption.
	firstSweep int
}

func openChain(ctx context.Context, seed uint64, plan *pb.FitPlan, env job.Env) (*runner, error) {
	shared, err := env.Shared("problem", func(int) (any, error) {
		var p problem
		if err := load(ctx, env, plan.GetProblem(), &p); err != nil {
			return nil, err
		}
		return p.method(), nil
	})
	if err != nil {
		return nil, err
	}
	method, _ := shared.(method)
	r := &runner{parameters: estimated(plan.GetResult()), nodes: plan.GetResult().GetData().GetNodes()}
	switch {
	case env.Restored() != nil:
		err = decode(bytes.NewReader(env.Restored()), append(r.parts(), &r.firstSweep)...)
	case plan.GetChains() != nil:
		err = load(ctx, env, plan.GetChains()[0], r.parts()...)
		r.firstSweep = r.state.warmUps() + r.draws
	default:
		r.traces = make([][]float64, len(r.parameters)+1)
		r.chain = method.start(rng.New(seed, uint64(plan.GetChain())))
		return r, nil
	}
	if err != nil {
		return nil, err
	}
	r.chain = method.resume(r.state)
	return r, nil
}

func (r *runner) sweeps() int { return r.chain.state().warmUps() + r.draws }

func (r *runner) sweep(warmingUp bool) error {
	if warmingUp {
		r.chain.WarmUp()
	} else {
		r.chain.Sweep()
	}
	if r.chain.Unbounded() {
		return fault.BadInput("the weights grow without bound, as they do when a graph is made of cliques or a fixed kernel " +
			"is far too steep for its edges: leave out --gamma and --scale, or narrow a prior, as in --prior tilt=0,0.5")
	}
	if !warmingUp {
		r.keepWeights()
	}
	r.trace()
	return nil
}

func (r *runner) keepWeights() {
	if r.draws == 0 {
		clear(r.traces)
		r.weights = make([]sketch.Sketch, r.nodes)
	}
	r.chain.EachWeight(func(node int, weight float64) { r.weights[node].Add(weight) })
	r.thinned.Offer(r.kept, r.wholeDraw)
	r.draws++
}

func (r *runner) trace() {
	state := r.chain.Parameters()
	for k, p := range r.parameters {
		r.traces[k] = append(r.traces[k], p.value(state))
	}
	last := len(r.parameters)
	r.traces[last] = append(r.traces[last], r.chain.LogLikelihood())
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
	if err := encode(&checkpoint, append(r.snapshot(), r.firstSweep)...); err != nil {
		return err
	}
	return env.Checkpoint(ctx, checkpoint.Bytes())
}

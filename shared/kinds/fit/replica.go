package fit

import (
	"context"
	"encoding/binary"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fitted"
	"github.com/graphex/graphex/shared/job"
	"github.com/graphex/graphex/shared/ladder"
	"github.com/graphex/graphex/shared/posterior"
	"github.com/graphex/graphex/shared/rng"
)

// replica is a chain on a ladder. It records only the sweeps that it makes on the coldest rung.
type replica struct {
	*runner

	sampler *posterior.Chain
	number  int
	heats   []float64
}

// runReplica takes a replica to the end of a stage. It takes no checkpoint: stages are short, and
// the outputs of one are a checkpoint of the whole ladder.
func runReplica(ctx context.Context, spec *pb.JobSpec, plan *pb.FitPlan, env job.Env) (*pb.Blob, error) {
	opened, err := openChain(ctx, spec, plan, env)
	if err != nil {
		return nil, err
	}
	collapsed, _ := opened.chain.(collapsedChain)
	r := replica{opened, collapsed.Chain, int(plan.GetReplica()), plan.GetResult().GetTempering().GetHeats()}
	if plan.GetNewLadder() {
		r.mount(rng.New(spec.GetSeed(), uint64(plan.GetChain()), uint64(r.sweeps)))
	}
	first, last := r.sweeps, int(stageEnd(plan))
	for r.sweeps < last {
		if err := r.sweep(); err != nil {
			return nil, err
		}
		r.observeIfCold()
		if err := r.swap(ctx, env); err != nil {
			return nil, err
		}
		env.Progress(float64(r.sweeps-first) / float64(last-first))
	}
	return save(ctx, env, r.snapshot()...)
}

// mount puts the replica on a new ladder. Others may be copies of the same chain, so it takes a stream of its own.
func (r *replica) mount(random rng.Stream) {
	if r.ladder.Rungs == nil {
		r.sampler.Anchor()
	}
	r.ladder, r.sampler.Random = *ladder.New(len(r.heats), random.Child(0)), random.Child(1+uint64(r.number))
	r.sampler.Reheat(r.heats[r.number])
	r.clearTraces()
}

func (r *replica) observeIfCold() {
	if r.sweeps == r.warmup+1 {
		r.ladder.Tally = ladder.NewTally(len(r.heats))
	}
	if r.ladder.Rungs[r.number] == 0 {
		r.coldSweeps = append(r.coldSweeps, r.sweeps)
		r.observe()
	} else if r.sweeps > r.warmup { // This keeps a place for the cold replica's draw.
		r.thinned.Offer(r.kept, func() fitted.Draw { return fitted.Draw{} })
	}
}

// bid is all that a replica tells the others. The proposals are tuned to its rung, and stay there.
type bid struct {
	LogRatio        float64
	Measure, Kernel posterior.Proposal
}

func (r *replica) swap(ctx context.Context, env job.Env) error {
	own := bid{Measure: r.sampler.MeasureProposal, Kernel: r.sampler.KernelProposal}
	if rung := r.ladder.Offered(r.number); rung != r.ladder.Rungs[r.number] {
		own.LogRatio = r.sampler.OfferHeat(r.heats[rung])
	}
	message, err := binary.Append(nil, binary.LittleEndian, own)
	if err != nil {
		return err
	}
	messages, err := env.Exchange(ctx, message)
	if err != nil {
		return err
	}
	logRatios := make([]float64, len(messages))
	for k, message := range messages {
		if _, err := binary.Decode(message, binary.LittleEndian, &logRatios[k]); err != nil {
			return err
		}
	}
	if from := r.ladder.Swap(logRatios)[r.number]; from != r.number {
		_, err = binary.Decode(messages[from], binary.LittleEndian, &own)
		r.sampler.TakeHeat()
		r.sampler.MeasureProposal, r.sampler.KernelProposal = own.Measure, own.Kernel
	}
	return err
}

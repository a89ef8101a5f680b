package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
)

var errStopping = errors.New("the worker is stopping")

// attempt is one run of a task, and its [job.Env].
type attempt struct {
	*pb.Assignment
	blob.Store

	session *session
	tables  *job.Tables
	group   *job.Gathering
	ctx     context.Context
	cancel  func()

	restored []byte
	savedAt  time.Time
	// progress holds the bits of a float64.
	progress atomic.Uint64
	// checkpoints is set once the task has shown that it can.
	checkpoints atomic.Bool
}

func (a *attempt) run() (output *pb.Parcel, err error) {
	defer fault.Recover(&err)
	if err := a.ctx.Err(); err != nil {
		return nil, err
	}
	kind, err := a.session.Kinds(a.GetSpec())
	if err != nil {
		return nil, err
	}
	if a.GetCheckpoint() != nil {
		var state bytes.Buffer
		if err := blob.Copy(a.ctx, &state, a, a.GetCheckpoint()); err != nil {
			return nil, fmt.Errorf("cannot read the checkpoint: %w", err)
		}
		a.restored = state.Bytes()
	}
	a.savedAt = time.Now()
	return kind.Run(a.ctx, a.GetSpec(), a.GetInput(), a)
}

func (a *attempt) Progress(fraction float64) {
	a.progress.Store(math.Float64bits(fraction))
}

func (a *attempt) Shared(key string, build func(threads int) (any, error)) (any, error) {
	return a.tables.Get(key, func() (any, error) { return build(a.session.Threads) })
}

func (a *attempt) Spare(work func()) bool { return a.session.threads.lend(work) }

func (a *attempt) Exchange(ctx context.Context, message []byte) ([][]byte, error) {
	a.session.threads.release()
	defer func() { <-a.session.threads.request() }()
	return a.group.Exchange(ctx, int(a.GetSeat().GetRank()), message)
}

func (a *attempt) Restored() []byte { return a.restored }

func (a *attempt) CheckpointDue() bool {
	if a.group != nil {
		return false
	}
	a.checkpoints.Store(true)
	return a.session.stopping.Load() || time.Since(a.savedAt) >= a.session.CheckpointEvery
}

func (a *attempt) Checkpoint(ctx context.Context, state []byte) error {
	stored, err := blob.PutBytes(ctx, a, state)
	if err != nil {
		return err
	}
	a.session.send(&pb.WorkRequest{Report: &pb.WorkRequest_Checkpointed{
		Checkpointed: &pb.Checkpointed{Attempt: a.GetAttempt(), Checkpoint: stored},
	}})
	if a.savedAt = time.Now(); a.session.stopping.Load() {
		return errStopping
	}
	return nil
}

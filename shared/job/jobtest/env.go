package jobtest

import (
	"context"
	"errors"
	"slices"

	"github.com/graphex/graphex/shared/job"
)

var errInterrupted = errors.New("interrupted at a checkpoint")

// env is one task's [job.Env], across its interruptions.
type env struct {
	*store

	runner     *Runner
	tables     *job.Tables
	checkpoint []byte
	chances    int
	group      *job.Gathering
	rank       int
}

func (*env) Progress(float64) {}

func (e *env) Shared(key string, build func(threads int) (any, error)) (any, error) {
	return e.tables.Get(key, func() (any, error) { return build(max(e.runner.Threads, 1)) })
}

func (e *env) Spare(work func()) bool {
	if e.runner.Threads > 1 {
		go work()
	}
	return e.runner.Threads > 1
}

func (e *env) Exchange(ctx context.Context, message []byte) ([][]byte, error) {
	return e.group.Exchange(ctx, e.rank, message)
}

func (e *env) Restored() []byte { return e.checkpoint }

func (e *env) CheckpointDue() bool {
	e.chances++
	return e.group == nil && e.runner.InterruptEvery > 0 && e.chances%e.runner.InterruptEvery == 0
}

func (e *env) Checkpoint(_ context.Context, state []byte) error {
	e.checkpoint = slices.Clone(state)
	if e.runner.InterruptEvery > 0 {
		return errInterrupted
	}
	return nil
}

// Package jobtest runs a kind of job in memory, for that kind's tests.
package jobtest

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/job"
)

// Runner runs one job at a time. The zero value uses one thread and never interrupts.
// As a cluster may, it frees the blobs that a stage does not list, apart from inputs and result files.
type Runner struct {
	// Threads is the number of tasks that run at once.
	Threads int
	// InterruptEvery, if positive, makes every nth call of CheckpointDue true. The task is then stopped
	// at its checkpoint and run again from it.
	InterruptEvery int
	// Interruptions counts those stops.
	Interruptions atomic.Int64

	store store
	kept  []*pb.Blob
}

// Input stores a file for a specification to name.
func (r *Runner) Input(name string, content []byte) *pb.Input {
	blob := r.store.add(content)
	r.kept = append(r.kept, blob)
	return &pb.Input{Name: name, Blob: blob}
}

// Run validates a specification and runs it to its result.
func (r *Runner) Run(ctx context.Context, kind job.Kind, spec *pb.JobSpec) (*pb.JobResult, error) {
	if err := kind.Validate(spec); err != nil {
		return nil, err
	}
	var (
		tables  job.Tables
		state   *pb.Parcel
		outputs []*pb.Parcel
	)
	for {
		stage, err := kind.Advance(spec, state, outputs)
		if err != nil {
			return nil, err
		}
		if stage.Result != nil {
			r.kept = append(r.kept, job.Find[*pb.Blob](stage.Result)...)
			return stage.Result, nil
		}
		r.freeUnlisted(stage)
		if outputs, err = r.runStage(ctx, kind, spec, stage.Tasks, &tables); err != nil {
			return nil, err
		}
		state = stage.State
	}
}

// File returns the content of a result file, and fails the test if there is none of that name.
func (r *Runner) File(tb testing.TB, result *pb.JobResult, name string) []byte {
	tb.Helper()
	index := slices.IndexFunc(result.GetFiles(), func(file *pb.File) bool { return file.GetName() == name })
	if index < 0 {
		tb.Fatalf("the result has no file %q", name)
	}
	var content []byte
	for _, part := range result.GetFiles()[index].GetParts() {
		reader, err := r.store.Open(tb.Context(), part)
		if err != nil {
			tb.Fatal(err)
		}
		bytes, _ := io.ReadAll(reader) // It reads from memory.
		content = append(content, bytes...)
	}
	return content
}

func (r *Runner) freeUnlisted(stage *job.Stage) {
	live := slices.Concat(r.kept, stage.State.GetBlobs())
	for _, task := range stage.Tasks {
		live = append(live, task.GetInput().GetBlobs()...)
	}
	r.store.keepOnly(live)
}

func (r *Runner) runStage(
	ctx context.Context, kind job.Kind, spec *pb.JobSpec, tasks []*pb.Task, tables *job.Tables,
) ([]*pb.Parcel, error) {
	outputs := make([]*pb.Parcel, len(tasks))
	group, ctx := errgroup.WithContext(ctx)
	sizes, gatherings, seated := map[int32]int{}, map[int32]*job.Gathering{}, map[int32]int{}
	for _, task := range tasks {
		sizes[task.GetGroup()]++
	}
	limit := max(r.Threads, 1)
	for name, size := range sizes {
		if name != 0 { // A group's tasks all run at once.
			gatherings[name], limit = job.NewGathering(size, size, nil), max(limit, size)
		}
	}
	group.SetLimit(limit)
	for i, task := range tasks {
		env := &env{store: &r.store, runner: r, tables: tables, group: gatherings[task.GetGroup()], rank: seated[task.GetGroup()]}
		seated[task.GetGroup()]++
		group.Go(func() (err error) {
			for {
				if outputs[i], err = kind.Run(ctx, spec, task.GetInput(), env); !errors.Is(err, errInterrupted) {
					return err
				}
				r.Interruptions.Add(1)
			}
		})
	}
	return outputs, group.Wait()
}

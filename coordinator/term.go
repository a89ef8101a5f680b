// Package coordinator serves the API, hands tasks to workers and keeps the cluster's records.
package coordinator

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/graphex/graphex/coordinator/ledger"
	"github.com/graphex/graphex/coordinator/schedule"
	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/host"
	"github.com/graphex/graphex/shared/job"
)

// Config is what a coordinator works with.
type Config struct {
	Kinds  job.Catalogue
	Ledger *ledger.Ledger
	Blobs  *blob.Vault
	Log    *slog.Logger
	// UploadRate is in bytes a second, or 0 for no limit.
	UploadRate float64
	// InProcess says that the only worker and client share the coordinator's process and fate. The worker then
	// needs no lease, no other will come with more memory, and no call waits for its change to be stored.
	InProcess bool
}

// Term is one coordinator's time as leader. It feeds events to the scheduler and carries out its decisions.
type Term struct {
	Config
	// over is closed when the term ends.
	over    <-chan struct{}
	events  *events
	uploads *rate.Limiter

	mu        sync.Mutex
	scheduler *schedule.Scheduler
	outboxes  map[string]*outbox
	// jobEnded is closed, and replaced, whenever a job ends.
	jobEnded chan struct{}
	// saved is closed when the changes made so far are stored.
	saved chan struct{}
	// unsaved wakes the committer.
	unsaved chan struct{}
	// broken is why a batch was not stored. No later one may be, since it would build on the lost one.
	broken error
}

func newTerm(ctx context.Context, config Config, events *events) (*Term, error) {
	jobs, tasks, err := config.Ledger.Load(ctx)
	if err != nil {
		return nil, err
	}
	t := &Term{
		Config: config, over: ctx.Done(), events: events, uploads: newUploadLimiter(config.UploadRate), outboxes: map[string]*outbox{},
		jobEnded: make(chan struct{}), saved: make(chan struct{}), unsaved: make(chan struct{}, 1),
	}
	t.scheduler = schedule.New(schedule.Config{Kinds: t.Kinds, Admit: t.admit, Now: time.Now, Ended: t.announce}, jobs, tasks)
	return t, nil
}

// update applies an event to the scheduler, and passes on what it decides.
func (t *Term) update(event func(*schedule.Scheduler)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	event(t.scheduler)
	for _, order := range t.scheduler.Orders() {
		t.outboxes[order.Worker].add(order.Message)
	}
	if t.scheduler.HasChanges() {
		wake(t.unsaved)
	}
}

// read is update for a function that changes nothing.
func (t *Term) read(look func(*schedule.Scheduler)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	look(t.scheduler)
}

func wake(sleeper chan<- struct{}) {
	select {
	case sleeper <- struct{}{}:
	default:
	}
}

func (t *Term) announce(ended *pb.Job) {
	t.Log.Info("job ended", "job", ended.GetId(), "state", ended.GetState().String(), "failure", ended.GetFailure().GetMessage())
	close(t.jobEnded)
	t.jobEnded = make(chan struct{})
}

// admit refuses a stage that could only end on a full disk or, in-process, without enough memory.
func (t *Term) admit(stage *job.Stage) error {
	need := stage.Disk
	if t.InProcess {
		need += stage.ResultSize // The blobs and the files share a disk.
	}
	if free, err := t.Blobs.Room(); err == nil && t.Blobs.IsLocal() && need > free {
		return fault.BadInput("the job needs about %s of disk and %s is free: free some space, or make the job smaller",
			host.Size(need), host.Size(free))
	}
	if !t.InProcess {
		return nil
	}
	memory, groups := host.Memory(), map[int32]int64{}
	for _, task := range stage.Tasks {
		delete(groups, 0) // Only the tasks of a group have to be in memory together.
		groups[task.GetGroup()] += task.GetMemory()
		if need := groups[task.GetGroup()] + task.GetSharedMemory(); need > memory {
			return fault.BadInput("the job needs about %s of memory and this process may use %s: "+
				"make the job smaller, or run it on a larger machine", host.Size(need), host.Size(memory))
		}
	}
	return nil
}

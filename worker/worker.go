// Package worker joins a coordinator, runs its tasks, and hands back their outputs and checkpoints.
package worker

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/graphex/graphex/shared/client"
	"github.com/graphex/graphex/shared/job"
)

const (
	// A heartbeat carries progress, so it is more frequent while there is some.
	busyHeartbeat = 200 * time.Millisecond
	idleHeartbeat = time.Second
	// grace is how long a stopping worker waits for its tasks to checkpoint, and then for its farewell to be heard.
	grace = 5 * time.Second
)

// Config describes a worker.
type Config struct {
	Kinds   job.Catalogue
	Threads int
	// Memory is the bytes that its tasks may use.
	Memory int64
	// IdleExit, if positive, makes it leave after so long without a task.
	IdleExit time.Duration
	// CheckpointEvery is the most work that a task loses with its worker.
	CheckpointEvery time.Duration
	Log             *slog.Logger
}

// Run works for a cluster until ctx ends, and then checkpoints its tasks and leaves.
func Run(ctx context.Context, cluster client.Cluster, config Config) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	lastBusy := new(atomic.Int64)
	lastBusy.Store(time.Now().UnixNano())
	if config.IdleExit > 0 {
		go config.stopWhenIdle(ctx, lastBusy, stop)
	}
	err := cluster.Do(ctx, func(ctx context.Context, conn *client.Conn) error {
		s := &session{
			Config: config, conn: conn, threads: threads{idle: config.Threads}, lastBusy: lastBusy,
			attempts: map[uint64]*attempt{}, tables: map[string]*job.Tables{}, groups: map[uint64]*job.Gathering{},
		}
		return s.run(ctx)
	})
	if ctx.Err() != nil {
		err = nil // Being told to stop is no failure, however the stream ended.
	}
	return err
}

func (c Config) stopWhenIdle(ctx context.Context, lastBusy *atomic.Int64, stop func()) {
	for time.Since(time.Unix(0, lastBusy.Load())) < c.IdleExit+idleHeartbeat {
		select {
		case <-time.After(busyHeartbeat):
		case <-ctx.Done():
			return
		}
	}
	c.Log.Info("leaving", "idle_for", c.IdleExit.String())
	stop()
}

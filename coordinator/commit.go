package coordinator

import (
	"context"
	"errors"
	"time"

	"github.com/graphex/graphex/coordinator/ledger"
	"github.com/graphex/graphex/coordinator/schedule"
)

const (
	// inProcessDelay lets a short job finish before etcd has even started. A crash loses no more than this.
	inProcessDelay = 2 * time.Second
	sweepInterval  = 5 * time.Second
	retryInterval  = 500 * time.Millisecond
)

// KeepRecords commits changes in batches, and frees the blobs that no record names, until the term ends or the
// ledger is lost.
func (t *Term) KeepRecords() error {
	sweeps := time.NewTicker(sweepInterval)
	defer sweeps.Stop()
	for stale := true; ; {
		sweep := false
		select {
		case <-t.over:
			return nil
		case <-sweeps.C:
			sweep, stale = stale, false
		case <-t.unsaved:
			if stale = true; t.InProcess && !t.sleep(inProcessDelay) {
				return nil
			}
		}
		if err := t.commit(sweep); err != nil {
			return err
		}
	}
}

// Flush stores the last changes, after KeepRecords has returned.
func (t *Term) Flush() error {
	return t.commit(true)
}

// commit stores the changes so far. It outlasts trouble with etcd or the disk for as long as the term does.
func (t *Term) commit(sweep bool) error {
	if t.broken != nil {
		return t.broken
	}
	var (
		changes schedule.Changes
		live    map[string]bool
		saved   chan struct{}
	)
	t.read(func(s *schedule.Scheduler) {
		if changes = s.Changes(); sweep {
			live = s.LiveBlobs()
		}
		saved, t.saved = t.saved, make(chan struct{})
	})
	err := t.persist(func() error { return t.Blobs.Keep(changes.Blobs) })
	if err == nil {
		err = t.persist(func() error { return t.Ledger.Commit(context.Background(), changes) })
	}
	if t.broken = err; err != nil {
		return err
	}
	close(saved)
	if sweep {
		if err := t.Blobs.Sweep(live); err != nil {
			t.Log.Warn("cannot free blobs", "cause", err)
		}
	}
	return nil
}

func (t *Term) persist(store func() error) error {
	for {
		err := store()
		if err == nil || t.InProcess || errors.Is(err, ledger.ErrDeposed) {
			return err
		}
		t.Log.Error("cannot store changes; trying again", "cause", err)
		if !t.sleep(retryInterval) {
			return err
		}
	}
}

// awaitSaved returns once every change made so far would survive a crash.
func (t *Term) awaitSaved(ctx context.Context) error {
	if t.InProcess {
		return nil
	}
	var saved chan struct{}
	t.read(func(*schedule.Scheduler) { saved = t.saved })
	wake(t.unsaved)
	select {
	case <-saved:
		return nil
	case <-t.over:
		return errNotLeading
	case <-ctx.Done():
		return ctx.Err()
	}
}

// sleep reports whether the term lasted for the whole duration.
func (t *Term) sleep(duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-t.over:
		return false
	}
}

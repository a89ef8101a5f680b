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
	// An idle cluster still frees uploads that no job came for.
	idleSweepInterval = 10 * time.Minute
	retryInterval     = 500 * time.Millisecond
)

// KeepRecords commits changes in batches, and frees the blobs that no record names, until the term ends or the
// ledger is lost.
func (t *Term) KeepRecords() error {
	sweeps := time.NewTicker(sweepInterval)
	defer sweeps.Stop()
	for changed, swept := true, time.Now(); ; {
		sweep := false
		select {
		case <-t.over:
			return nil
		case <-sweeps.C:
			if !changed && time.Since(swept) < idleSweepInterval {
				continue
			}
			sweep, changed, swept = true, false, time.Now()
		case <-t.unsaved:
			if changed = true; t.InProcess && !t.sleep(inProcessDelay) {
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
	ctx, start := context.Background(), time.Now()
	err := t.persist(func() error { return t.Blobs.Keep(ctx, changes.Blobs) })
	if err == nil {
		err = t.persist(func() error { return t.Ledger.Commit(ctx, changes) })
	}
	if t.broken = err; err != nil {
		return err
	}
	close(saved)
	t.events.commits.Observe(time.Since(start).Seconds())
	if sweep {
		if err := t.sweep(live); errors.Is(err, ledger.ErrDeposed) {
			return err
		} else if err != nil {
			t.Log.Warn("cannot free blobs", "cause", err)
		}
	}
	return nil
}

// sweep confirms the lead after listing the blobs, so that a leader back from a freeze frees none of its successor's.
// It gives up in good time, since commits wait for it, and the next sweep carries on.
func (t *Term) sweep(live map[string]bool) error {
	ctx, cancel := context.WithTimeout(context.Background(), sweepInterval)
	defer cancel()
	unneeded, err := t.Blobs.Unneeded(ctx, live)
	if err != nil || len(unneeded) == 0 {
		return err
	}
	if err := t.Ledger.Confirm(ctx); err != nil {
		return err
	}
	return t.Blobs.Free(ctx, unneeded)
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

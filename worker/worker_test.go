package worker_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/job"
)

func TestStoppedWorkerCheckpointsAndAnotherCarriesOn(t *testing.T) {
	started, restored := make(chan bool), make(chan string, 1)
	c := newCluster(t, script{tasks: 1, run: func(ctx context.Context, _ int, env job.Env) error {
		if env.Restored() != nil {
			restored <- string(env.Restored())
			return nil
		}
		env.CheckpointDue()
		close(started)
		for !env.CheckpointDue() {
			time.Sleep(time.Millisecond)
		}
		return env.Checkpoint(ctx, []byte("last words"))
	}})
	id, stop := c.submit(), c.startWorker(1, time.Hour)
	<-started
	stop()
	c.startWorker(1, time.Hour)
	c.check(c.await(id))
	if state := <-restored; state != "last words" {
		t.Errorf("restored %q", state)
	}
}

func TestDamagedCheckpointFallsBack(t *testing.T) {
	var c *cluster
	restored := make(chan string, 1)
	c = newCluster(t, script{tasks: 1, run: func(ctx context.Context, _ int, env job.Env) error {
		if env.Restored() != nil {
			restored <- string(env.Restored())
			return nil
		}
		return errors.Join(env.Checkpoint(ctx, []byte("earlier")), env.Checkpoint(ctx, []byte("later")),
			os.WriteFile(filepath.Join(c.blobs, fmt.Sprintf("%x", sha256.Sum256([]byte("later")))), []byte("laser"), 0o600),
			errors.New("a fault that makes the task start again"))
	}})
	c.startWorker(1, 0)
	c.check(c.await(c.submit()))
	if state := <-restored; state != "earlier" {
		t.Errorf("restored %q", state)
	}
}

func TestPanicFailsItsJobAndSparesTheWorker(t *testing.T) {
	var tries atomic.Int32
	c := newCluster(t, script{tasks: 1, run: func(context.Context, int, job.Env) error {
		if tries.Add(1) <= 3 {
			panic("a bug")
		}
		return nil
	}})
	c.startWorker(1, time.Hour)
	if err := c.await(c.submit()); err == nil || !strings.Contains(err.Error(), "a bug") || tries.Load() != 3 {
		t.Errorf("after %d tries: %v", tries.Load(), err)
	}
	c.check(c.await(c.submit()))
}

func TestCancellingStopsTheTask(t *testing.T) {
	started, stopped := make(chan bool), make(chan bool)
	c := newCluster(t, script{tasks: 1, run: func(ctx context.Context, _ int, _ job.Env) error {
		close(started)
		<-ctx.Done()
		close(stopped)
		return ctx.Err()
	}})
	c.startWorker(1, time.Hour)
	id := c.submit()
	<-started
	_, err := c.conn.Jobs.CancelJob(t.Context(), &pb.CancelJobRequest{Id: id})
	c.check(err)
	<-stopped
}

func TestTasksKeepToTheThreadsAndShareTables(t *testing.T) {
	var running, builds atomic.Int32
	c := newCluster(t, script{tasks: 60, run: func(_ context.Context, _ int, env job.Env) error {
		defer running.Add(-1)
		if running.Add(1) > 3 {
			t.Error("more tasks run than there are threads")
		}
		time.Sleep(time.Millisecond)
		_, err := env.Shared("table", func(int) (any, error) { return builds.Add(1), nil })
		return err
	}})
	c.startWorker(3, time.Hour)
	c.check(c.await(c.submit()))
	if builds.Load() != 1 {
		t.Errorf("the table was built %d times", builds.Load())
	}
}

// exchanging is a group of five that checks every round's messages, and calls midway in the middle.
func exchanging(t *testing.T, midway func()) script {
	const size, rounds = 5, 100
	return script{tasks: size, group: 1, run: func(ctx context.Context, index int, env job.Env) error {
		for round := range byte(rounds) {
			all, err := env.Exchange(ctx, []byte{round, byte(index)})
			if err != nil {
				return err
			}
			if want := []byte{round, 0, round, 1, round, 2, round, 3, round, 4}; !bytes.Equal(bytes.Join(all, nil), want) {
				t.Errorf("round %d gave %v", round, all)
			}
			if round == rounds/2 {
				midway()
			}
		}
		return nil
	}}
}

func TestGroupRunsOnAnyThreadsAndWorkers(t *testing.T) {
	for _, threads := range [][]int{{1}, {8}, {1, 1}, {2, 1, 1}} {
		t.Run(fmt.Sprint(threads), func(t *testing.T) {
			c := newCluster(t, exchanging(t, func() {}))
			for _, count := range threads {
				c.startWorker(count, time.Hour)
			}
			c.check(c.await(c.submit()))
		})
	}
}

func TestGroupOutlivesAWorker(t *testing.T) {
	midway := make(chan bool)
	c := newCluster(t, exchanging(t, sync.OnceFunc(func() { midway <- true; <-midway })))
	stop := c.startWorker(1, time.Hour)
	c.startWorker(1, time.Hour)
	id := c.submit()
	<-midway
	go stop()
	close(midway)
	c.check(c.await(id))
}

func TestUploadThatFailsStoresNothing(t *testing.T) {
	c := newCluster(t, script{})
	stored, err := c.conn.Blobs.Put(t.Context(), func(w io.Writer) error {
		_, err := io.WriteString(w, "half")
		return errors.Join(err, io.EOF) // As when the task's own input ends too soon.
	})
	if err == nil {
		t.Errorf("stored %v", stored)
	}
}

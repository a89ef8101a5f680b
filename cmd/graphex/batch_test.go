//go:build unix

package main

import (
	"net"
	"strings"
	"testing"
	"time"
)

func TestBatchCoordinatorReturnsElsewhere(t *testing.T) {
	sh := newShell(t).smallGraph()
	first := sh.coordinator("")
	worker := sh.worker("--checkpoint-every 20ms")
	id := sh.detach(longFit + " --out a")
	client := sh.start(longFit + " --out a" + onCluster)
	sh.midway(id, "sampling")
	sh.refuses("coordinator --listen 127.0.0.1:0 --data data", "another coordinator")

	old := strings.TrimSpace(sh.read("data/address"))
	first.kill()
	// The old address now takes connections and never answers, like a host that is gone.
	if silent, err := net.Listen("tcp", old); err == nil {
		sh.Cleanup(func() { _ = silent.Close() })
	}
	worker.says("lost the coordinator")
	sh.coordinator("")
	sh.await("the address file changes", func() bool { return strings.TrimSpace(sh.read("data/address")) != old })

	client.succeeds()
	sh.wantAsUndisturbed("a", longFit)
}

func TestIdleWorkerExitsOnlyAfterItsWork(t *testing.T) {
	const idle = 2 * time.Second
	sh := newShell(t)
	sh.coordinator("")
	id := sh.detach(longSample)
	start := time.Now()
	sh.start("worker --threads 1 --idle-exit "+idle.String()+onCluster).exits(0, "idle_for")
	if took := time.Since(start); took < idle {
		t.Errorf("the worker left after %v", took)
	}
	sh.wantIn(sh.run("jobs show "+id+onCluster), "succeeded")
	sh.await("the worker is no member", func() bool { return len(sh.workerIDs()) == 0 })
}

func TestIdleWorkerExitsWhenItsCoordinatorIsGone(t *testing.T) {
	sh := newShell(t)
	coordinator := sh.coordinator("")
	worker := sh.start("worker --threads 1 --idle-exit 2s" + onCluster)
	worker.says("working")
	coordinator.kill()
	worker.exits(0, "idle_for")
}

//go:build unix

package main

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/graphex/graphex/shared/client"
)

func TestMetricsCountTheWork(t *testing.T) {
	sh := newShell(t)
	address := sh.coordinator("--metrics 127.0.0.1:0").logged("serving metrics")
	sh.worker("")
	sh.run(tinySample + " --out a" + onCluster)
	response, err := http.Get("http://" + address + "/metrics")
	sh.check(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	sh.check(err)
	sh.wantIn(string(text), "graphex_leader 1", "graphex_workers 1", `graphex_jobs{state="succeeded"} 1`,
		`graphex_threads{state="idle"} 1`, `graphex_task_reports_total{outcome="finished"}`, "graphex_commit_seconds_count")
}

func TestLogsCanBeJSON(t *testing.T) {
	sh := newShell(t)
	for _, p := range []*process{sh.coordinator("--log-json"), sh.worker("--log-json")} {
		p.says("msg")
		first, _, _ := strings.Cut(p.stderr.String(), "\n")
		var entry struct{ Time, Level, Msg string }
		if err := json.Unmarshal([]byte(first), &entry); err != nil || entry.Level != "INFO" {
			t.Errorf("logged %s: %v", first, err)
		}
	}
}

func TestWorkerKeepsToItsMemoryAndLeavesWhenIdle(t *testing.T) {
	sh := newShell(t)
	sh.coordinator("")
	sh.worker("--memory 1KiB")
	watcher := sh.start("jobs watch " + sh.detach(splitSample) + onCluster)
	watcher.says("the largest worker has 1.0 KiB")
	passing := sh.start("worker --idle-exit 2s" + onCluster)
	watcher.succeeds()
	passing.exits(0, "idle_for")
}

func TestFrozenWorkerLosesItsTasksAndRejoins(t *testing.T) {
	sh := newShell(t).smallGraph()
	coordinator, frozen := sh.coordinator(""), sh.worker("--checkpoint-every 20ms")
	id := sh.detach(longFit)
	sh.midway(id, "sampling")
	frozen.signal(syscall.SIGSTOP)
	coordinator.says("worker lost")
	sh.wantIn(sh.run("jobs show "+id+onCluster), "no worker has joined")
	frozen.signal(syscall.SIGCONT)
	sh.run("jobs fetch " + id + " --out a" + onCluster)
	sh.wantAsUndisturbed("a", longFit)
}

func TestSuspendedLocalRunCarriesOn(t *testing.T) {
	sh := newShell(t).smallGraph()
	p := sh.start(longFit + " --threads 1 --out a")
	sh.await("it has begun", func() bool { return p.hasEnded() || len(sh.blobs("a/.graphex/blobs")) > 1 })
	p.signal(syscall.SIGSTOP)
	time.Sleep(client.Silence + time.Second/2) // A longer sleep tests no less.
	p.signal(syscall.SIGCONT)
	p.succeeds()
}

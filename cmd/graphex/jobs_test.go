//go:build unix

package main

import (
	"syscall"
	"testing"
)

func TestJobsThroughTheirLife(t *testing.T) {
	sh := newShell(t)
	sh.coordinator("")
	id := sh.detach(splitSample)
	job := " " + id + onCluster
	sh.wantIn(sh.run("jobs list"+onCluster), id, "sample", "waiting")
	sh.wantIn(sh.run("jobs show"+job), "waiting", "no worker has joined")
	sh.refuses("jobs delete"+job, "cancel job "+id)

	watcher := sh.start("jobs watch" + job)
	watcher.says("waiting: no worker")
	sh.wantIn(sh.run("jobs cancel"+job), "cancelled")
	watcher.exits(exitFailed, "was cancelled", "jobs resume "+id)
	sh.start("jobs fetch --out fetched"+job).exits(exitFailed, "was cancelled")
	sh.wantAbsent("fetched")

	sh.worker("")
	sh.wantIn(sh.run("workers"+onCluster), sh.workerIDs()...)
	sh.run("jobs resume" + job)
	sh.wantIn(sh.run("jobs watch"+job), "succeeded", "edges.csv")
	sh.wantIn(sh.run("jobs cancel"+job), "succeeded")
	sh.refuses("jobs extend --draws 5"+job, "no draws")
	sh.run("jobs fetch --out fetched" + job)
	sh.wantAsUndisturbed("fetched", splitSample)

	sh.run("jobs delete" + job)
	sh.refuses("jobs show"+job, "no such job")
	sh.await("the job's blobs are freed", func() bool { return len(sh.blobs("data/blobs")) == 0 })
}

func TestJobsExtendEqualsOneLongRun(t *testing.T) {
	sh := newShell(t).smallGraph()
	sh.coordinator("")
	sh.worker("")
	job := " " + sh.detach(shortFit) + onCluster
	sh.run("jobs fetch --out fetched" + job)
	sh.run("jobs extend --draws 90" + job)
	sh.run("jobs fetch --out fetched" + job)
	sh.wantAsUndisturbed("fetched", anyFit+" --draws 90")
}

func TestInterruptedClientRejoinsItsJob(t *testing.T) {
	sh := newShell(t)
	sh.coordinator("")
	command := splitSample + " --out a" + onCluster
	client := sh.start(command)
	client.says("waiting: no worker")
	client.signal(syscall.SIGINT)
	client.exits(exitFailed, "carries on", "same command")

	sh.worker("")
	sh.run(command)
	sh.wantAsUndisturbed("a", splitSample)
	var list struct{ Jobs []any }
	if sh.decode("jobs list"+onCluster, &list); len(list.Jobs) != 1 {
		t.Errorf("the cluster has %d jobs", len(list.Jobs))
	}
}

func TestBadFileFailsItsJobAndSparesTheWorker(t *testing.T) {
	sh := newShell(t)
	sh.coordinator("")
	worker := sh.worker("")
	sh.write("empty.csv", "")
	sh.refuses("fit empty.csv --out a"+onCluster, "empty.csv")
	sh.wantIn(sh.run("jobs list"+onCluster), "failed")
	sh.run(tinySample + " --out a" + onCluster)
	worker.signal(syscall.SIGTERM)
	worker.exits(0)
}

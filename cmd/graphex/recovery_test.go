//go:build unix

package main

import (
	"syscall"
	"testing"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// midway waits until a job has done some of the work of a stage, and not all of it.
func (sh *shell) midway(id, stage string) {
	sh.Helper()
	begun := 1.0
	job := sh.awaitJob(id, func(job *pb.Job) bool {
		if job.GetProgress().GetStage() == stage {
			begun = min(begun, job.GetProgress().GetFraction())
		}
		return job.GetProgress().GetFraction() > begun
	})
	if job.GetResult() != nil {
		sh.Skip("the job finished before it could be disturbed")
	}
}

func TestJobSurvives(t *testing.T) {
	type cluster struct{ coordinator, worker *process }
	const checkpointOften = "--checkpoint-every 20ms"
	disturbances := map[string]func(*shell, cluster){
		"a killed worker": func(sh *shell, c cluster) {
			c.worker.kill()
			sh.worker("")
		},
		"a stopped worker": func(sh *shell, c cluster) {
			c.worker.signal(syscall.SIGTERM)
			c.worker.exits(0)
			sh.worker("")
		},
		"a killed coordinator": func(sh *shell, c cluster) {
			c.coordinator.kill()
			sh.coordinator("")
		},
		"a stopped coordinator": func(sh *shell, c cluster) {
			c.coordinator.signal(syscall.SIGTERM)
			c.coordinator.exits(0)
			sh.coordinator("")
		},
	}
	for kind, job := range map[string]struct{ line, stage string }{"fit": {longFit, "sampling"}, "sample": {longSample, "writing"}} {
		t.Run(kind, func(t *testing.T) {
			reference := newShell(t).smallGraph()
			reference.run(job.line + " --out a")
			for name, disturb := range disturbances {
				t.Run(name, func(t *testing.T) {
					sh := newShell(t).smallGraph()
					c := cluster{coordinator: sh.coordinator("")}
					id := sh.detach(job.line + " --out a")
					client := sh.start(job.line + " --out a" + onCluster)
					client.says("waiting: no worker") // Only a client that has reached a coordinator waits for its return.
					c.worker = sh.start("worker --threads 1 " + checkpointOften + onCluster)
					sh.midway(id, job.stage)
					disturb(sh, c)
					client.succeeds()
					sh.wantFiles("a", reference.files("a"))
				})
			}
		})
	}
}

func TestLocalRunResumes(t *testing.T) {
	sh := newShell(t).smallGraph()
	const command, store = longFit + " --threads 1 --out a", "a/.graphex/blobs"
	// The input, the problem and four warmed-up chains come before the draws.
	first := sh.start(command)
	sh.await("the chains are warm", func() bool { return first.hasEnded() || len(sh.blobs(store)) >= 6 })
	first.signal(syscall.SIGINT)
	if first.status() != exitFailed {
		t.Skip("the job finished before it could be disturbed")
	}
	first.exits(exitFailed, "interrupted", "same command")
	sh.wantAbsent("a/result.json", "a/draws.csv")

	kept := len(sh.blobs(store))
	second := sh.start(command)
	sh.await("it has done more", func() bool { return second.hasEnded() || len(sh.blobs(store)) != kept })
	second.kill()

	sh.run("fit graph/edges.csv --draws 6000 --out a") // The seed is that of --out.
	sh.wantAsUndisturbed("a", longFit)
}

func TestLocalSampleSurvivesSignals(t *testing.T) {
	sh := newShell(t)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		out := "after-" + signal.String()
		p := sh.start(longSample + " --threads 1 --out " + out)
		sh.await("it is writing", func() bool { return p.hasEnded() || sh.exists(out+"/.graphex/staging/edges.csv") })
		p.signal(signal)
		if p.status(); sh.exists(out + "/result.json") {
			t.Skip("the job finished before it could be disturbed")
		}
		sh.run(longSample + " --out " + out)
		sh.wantAsUndisturbed(out, longSample)
	}
}

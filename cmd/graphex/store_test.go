//go:build unix

package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
)

// damage changes one bit in the middle of each blob in a store.
func (sh *shell) damage(store string) {
	for _, path := range sh.blobs(store) {
		if content, _ := os.ReadFile(path); len(content) > 0 { // It may have been freed.
			content[len(content)/2] ^= 1
			sh.check(os.WriteFile(path, content, 0o600))
		}
	}
}

func TestDamagedResultIsMadeAgain(t *testing.T) {
	sh := newShell(t)
	coordinator := sh.coordinator("")
	sh.worker("")
	job := " " + sh.detach(splitSample) + onCluster
	sh.run("jobs watch" + job)
	sh.damage("data/blobs")
	sh.run("jobs fetch --out a" + job)
	sh.wantAsUndisturbed("a", splitSample)
	coordinator.says("lost blob")
}

func TestDamagedWorkIsDoneAgain(t *testing.T) {
	sh := newShell(t).smallGraph()
	sh.run(shortFit + " --out local")
	sh.damage("local/.graphex/blobs")
	sh.run(anyFit + " --draws 90 --out local")
	sh.wantAsUndisturbed("local", anyFit+" --draws 90")

	// On a cluster the input is damaged too, and only the client can mend that.
	sh.coordinator("")
	sh.worker("")
	sh.run(shortFit + " --out remote" + onCluster)
	sh.damage("data/blobs")
	longer := anyFit + " --draws 90 --out remote" + onCluster
	sh.start(longer).exits(exitFailed, "input is damaged", "same command")
	sh.run(longer)
	sh.wantFiles("remote", sh.files("local"))
}

func TestCoordinatorsFullDiskFailsTheJobUntilResumed(t *testing.T) {
	sh := newShell(t)
	etcd := sh.startEtcd()
	cramped := sh.withLimits("-f 100")
	coordinator := cramped.coordinator(etcd)
	cramped.limits = ""
	cramped.worker("")
	command := splitSample + " --out a" + onCluster
	client := cramped.start(command)
	client.exits(exitFailed, "is full", "free some space")
	if strings.Contains(client.stderr.String(), "rpc error") {
		t.Error("the message is in gRPC's words")
	}
	coordinator.signal(syscall.SIGTERM)
	coordinator.exits(0)
	sh.coordinator(etcd)
	sh.run(command)
	sh.wantAsUndisturbed("a", splitSample)
}

// fakeS3 answers with the status in outage, if that is set.
type fakeS3 struct {
	*s3mem.Backend
	flags  string
	outage atomic.Int32
}

func (sh *shell) startS3() *fakeS3 {
	s3 := &fakeS3{Backend: s3mem.New()}
	sh.check(s3.CreateBucket("results"))
	serve := gofakes3.New(s3.Backend).Server()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if status := s3.outage.Load(); status != 0 {
			w.WriteHeader(int(status))
		} else {
			serve.ServeHTTP(w, r)
		}
	}))
	sh.Cleanup(server.Close)
	sh.write("keys", "access\nsecret\n")
	s3.flags = "--blobs s3://results/cluster --s3-credentials-file keys --s3-endpoint " + server.URL
	return s3
}

func (s *fakeS3) count() int {
	listed, _ := s.ListBucket("results", nil, gofakes3.ListBucketPage{}) // The bucket exists.
	return len(listed.Contents)
}

func TestBlobsInS3(t *testing.T) {
	sh := newShell(t).smallGraph()
	s3 := sh.startS3()
	sh.start(coordinatorOn+"data "+s3.flags+" --blobs s3://absent").exits(exitFailed, "bucket absent")
	sh.coordinator(s3.flags)
	bare := s3.count()
	sh.worker("")
	for out, job := range map[string]string{"sample": splitSample, "fit": shortFit} {
		id := sh.detach(job)
		sh.run("jobs fetch " + id + " --out " + out + onCluster)
		sh.wantAsUndisturbed(out, job)
		if s3.count() == bare {
			t.Error("the bucket holds no blob")
		}
		sh.run("jobs delete " + id + onCluster)
	}
	sh.wantAbsent("data/blobs")
	sh.await("the bucket is emptied", func() bool { return s3.count() == bare })
}

func TestJobOutlastsAnOutageOfS3ButNotARefusal(t *testing.T) {
	sh := newShell(t)
	s3 := sh.startS3()
	sh.coordinator(s3.flags)
	worker := sh.worker("")
	command := tinySample + " --seed 1 --out a" + onCluster

	s3.outage.Store(http.StatusForbidden)
	sh.start(command).exits(exitFailed, "bucket results", "Denied")

	s3.outage.Store(http.StatusNotImplemented) // Unlike 503, it is not retried within one call, which saves seconds here.
	before, client := strings.Count(worker.stderr.String(), "bucket results"), sh.start(command)
	sh.await("more tries than a task has", func() bool {
		return client.hasEnded() || strings.Count(worker.stderr.String(), "bucket results") > before+3
	})
	s3.outage.Store(0)
	client.succeeds()
	sh.wantAsUndisturbed("a", tinySample+" --seed 1")
}

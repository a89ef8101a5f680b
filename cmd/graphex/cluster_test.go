//go:build unix

package main

import (
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/access"
)

const (
	coordinatorOn = "coordinator --listen 127.0.0.1:0 --data "
	// onCluster sends a command to the coordinator that [shell.coordinator] starts.
	onCluster = " --coordinator @data/address"
)

// coordinator starts one on the directory "data", and gives the shell its token.
func (sh *shell) coordinator(flags string) *process {
	sh.Helper()
	p := sh.start(coordinatorOn + "data " + flags)
	p.says("leading")
	sh.token = strings.TrimSpace(sh.read("data/token"))
	return p
}

// worker starts one with a single thread, and waits until it has joined.
func (sh *shell) worker(flags string) *process {
	sh.Helper()
	before := sh.workerIDs()
	p := sh.start("worker --threads 1 --token-file data/worker-token " + flags + onCluster)
	sh.await("the worker joins", func() bool {
		return p.hasEnded() || slices.ContainsFunc(sh.workerIDs(), func(id string) bool { return !slices.Contains(before, id) })
	})
	return p
}

func (sh *shell) workerIDs() (ids []string) {
	sh.Helper()
	var list struct{ Workers []struct{ ID string } }
	sh.decode("workers"+onCluster, &list)
	for _, w := range list.Workers {
		ids = append(ids, w.ID)
	}
	return ids
}

func (sh *shell) detach(job string) string {
	sh.Helper()
	return strings.TrimSpace(sh.run(job + " --detach" + onCluster))
}

// dial connects as a client in another language would: with ca.pem, and the token that the shell has now.
func (sh *shell) dial() *grpc.ClientConn {
	sh.Helper()
	trust, err := credentials.NewClientTLSFromFile(sh.path("data/ca.pem"), access.ServerName)
	sh.check(err)
	return sh.dialWith(grpc.WithTransportCredentials(trust), grpc.WithPerRPCCredentials(bearer(sh.token)))
}

func (sh *shell) dialWith(options ...grpc.DialOption) *grpc.ClientConn {
	sh.Helper()
	conn, err := grpc.NewClient(strings.TrimSpace(sh.read("data/address")), append(options, grpc.WithNoProxy())...)
	sh.check(err)
	sh.Cleanup(func() { _ = conn.Close() })
	return conn
}

// awaitJob returns a job once it has ended or meets a condition.
func (sh *shell) awaitJob(id string, ready func(*pb.Job) bool) (job *pb.Job) {
	sh.Helper()
	jobs := pb.NewJobServiceClient(sh.dial())
	sh.await("job "+id+" is ready", func() bool {
		found, err := jobs.GetJob(sh.Context(), &pb.GetJobRequest{Id: id})
		sh.check(err)
		job = found.GetJob()
		return job.GetEndTime() != nil || ready(job)
	})
	return job
}

func TestSameBytesOnAnyThreadsAndWorkers(t *testing.T) {
	for name, job := range map[string]string{
		"sample":      splitSample,
		"given nodes": "sample --given-nodes graph/nodes.csv --gamma 1 --multiplicities --seed 4",
		"fit":         anyFit,
		"spatial fit": shortFit + " --locations graph/nodes.csv",
	} {
		t.Run(name, func(t *testing.T) {
			sh := newShell(t).smallGraph()
			sh.run(job + " --threads 1 --out one-thread")
			want := sh.files("one-thread")
			sh.run(job + " --threads 3 --out three-threads")
			sh.wantFiles("three-threads", want)

			sh.coordinator("")
			for _, out := range []string{"one-worker", "two-workers"} {
				sh.worker("")
				sh.run(job + " --out " + out + onCluster)
				sh.wantFiles(out, want)
			}
		})
	}
}

func TestStateIsNotOpenedTwice(t *testing.T) {
	sh := newShell(t)
	sh.coordinator("")
	sh.refuses(coordinatorOn+"data", "another coordinator", "--data")
	sh.refuses("coordinator --data other --listen "+sh.read("data/address"), "--listen")
	sh.run("jobs list" + onCluster)
}

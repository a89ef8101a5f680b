package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"

	"github.com/graphex/graphex/coordinator"
	"github.com/graphex/graphex/coordinator/ledger"
	"github.com/graphex/graphex/shared/client"
	"github.com/graphex/graphex/shared/host"
	"github.com/graphex/graphex/shared/outdir"
	"github.com/graphex/graphex/worker"
)

// inProcess runs a coordinator and a worker, with their state in dir and no socket, for as long as use takes.
func inProcess(ctx context.Context, dir *outdir.Dir, threads int, use client.Attempt) error {
	quiet := slog.New(slog.DiscardHandler)
	records := ledger.Embedded(dir.EtcdDir(), die)
	defer records.Close()
	server, pipe := coordinator.NewServer(), bufconn.Listen(64<<10)
	defer server.Stop()
	go func() { _ = server.Serve(pipe) }() // It ends with Stop.
	conn, err := client.Dial("in-process", grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return pipe.DialContext(ctx) }))
	if err != nil {
		return err
	}
	defer conn.Close()

	// The coordinator outlasts an interrupt, to hear of the worker's last checkpoints.
	leading, resign := context.WithCancel(context.WithoutCancel(ctx))
	defer resign()
	term, err := server.Begin(leading, coordinator.Config{Kinds: catalogue, Ledger: records, Blobs: dir.Blobs, Log: quiet, InProcess: true})
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var keeping, working sync.WaitGroup
	keeping.Go(func() { stop(term.KeepRecords()) })
	working.Go(func() {
		direct := *conn // The worker's blobs need not cross the pipe.
		direct.Blobs = dir.Blobs
		stop(worker.Run(ctx, &direct, worker.Config{
			Kinds: catalogue, Threads: threads, Memory: host.Memory(), CheckpointEvery: checkpointEvery, Log: quiet,
		}))
	})
	if err = use(ctx, conn); err != nil {
		err = cmp.Or(context.Cause(ctx), err)
	}
	stop(nil)
	working.Wait()
	resign()
	keeping.Wait()
	if dir.Resumable() {
		return cmp.Or(term.Flush(), err)
	}
	return err
}

// die ends the process when embedded etcd cannot go on.
func die(err error) {
	fmt.Fprintln(os.Stderr, "graphex:", err)
	os.Exit(exitFailed)
}

//go:build unix

// Command load measures how fast one coordinator gets empty tasks through many workers, and what memory it needs.
// The coordinator is this process. The workers are real ones, each with its own TLS connection, in a second process.
//
//	go run ./scripts/load -workers 1000 -tasks 1000000
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"log/slog"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/graphex/graphex/coordinator"
	"github.com/graphex/graphex/shared/access"
	"github.com/graphex/graphex/shared/client"
	"github.com/graphex/graphex/worker"
)

// load holds the settings of a run.
type load struct {
	kind                emptyKind
	workers             int
	etcd, profile, data string
}

var warnings = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))

func main() {
	var l load
	flag.IntVar(&l.workers, "workers", 1000, "workers, of one thread each")
	flag.IntVar(&l.kind.tasks, "tasks", 1_000_000, "tasks in the job")
	flag.IntVar(&l.kind.stage, "stage", 10_000, "tasks in each of its stages")
	flag.StringVar(&l.etcd, "etcd", "", "client URLs of an empty etcd to use instead of the embedded one")
	flag.StringVar(&l.profile, "profile", "", "file for a CPU profile of the coordinator")
	flag.StringVar(&l.data, "work-for", "", "be the second process, for the coordinator with this data directory")
	flag.Parse()
	if min(l.workers, l.kind.tasks, l.kind.stage) < 1 {
		log.Fatal("-workers, -tasks and -stage must be positive")
	}
	run := l.coordinate
	if l.data != "" {
		run = l.work
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func (l *load) coordinate(ctx context.Context) (err error) {
	if l.data, err = os.MkdirTemp("", "graphex-load"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(l.data)) }()
	if _, err := access.OpenAuthority(l.data); err != nil { // The others need their tokens at once.
		return err
	}
	cluster, err := l.cluster(access.ClientTokenFile)
	if err != nil {
		return err
	}
	options := coordinator.Options{
		Listen: "127.0.0.1:0", Data: l.data, Kinds: l.kind.catalogue, Log: warnings, Die: func(err error) { log.Fatal(err) },
	}
	if l.etcd != "" {
		options.Etcd.Endpoints = strings.Split(l.etcd, ",")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return coordinator.Serve(ctx, options) })
	group.Go(func() error {
		defer stop()
		return l.withWorkers(func() error { return cluster.Do(ctx, l.measure) })
	})
	return group.Wait()
}

func (l *load) withWorkers(run func() error) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	workers := exec.Command(self, append(os.Args[1:], "-work-for", l.data)...)
	workers.Stderr = os.Stderr
	if err := workers.Start(); err != nil {
		return err
	}
	return errors.Join(run(), workers.Process.Signal(os.Interrupt), workers.Wait())
}

func (l *load) work(ctx context.Context) error {
	cluster, err := l.cluster(access.WorkerTokenFile)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for range l.workers {
		group.Go(func() error {
			return worker.Run(ctx, cluster, worker.Config{Kinds: l.kind.catalogue, Threads: 1, Memory: 1 << 30, Log: warnings})
		})
	}
	return group.Wait()
}

func (l *load) cluster(tokenFile string) (*client.Remote, error) {
	token, err := access.LoadToken(filepath.Join(l.data, tokenFile))
	return &client.Remote{
		Addresses: "@" + filepath.Join(l.data, coordinator.AddressFile), Token: token,
		Patience: time.Minute, Loyalty: time.Minute, Log: slog.New(slog.DiscardHandler),
	}, err
}

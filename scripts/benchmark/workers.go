//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// workers times a hundred million edges through a coordinator, as one-thread workers join it.
func (b *bench) workers(ctx context.Context) error {
	address, err := freeAddress(ctx)
	if err != nil {
		return err
	}
	var running []*exec.Cmd
	defer func() {
		for _, process := range slices.Backward(running) {
			_ = process.Process.Signal(os.Interrupt) // It may have ended already.
			_ = process.Wait()
		}
	}()
	start := func(args ...string) error {
		process := exec.CommandContext(ctx, b.graphex, args...)
		if err := process.Start(); err != nil {
			return err
		}
		running = append(running, process)
		return nil
	}

	data := filepath.Join(b.scratch, "coordinator")
	connect := []string{"--coordinator", address, "--token-file", filepath.Join(data, "token")}
	if err := start("coordinator", "--listen", address, "--data", data); err != nil {
		return err
	}
	printHeader("Workers", "Seconds", "M edges/s", "Speed-up")
	var alone float64
	for workers := 1; workers <= 2; workers++ {
		if err := b.awaitCoordinator(ctx, connect); err != nil {
			return err
		}
		if err := start(append([]string{"worker", "--threads", "1"}, connect...)...); err != nil {
			return err
		}
		m, err := b.freshJobs(ctx, workers, connect)
		if err != nil {
			return err
		}
		if workers == 1 {
			alone = m.rate()
		}
		fmt.Printf("| %d | %.2f | %.1f | %.2f |\n", workers, m.seconds, m.rate(), m.rate()/alone)
	}
	return nil
}

// freshJobs gives each run a seed of its own, because a coordinator does not compute the same job twice.
func (b *bench) freshJobs(ctx context.Context, round int, connect []string) (measurement, error) {
	once, runs := *b, make([]measurement, b.repeats)
	once.repeats = 1
	for i := range runs {
		var err error
		seed := strconv.Itoa(round*b.repeats + i)
		if runs[i], err = once.job(ctx, peerModels[0].command(10)+" --format none --seed "+seed, connect...); err != nil {
			return measurement{}, err
		}
	}
	return medianOf(runs), nil
}

func (b *bench) awaitCoordinator(ctx context.Context, connect []string) error {
	for range 50 {
		if exec.CommandContext(ctx, b.graphex, append([]string{"workers"}, connect...)...).Run() == nil {
			return nil
		}
		time.Sleep(100 * time.Millisecond)
	}
	return errors.New("the coordinator did not start")
}

func freeAddress(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// workload is a job, and the share of a core at which the workers take half a minute or more over it.
type workload struct {
	name, command string
	cpu           float64
}

const network = "sample --nodes 300 --edges 1200 --seed 1 --out network"

var workloads = []workload{
	{"sample", "sample --nodes 5e5 --edges 1e7 --dim 3 --seed 2", 0.03},
	{"fit", "fit network/edges.csv --locations network/nodes.csv --draws 3000 --seed 3", 0.05},
	// One ladder has to spread over the workers.
	{"tempered", "fit network/edges.csv --locations network/nodes.csv --chains 1 --replicas 3 --draws 1500 --seed 4", 0.1},
}

// graphex runs a command line in the scratch directory.
func (s *stack) graphex(ctx context.Context, line string) error {
	cmd := exec.CommandContext(ctx, s.program(), strings.Fields(line)...)
	cmd.Dir = s.scratch
	const notConverged = 3 // These fits are short.
	if _, err := output(cmd); cmd.ProcessState.ExitCode() != notConverged {
		return err
	}
	return nil
}

func (s *stack) onCluster() string {
	return " --token-file " + filepath.Base(s.tokenFile()) + " --coordinator " + strings.Join(s.addresses, ",")
}

// prepare builds the image, and runs each job undisturbed, without a cluster.
func (t *trial) prepare(ctx context.Context) error {
	log.Print("building, and running the jobs undisturbed")
	if err := t.stack.build(ctx); err != nil {
		return err
	}
	lines := []string{network}
	for _, w := range workloads {
		lines = append(lines, w.command+" --out undisturbed-"+w.name)
	}
	for _, line := range lines {
		if err := t.stack.graphex(ctx, line); err != nil {
			return err
		}
	}
	return nil
}

// runDisturbed takes a job through at most about quota faults. One client waits for it throughout, unaided.
func (t *trial) runDisturbed(ctx context.Context, w workload, quota int) error {
	if err := t.stack.throttle(ctx, w.cpu); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ended := make(chan error, 1)
	clientEnded := func() bool { return len(ended) > 0 }
	go func() { ended <- t.stack.graphex(ctx, w.command+" --out disturbed"+t.stack.onCluster()) }()
	if err := t.disturb(ctx, w, quota, clientEnded); err != nil {
		return err
	}
	if err := errors.Join(t.stack.throttle(ctx, 1), t.awaitEnd(ctx, clientEnded)); err != nil {
		return err
	}
	if err := <-ended; err != nil {
		return err
	}
	got, want := filepath.Join(t.scratch, "disturbed"), filepath.Join(t.scratch, "undisturbed-"+w.name)
	if differences, err := exec.CommandContext(ctx, "diff", "--recursive", "--brief", "--exclude", ".graphex", got, want).CombinedOutput(); err != nil {
		return fmt.Errorf("the output is not the undisturbed one: %w\n%s", err, differences)
	}
	log.Printf("%s: the same bytes", w.name)
	t.tally.identical[w.name]++
	return errors.Join(os.RemoveAll(got), t.deleteJob(ctx))
}

// awaitEnd waits for as long as the job moves on, however slow the machine is.
func (t *trial) awaitEnd(ctx context.Context, clientEnded func() bool) (err error) {
	for furthest := -1.0; err == nil && !clientEnded(); {
		err = await(ctx, "the job moves on or its client ends", func() bool {
			before := furthest
			furthest = max(furthest, t.stack.look(ctx).job.GetProgress().GetFraction())
			return furthest > before || clientEnded()
		})
		sleep(ctx, pollInterval)
	}
	return err
}

// deleteJob makes the cluster compute the job anew next time.
func (t *trial) deleteJob(ctx context.Context) error {
	return await(ctx, "the job is deleted", func() bool {
		seen := t.stack.look(ctx)
		if seen.job != nil {
			_ = t.stack.graphex(ctx, "jobs delete "+seen.job.GetId()+t.stack.onCluster()) // The next look tells.
		}
		return seen.leader != nil && seen.job == nil
	})
}

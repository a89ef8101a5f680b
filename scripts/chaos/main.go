// Command chaos disturbs the containers of docker-compose.yml while they run jobs, and checks that every job still
// writes the bytes of an undisturbed run. Run it from the root of the repository:
//
//	go run ./scripts/chaos -faults 200
//
// It needs Linux, Docker, Compose, and the images BASE_IMAGE and ETCD_IMAGE, which scripts/chaos/with-stand-ins can make.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

// faultsInOneRun stops a task that takes no checkpoints from drawing all the faults, by starting again after each.
const faultsInOneRun = 20

// trial is one run of the script.
type trial struct {
	faults int
	// longest is the most time for which a fault lasts.
	longest time.Duration
	scratch string

	stack  *stack
	dealer *dealer
	tally  tally
}

func main() {
	t := trial{tally: newTally()}
	seed := flag.Uint64("seed", 1, "seed of the faults' order and lengths")
	flag.IntVar(&t.faults, "faults", 200, "least number of faults, shared evenly among the kinds of job")
	flag.DurationVar(&t.longest, "longest", 12*time.Second, "longest fault; one under 10s may end before any lease does")
	only := flag.String("only", "", "run one kind of job alone: sample, fit or tempered")
	flag.Parse()
	if workloads = slices.DeleteFunc(workloads, func(w workload) bool { return *only != "" && w.name != *only }); len(workloads) == 0 {
		log.Fatalf("there is no job %q", *only)
	}
	log.SetFlags(log.Ltime)
	t.dealer = &dealer{random: rand.New(rand.NewPCG(*seed, 0))}
	err := t.run()
	t.tally.print()
	if err != nil {
		log.Fatalf("seed %d failed: %v\nThe logs and outputs are in %s", *seed, err, t.scratch)
	}
}

func (t *trial) run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if t.scratch, err = os.MkdirTemp("", "graphex-chaos"); err != nil {
		return err
	}
	if t.stack, err = newStack(t.scratch); err != nil {
		return err
	}
	defer func() {
		if err = errors.Join(err, t.stack.down(context.WithoutCancel(ctx))); err == nil {
			err = os.RemoveAll(t.scratch)
		}
	}()
	if err := t.prepare(ctx); err != nil {
		return err
	}
	if err := t.stack.up(ctx); err != nil {
		return err
	}
	share := (t.faults + len(workloads) - 1) / len(workloads)
	for more := true; more; {
		more = false
		for _, w := range workloads {
			if left := share - t.tally.during[w.name]; left > 0 {
				if err := t.runDisturbed(ctx, w, min(left, faultsInOneRun)); err != nil {
					return fmt.Errorf("%s: %w", w.name, err)
				}
				more = true
			}
		}
	}
	return nil
}

// output runs a command, and puts what it says on standard error into its error.
func output(cmd *exec.Cmd) (string, error) {
	var complaint strings.Builder
	cmd.Stderr = &complaint
	text, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", strings.Join(cmd.Args, " "), err, strings.TrimSpace(complaint.String()))
	}
	return strings.TrimSpace(string(text)), err
}

const pollInterval = 200 * time.Millisecond

// await polls a condition for far longer than any recovery takes on a loaded machine.
func await(ctx context.Context, what string, happened func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	for !happened() {
		if sleep(ctx, pollInterval); ctx.Err() != nil {
			return fmt.Errorf("waited in vain until %s: %w", what, ctx.Err())
		}
	}
	return nil
}

func sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
}

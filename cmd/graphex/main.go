// Graphex samples and fits sparse spatial random graphs, on one machine or on a cluster.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/graphex/graphex/shared/fault"
)

const (
	exitFailed       = 1
	exitBadInput     = 2
	exitNotConverged = 3
)

var errNotConverged = errors.New("the results are written, but the fit has not converged")

func main() {
	// A large heap is mostly arrays without pointers, which cost little to collect often. By default it could double.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the process at once.
	if err := execute(ctx, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "graphex:", err)
		os.Exit(exitStatus(err))
	}
}

func exitStatus(err error) int {
	switch {
	case errors.Is(err, errNotConverged):
		return exitNotConverged
	case fault.IsBadInput(err):
		return exitBadInput
	default:
		return exitFailed
	}
}

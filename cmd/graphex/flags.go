package main

import (
	"errors"
	"log/slog"
	"math"
	"os"
	"runtime"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/host"
)

const maxThreads = 4096

func addThreadsFlag(cmd *cobra.Command) *int {
	// Go heeds affinity and control groups, but a Slurm site may enforce neither.
	allotted := runtime.GOMAXPROCS(0)
	if slurm, err := strconv.Atoi(os.Getenv("SLURM_CPUS_PER_TASK")); err == nil && slurm > 0 {
		allotted = min(allotted, slurm)
	}
	threads := cmd.Flags().Int("threads", allotted, "tasks to run at once in this process")
	cmd.Flags().Lookup("threads").DefValue = "the CPUs allotted to it"
	return threads
}

func checkThreads(threads int) error {
	if threads < 1 || threads > maxThreads {
		return fault.BadInput("--threads is %d: give from 1 to %d", threads, maxThreads)
	}
	return nil
}

// size is a flag's number of bytes.
type size int64

func addSizeFlag(cmd *cobra.Command, name string, value size, usage string) *size {
	cmd.Flags().Var(&value, name, usage)
	return &value
}

func (s *size) Set(text string) error {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes == 0 || bytes > math.MaxInt64 {
		return errors.New("give a positive size such as 500MB or 8GiB")
	}
	*s = size(bytes)
	return nil
}

func (s *size) String() string {
	if *s == 0 {
		return "0"
	}
	return host.Size(int64(*s))
}

func (*size) Type() string { return "size" }

func addLogFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("log-json", false, "log JSON objects instead of key=value lines")
}

func newLog(cmd *cobra.Command) *slog.Logger {
	if asJSON, _ := cmd.Flags().GetBool("log-json"); asJSON {
		return slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), nil))
	}
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
}

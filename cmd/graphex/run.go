package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
	"github.com/graphex/graphex/shared/kinds"
	"github.com/graphex/graphex/shared/outdir"
)

var catalogue job.Catalogue = kinds.Of

// specBuilder makes a specification from a command's arguments and flags. It leaves the seed unset, and
// gives each local file as an Input with its path for a name and no blob.
type specBuilder func(args []string) (*pb.JobSpec, error)

// resultPrinter shows a finished job to a person.
type resultPrinter func(w io.Writer, spec *pb.JobSpec, result *pb.JobResult) error

// jobRun is a command that runs a job into a directory.
type jobRun struct {
	*outFlags
	*clusterFlags
	cmd     *cobra.Command
	seed    uint64
	threads *int
	detach  bool
}

// runsJob makes cmd run a job, here or on a cluster, and gives it the flags common to such commands.
func runsJob(cmd *cobra.Command, build specBuilder, show resultPrinter) *cobra.Command {
	r := &jobRun{cmd: cmd, outFlags: addOutFlags(cmd), threads: addThreadsFlag(cmd), clusterFlags: addClusterFlags(cmd)}
	cmd.Flags().Uint64Var(&r.seed, "seed", 0, "seed of the random streams, below 2^53 (default: that of --out, or a fresh one)")
	cmd.Flags().BoolVar(&r.detach, "detach", false, "submit the job to --coordinator, print its id and return")
	cmd.MarkFlagsOneRequired("out", "detach")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		spec, err := build(args)
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("seed") {
			spec.Seed = &r.seed
		}
		if r.detach && r.coordinator == "" {
			return fault.BadInput("--detach leaves a job on a cluster: give --coordinator")
		}
		if err := errors.Join(catalogue.Validate(spec), checkThreads(*r.threads)); err != nil {
			return err
		}
		if r.out == "" && r.detach { // The inputs still need a place to wait for their upload.
			if r.out, err = os.MkdirTemp("", "graphex"); err != nil {
				return err
			}
			defer func() { _ = os.RemoveAll(r.out) }()
		}
		return r.inDirectory(func(dir *outdir.Dir) error { return r.run(cmd.Context(), dir, spec, show) })
	}
	return cmd
}

func (r *jobRun) run(ctx context.Context, dir *outdir.Dir, spec *pb.JobSpec, show resultPrinter) error {
	if err := dir.StoreInputs(ctx, spec); err != nil {
		return err
	}
	if dir.Holds(spec) && !r.detach {
		fmt.Fprintf(r.cmd.ErrOrStderr(), "%s already holds this job's results.\n", r.out)
		return r.printResult(r.cmd, dir, show)
	}
	if err := dir.Claim(spec, catalogue.FileNames(spec), r.overwrite); err != nil {
		return err
	}
	var err error
	switch {
	case r.detach:
		return r.submitOnly(dir, spec)
	case r.coordinator == "":
		err = r.runHere(ctx, dir, spec)
	default:
		err = r.runOnCluster(ctx, dir, spec)
	}
	if err != nil {
		return err
	}
	return r.printResult(r.cmd, dir, show)
}

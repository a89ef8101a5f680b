package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// specBuilder makes a specification from a command's arguments and flags. It leaves the seed unset, and
// gives each local file as an Input with its path for a name and no blob.
type specBuilder func(args []string) (*pb.JobSpec, error)

// resultPrinter shows a finished job to a person.
type resultPrinter func(w io.Writer, spec *pb.JobSpec, result *pb.JobResult) error

// runsJob makes cmd run a job, here or on a cluster, and gives it the flags common to such commands.
func runsJob(cmd *cobra.Command, _ specBuilder, _ resultPrinter) *cobra.Command {
	cmd.RunE = func(*cobra.Command, []string) error { return errors.New("this build cannot run jobs") }
	return cmd
}

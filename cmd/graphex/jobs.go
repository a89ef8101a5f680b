package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/client"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
)

func jobsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "jobs", Short: "List, watch, fetch and manage a cluster's jobs",
		Example: "  graphex jobs list --coordinator head:7420 --token-file cluster/token",
		Args:    cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	f := addClusterFlags(cmd)
	cmd.AddCommand(
		f.listJobsCommand(),
		f.jobCommand("show", "Describe a job, and say why it waits", getJob),
		f.watchCommand(),
		f.fetchCommand(),
		f.jobCommand("cancel", "Stop a job, and keep its work",
			func(ctx context.Context, conn *client.Conn, id string) (jobResponse, error) {
				return conn.Jobs.CancelJob(ctx, &pb.CancelJobRequest{Id: id})
			}),
		f.jobCommand("resume", "Carry on with a job that was cancelled or failed",
			func(ctx context.Context, conn *client.Conn, id string) (jobResponse, error) {
				return conn.Jobs.ResumeJob(ctx, &pb.ResumeJobRequest{Id: id})
			}),
		f.extendCommand(),
		f.deleteCommand(),
	)
	return cmd
}

type jobResponse interface{ GetJob() *pb.Job }

func getJob(ctx context.Context, conn *client.Conn, id string) (jobResponse, error) {
	return conn.Jobs.GetJob(ctx, &pb.GetJobRequest{Id: id})
}

func newJobCommand(name, short, exampleFlags string) *cobra.Command {
	return &cobra.Command{
		Use: name + " JOB", Short: short, Args: cobra.ExactArgs(1),
		Example: fmt.Sprintf("  graphex jobs %s 5f0c2a9e41b7d3c8 %s--coordinator head:7420", name, exampleFlags),
	}
}

// jobCommand makes a call about one job, and describes the job.
func (f *clusterFlags) jobCommand(
	name, short string, call func(ctx context.Context, conn *client.Conn, id string) (jobResponse, error),
) *cobra.Command {
	cmd := newJobCommand(name, short, "")
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return f.call(cmd, func(ctx context.Context, conn *client.Conn) error {
			response, err := call(ctx, conn, args[0])
			if err != nil {
				return err
			}
			return printJob(cmd.OutOrStdout(), response.GetJob(), *asJSON)
		})
	}
	return cmd
}

func (f *clusterFlags) extendCommand() *cobra.Command {
	var draws int32
	cmd := f.jobCommand("extend", "Continue a finished fit to more draws",
		func(ctx context.Context, conn *client.Conn, id string) (jobResponse, error) {
			found, err := getJob(ctx, conn, id)
			if err != nil {
				return nil, err
			}
			spec := found.GetJob().GetSpec()
			if !job.SetDraws(spec, draws) {
				return nil, fault.BadInput("job %s is a %s, which has no draws to extend", id, job.KindName(spec))
			}
			return conn.Jobs.ExtendJob(ctx, &pb.ExtendJobRequest{Id: id, Spec: spec})
		})
	cmd.Example += " --draws 5000"
	cmd.Flags().Int32Var(&draws, "draws", 0, "draws that each chain will have in all")
	_ = cmd.MarkFlagRequired("draws") // It fails only for an unknown flag.
	return cmd
}

func (f *clusterFlags) deleteCommand() *cobra.Command {
	cmd := newJobCommand("delete", "Forget a job that has ended, and free its files", "")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return f.call(cmd, func(ctx context.Context, conn *client.Conn) error {
			_, err := conn.Jobs.DeleteJob(ctx, &pb.DeleteJobRequest{Id: args[0]})
			return err
		})
	}
	return cmd
}

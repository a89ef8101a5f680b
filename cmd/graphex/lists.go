package main

import (
	"context"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/client"
	"github.com/graphex/graphex/shared/host"
	"github.com/graphex/graphex/shared/job"
)

func (f *clusterFlags) listJobsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "list", Short: "List the jobs, newest first", Args: cobra.NoArgs,
		Example: "  graphex jobs list --coordinator head:7420",
	}
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		all, err := allPages(cmd, f, func(ctx context.Context, conn *client.Conn, token string) (*pb.ListJobsResponse, error) {
			return conn.Jobs.ListJobs(ctx, &pb.ListJobsRequest{PageToken: token})
		})
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), all)
		}
		table := newTable(cmd.OutOrStdout())
		fmt.Fprintln(table, "JOB\tKIND\tSTATE\tDONE\tSUBMITTED")
		for _, j := range all.GetJobs() {
			fmt.Fprintf(table, "%s\t%s\t%s\t%.0f%%\t%s\n", j.GetId(), job.KindName(j.GetSpec()), job.StateName(j.GetState()),
				100*j.GetProgress().GetFraction(), j.GetCreateTime().AsTime().Local().Format(time.DateTime))
		}
		return table.Flush()
	}
	return cmd
}

func workersCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "workers", Short: "List a cluster's workers", Args: cobra.NoArgs,
		Example: "  graphex workers --coordinator head:7420 --token-file cluster/token",
	}
	f, asJSON := addClusterFlags(cmd), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		all, err := allPages(cmd, f, func(ctx context.Context, conn *client.Conn, token string) (*pb.ListWorkersResponse, error) {
			return conn.Workers.ListWorkers(ctx, &pb.ListWorkersRequest{PageToken: token})
		})
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), all)
		}
		table := newTable(cmd.OutOrStdout())
		fmt.Fprintln(table, "WORKER\tHOST\tTHREADS\tRUNNING\tMEMORY\tJOINED")
		for _, w := range all.GetWorkers() {
			fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%s\t%s\n", w.GetId(), w.GetHost(), w.GetThreads(), w.GetRunningTasks(),
				host.Size(w.GetMemory()), w.GetJoinTime().AsTime().Local().Format(time.DateTime))
		}
		return table.Flush()
	}
	return cmd
}

type listPage interface {
	proto.Message
	GetNextPageToken() string
}

// allPages merges the pages of a list into one.
func allPages[P listPage](
	cmd *cobra.Command, f *clusterFlags, get func(ctx context.Context, conn *client.Conn, token string) (P, error),
) (all P, err error) {
	err = f.call(cmd, func(ctx context.Context, conn *client.Conn) (err error) {
		for all, err = get(ctx, conn, ""); err == nil && all.GetNextPageToken() != ""; {
			token, message := all.GetNextPageToken(), all.ProtoReflect()
			message.Clear(message.Descriptor().Fields().ByName("next_page_token"))
			var next P
			next, err = get(ctx, conn, token)
			proto.Merge(all, next)
		}
		return err
	})
	return all, err
}

func newTable(w io.Writer) *tabwriter.Writer {
	return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
}

func printJob(w io.Writer, j *pb.Job, asJSON bool) error {
	if asJSON {
		return printJSON(w, j)
	}
	progress, table := j.GetProgress(), newTable(w)
	fmt.Fprintf(table, "job\t%s\nkind\t%s\nseed\t%d\nstate\t%s\n", j.GetId(), job.KindName(j.GetSpec()), j.GetSpec().GetSeed(), job.StateName(j.GetState()))
	if j.GetResult() == nil {
		fmt.Fprintf(table, "progress\t%.0f%%; %s: %d of %d tasks finished, %d running\n", 100*progress.GetFraction(),
			progress.GetStage(), progress.GetFinishedTasks(), progress.GetTasks(), progress.GetRunningTasks())
	}
	if why := j.GetWaitingReason() + j.GetFailure().GetMessage(); why != "" {
		fmt.Fprintf(table, "why\t%s\n", why)
	}
	for _, file := range j.GetResult().GetFiles() {
		fmt.Fprintf(table, "file\t%s\n", file.GetName())
	}
	return table.Flush()
}

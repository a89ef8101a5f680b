package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/client"
	"github.com/graphex/graphex/shared/outdir"
)

// await makes calls that last as long as a job, with a progress bar.
func (f *clusterFlags) await(cmd *cobra.Command, attempt func(context.Context, *client.Conn, *progress) error) error {
	cluster, err := f.cluster(cmd)
	if err != nil {
		return err
	}
	bar := newProgress(cmd.ErrOrStderr())
	defer bar.clear()
	return cluster.Do(cmd.Context(), func(ctx context.Context, conn *client.Conn) error { return attempt(ctx, conn, bar) })
}

func (f *clusterFlags) watchCommand() *cobra.Command {
	cmd := newJobCommand("watch", "Show a job's progress until it ends", "")
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var done *pb.Job
		err := f.await(cmd, func(ctx context.Context, conn *client.Conn, bar *progress) (err error) {
			done, err = conn.Watch(ctx, args[0], func(update *pb.WatchJobResponse) error {
				bar.show(update.GetJob())
				return nil
			})
			return err
		})
		if err != nil {
			return err
		}
		return printJob(cmd.OutOrStdout(), done, *asJSON)
	}
	return cmd
}

func (f *clusterFlags) fetchCommand() *cobra.Command {
	cmd := newJobCommand("fetch", "Wait for a job, and download its results", "--out results ")
	out := addOutFlags(cmd)
	_ = cmd.MarkFlagRequired("out") // It fails only for an unknown flag.
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return out.inDirectory(func(dir *outdir.Dir) error {
			defer dir.Withdraw() // The job was submitted under another id than the claim's.
			err := f.await(cmd, func(ctx context.Context, conn *client.Conn, bar *progress) error {
				found, err := getJob(ctx, conn, args[0])
				if err != nil {
					return err
				}
				spec, fetch := found.GetJob().GetSpec(), outdir.FetchFrom(conn.Blobs)
				if err := dir.Claim(spec, catalogue.FileNames(spec), out.overwrite); err != nil {
					return err
				}
				done, err := dir.Await(ctx, conn, args[0], fetch, bar.show)
				if err != nil {
					return err
				}
				return dir.Install(ctx, done, fetch)
			})
			if err != nil {
				return err
			}
			return out.printResult(cmd, dir, func(io.Writer, *pb.JobSpec, *pb.JobResult) error { return nil })
		})
	}
	return cmd
}

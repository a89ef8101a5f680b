package main

import (
	"context"
	"errors"
	"fmt"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/client"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
	"github.com/graphex/graphex/shared/outdir"
)

func (r *jobRun) submitOnly(dir *outdir.Dir, spec *pb.JobSpec) error {
	var submitted *pb.Job
	err := r.call(r.cmd, func(ctx context.Context, conn *client.Conn) (err error) {
		submitted, err = dir.Submit(ctx, conn, spec)
		return err
	})
	if err != nil {
		dir.Withdraw()
		return err
	}
	if *r.asJSON {
		return printJSON(r.cmd.OutOrStdout(), submitted)
	}
	_, err = fmt.Fprintln(r.cmd.OutOrStdout(), submitted.GetId())
	return err
}

func (r *jobRun) runOnCluster(ctx context.Context, dir *outdir.Dir, spec *pb.JobSpec) error {
	cluster, err := r.cluster(r.cmd)
	if err != nil {
		dir.Withdraw()
		return err
	}
	last, err := r.follow(ctx, cluster, dir, spec, func(conn *client.Conn) outdir.Fetch { return outdir.FetchFrom(conn.Blobs) })
	if ctx.Err() != nil && last != nil {
		return fmt.Errorf("interrupted; job %s carries on: run the same command to rejoin it, or 'graphex jobs cancel %[1]s'", last.GetId())
	}
	return err
}

func (r *jobRun) runHere(ctx context.Context, dir *outdir.Dir, spec *pb.JobSpec) error {
	err := inProcess(ctx, dir, *r.threads, func(ctx context.Context, conn *client.Conn) error {
		fetch := outdir.FetchFrom(conn.Blobs)
		if dir.IsNew() { // This process wrote and hashed every blob itself.
			fetch = dir.Blobs.CopyTo
		}
		_, err := r.follow(ctx, conn, dir, spec, func(*client.Conn) outdir.Fetch { return fetch })
		return err
	})
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted; run the same command to resume")
	}
	return err
}

// follow takes a job from its submission to its files, and returns it as last seen.
func (r *jobRun) follow(
	ctx context.Context, cluster client.Cluster, dir *outdir.Dir, spec *pb.JobSpec, fetcher func(*client.Conn) outdir.Fetch,
) (last *pb.Job, err error) {
	bar := newProgress(r.cmd.ErrOrStderr())
	defer bar.clear()
	show := func(seen *pb.Job) {
		last = seen
		bar.show(seen)
	}
	err = cluster.Do(ctx, func(ctx context.Context, conn *client.Conn) error {
		for { // An unfinished job with fewer draws has to end before it can be extended.
			submitted, err := dir.Submit(ctx, conn, spec)
			if err != nil {
				return err
			}
			show(submitted)
			if !job.LeadsTo(submitted.GetSpec(), spec) {
				return fault.BadInput("%s holds this fit unfinished, with another --draws: finish it with the command "+
					"that began it, or add --overwrite to start afresh", r.out)
			}
			done, err := dir.Await(ctx, conn, submitted.GetId(), fetcher(conn), show)
			if err != nil {
				return err
			}
			if job.Draws(done.GetSpec()) == job.Draws(spec) {
				return dir.Install(ctx, done, fetcher(conn))
			}
		}
	})
	const barelyBegun = 0.01
	if last == nil || last.GetFailure().GetBadInput() && last.GetProgress().GetFraction() < barelyBegun {
		dir.Withdraw()
	}
	return last, err
}

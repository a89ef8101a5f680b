package outdir

import (
	"context"
	"io"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/client"
	"github.com/graphex/graphex/shared/job"
)

// Submit starts the claimed job, or carries on with it. It uploads only if the cluster lacks an input.
func (d *Dir) Submit(ctx context.Context, conn *client.Conn, spec *pb.JobSpec) (*pb.Job, error) {
	request := &pb.SubmitJobRequest{Spec: spec, RequestId: d.pending.GetRequestId()}
	submitted, err := conn.Jobs.SubmitJob(ctx, request)
	if status.Code(err) == codes.NotFound {
		if err = d.upload(ctx, conn.Blobs, spec); err == nil {
			submitted, err = conn.Jobs.SubmitJob(ctx, request)
		}
	}
	known := submitted.GetJob()
	switch {
	case err == nil && d.overwrite && known.GetResult() == nil && !job.LeadsTo(known.GetSpec(), spec):
		return d.startAfresh(ctx, conn, spec, known.GetId())
	case err != nil || !job.Ended(known):
		return known, err
	case known.GetResult() == nil:
		resumed, err := conn.Jobs.ResumeJob(ctx, &pb.ResumeJobRequest{Id: known.GetId()})
		return resumed.GetJob(), err
	default:
		extended, err := conn.Jobs.ExtendJob(ctx, &pb.ExtendJobRequest{Id: known.GetId(), Spec: spec})
		return extended.GetJob(), err
	}
}

// startAfresh submits the job under a new id, and then deletes the old one, which until then keeps the inputs alive.
func (d *Dir) startAfresh(ctx context.Context, conn *client.Conn, spec *pb.JobSpec, old string) (*pb.Job, error) {
	if _, err := conn.Jobs.CancelJob(ctx, &pb.CancelJobRequest{Id: old}); err != nil {
		return nil, err
	}
	if err := d.begin(spec); err != nil {
		return nil, err
	}
	submitted, err := d.Submit(ctx, conn, spec)
	if err == nil {
		_, err = conn.Jobs.DeleteJob(ctx, &pb.DeleteJobRequest{Id: old})
	}
	return submitted, err
}

func (d *Dir) upload(ctx context.Context, store blob.Store, spec *pb.JobSpec) error {
	for _, input := range job.Find[*pb.Input](spec) {
		if _, err := store.Put(ctx, func(w io.Writer) error { return blob.Copy(ctx, w, d.Blobs, input.GetBlob()) }); err != nil {
			return err
		}
	}
	return nil
}

// Await watches a job until it ends, and stages the pieces of its files as they are finished.
func (d *Dir) Await(ctx context.Context, conn *client.Conn, id string, fetch Fetch, show func(*pb.Job)) (*pb.Job, error) {
	early := map[string][]*pb.Blob{}
	return conn.Watch(ctx, id, func(update *pb.WatchJobResponse) error {
		show(update.GetJob())
		if err := d.CheckRoom(update.GetJob().GetResultSize()); err != nil {
			return err
		}
		for _, piece := range update.GetEarlyParts() {
			name := piece.GetName()
			early[name] = append(early[name], piece.GetParts()...)
			// Early pieces are only a head start. Install meets any real fault again.
			_ = d.Stage(ctx, &pb.File{Name: name, Parts: early[name]}, fetch)
		}
		return nil
	})
}

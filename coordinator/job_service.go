package coordinator

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"

	"google.golang.org/protobuf/proto"

	"github.com/graphex/graphex/coordinator/schedule"
	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
	"github.com/graphex/graphex/shared/version"
)

const maxSpecSize = 256 << 10

type jobService struct {
	pb.UnimplementedJobServiceServer
}

func (jobService) SubmitJob(ctx context.Context, request *pb.SubmitJobRequest) (*pb.SubmitJobResponse, error) {
	t, spec := termOf(ctx), request.GetSpec()
	if err := t.validate(ctx, spec); err != nil {
		return nil, err
	}
	if request.GetValidateOnly() {
		var err error
		t.read(func(s *schedule.Scheduler) { err = s.Check(spec) })
		return &pb.SubmitJobResponse{Job: &pb.Job{Spec: spec}}, err
	}
	// The id follows from the request's, so any leader recognises a repeat.
	hash := sha256.Sum256([]byte(cmp.Or(request.GetRequestId(), rand.Text())))
	id := hex.EncodeToString(hash[:8])
	submitted, err := t.change(ctx, id, func(s *schedule.Scheduler) error { return s.Submit(id, spec, job.FreshSeed()) })
	return &pb.SubmitJobResponse{Job: submitted}, err
}

func (t *Term) validate(ctx context.Context, spec *pb.JobSpec) error {
	if proto.Size(spec) > maxSpecSize {
		return fault.BadInput("the specification has %d bytes, and the limit is %d", proto.Size(spec), maxSpecSize)
	}
	for _, part := range job.Find[proto.Message](spec) {
		if len(part.ProtoReflect().GetUnknown()) > 0 {
			return fault.BadInput("the specification has an option that this coordinator, version %s, does not know: "+
				"leave it out, or upgrade the cluster", version.Number)
		}
	}
	if err := t.Kinds.Validate(spec); err != nil {
		return err
	}
	for _, input := range job.Find[*pb.Input](spec) {
		if err := t.Blobs.Pin(ctx, input.GetBlob()); err != nil {
			return fmt.Errorf("input %q must be uploaded first, and its blob given: %w", input.GetName(), err)
		}
	}
	return nil
}

// change applies a request to a job, and returns the job once the change is stored.
func (t *Term) change(ctx context.Context, id string, apply func(*schedule.Scheduler) error) (changed *pb.Job, err error) {
	t.update(func(s *schedule.Scheduler) { err = apply(s) })
	if err != nil {
		return nil, err
	}
	t.read(func(s *schedule.Scheduler) { changed, _ = s.Job(id) }) // There is none after a deletion.
	return changed, t.awaitSaved(ctx)
}

func (jobService) GetJob(ctx context.Context, request *pb.GetJobRequest) (response *pb.GetJobResponse, err error) {
	response = new(pb.GetJobResponse)
	termOf(ctx).read(func(s *schedule.Scheduler) { response.Job, err = s.Job(request.GetId()) })
	return response, err
}

func (jobService) ListJobs(ctx context.Context, request *pb.ListJobsRequest) (*pb.ListJobsResponse, error) {
	var jobs []*pb.Job
	termOf(ctx).read(func(s *schedule.Scheduler) { jobs = s.Jobs() })
	jobs, next, err := page(jobs, request, func(j *pb.Job) string {
		return fmt.Sprintf("%016x%s", math.MaxInt64-j.GetCreateTime().AsTime().UnixNano(), j.GetId())
	})
	for _, listed := range jobs {
		listed.Result = nil
	}
	return &pb.ListJobsResponse{Jobs: jobs, NextPageToken: next}, err
}

func (jobService) CancelJob(ctx context.Context, request *pb.CancelJobRequest) (*pb.CancelJobResponse, error) {
	id := request.GetId()
	cancelled, err := termOf(ctx).change(ctx, id, func(s *schedule.Scheduler) error { return s.Cancel(id) })
	return &pb.CancelJobResponse{Job: cancelled}, err
}

func (jobService) ResumeJob(ctx context.Context, request *pb.ResumeJobRequest) (*pb.ResumeJobResponse, error) {
	id := request.GetId()
	resumed, err := termOf(ctx).change(ctx, id, func(s *schedule.Scheduler) error { return s.Resume(id) })
	return &pb.ResumeJobResponse{Job: resumed}, err
}

func (jobService) ExtendJob(ctx context.Context, request *pb.ExtendJobRequest) (*pb.ExtendJobResponse, error) {
	t, id, spec := termOf(ctx), request.GetId(), request.GetSpec()
	if err := t.Kinds.Validate(spec); err != nil {
		return nil, err
	}
	extended, err := t.change(ctx, id, func(s *schedule.Scheduler) error { return s.Extend(id, spec) })
	return &pb.ExtendJobResponse{Job: extended}, err
}

func (jobService) DeleteJob(ctx context.Context, request *pb.DeleteJobRequest) (*pb.DeleteJobResponse, error) {
	id := request.GetId()
	_, err := termOf(ctx).change(ctx, id, func(s *schedule.Scheduler) error { return s.Delete(id) })
	return &pb.DeleteJobResponse{}, err
}

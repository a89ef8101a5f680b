package coordinator

import (
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/graphex/graphex/coordinator/schedule"
	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/client"
	"github.com/graphex/graphex/shared/job"
)

// watchInterval is how often progress is looked at. The end of a job is sent at once.
const watchInterval = 50 * time.Millisecond

func (jobService) WatchJob(request *pb.WatchJobRequest, stream grpc.ServerStreamingServer[pb.WatchJobResponse]) error {
	ctx, t := stream.Context(), termOf(stream.Context())
	var (
		last      *pb.Job
		sentAt    time.Time
		announced int
	)
	for {
		update, jobEnded, err := t.look(request.GetId(), announced)
		ended := job.Ended(update.GetJob())
		if ended {
			err = t.awaitSaved(ctx)
		}
		if err == nil && (!proto.Equal(update.GetJob(), last) || time.Since(sentAt) > client.Pulse) {
			last, sentAt, announced = update.GetJob(), time.Now(), announced+len(update.GetEarlyParts())
			err = stream.Send(update)
		}
		if err != nil || ended {
			return err
		}
		select {
		case <-time.After(watchInterval):
		case <-jobEnded:
		case <-t.over:
			return errNotLeading
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (t *Term) look(id string, announced int) (update *pb.WatchJobResponse, jobEnded <-chan struct{}, err error) {
	t.read(func(s *schedule.Scheduler) {
		update, jobEnded = &pb.WatchJobResponse{EarlyParts: s.EarlyParts(id, announced)}, t.jobEnded
		update.Job, err = s.Job(id)
	})
	return update, jobEnded, err
}

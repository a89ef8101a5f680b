package coordinator

import (
	"context"
	"errors"
	"io"

	"github.com/graphex/graphex/coordinator/schedule"
	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
)

// investigate applies the report of a failed task once it has checked the task's blobs. A damaged one can fail a
// task in any way before its hash is reached, and is then to blame instead.
func (t *Term) investigate(ctx context.Context, worker string, report *pb.WorkRequest) {
	var needs []*pb.Blob
	t.read(func(s *schedule.Scheduler) { needs = s.Needs(report.GetFinished().GetAttempt()) })
	for _, needed := range needs {
		if err := blob.Copy(ctx, io.Discard, t.Blobs, needed); blob.IsLost(err) {
			t.lose(ctx, needed, err)
		}
	}
	t.update(func(s *schedule.Scheduler) { s.Report(worker, report) })
}

// lose discards a blob that is damaged or gone, and reports whether a job needed it.
func (t *Term) lose(ctx context.Context, lost *pb.Blob, cause error) (needed bool) {
	if errors.Is(cause, blob.ErrDamaged) {
		if err := t.Blobs.Discard(ctx, lost); err != nil {
			t.Log.Warn("cannot remove a damaged blob", "cause", err)
		}
	}
	t.update(func(s *schedule.Scheduler) { needed = s.Lose(lost.GetSha256()) })
	if needed {
		t.events.lostBlobs.Inc()
		t.Log.Error("doing without a lost blob", "cause", cause)
	}
	return needed
}

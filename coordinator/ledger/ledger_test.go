package ledger

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"go.etcd.io/etcd/client/pkg/v3/transport"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/graphex/graphex/coordinator/ledger/etcdtest"
	"github.com/graphex/graphex/coordinator/schedule"
	pb "github.com/graphex/graphex/proto/graphex/v1"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startEtcd(t *testing.T) etcdtest.Server {
	t.Parallel()
	return etcdtest.Start(t, transport.TLSInfo{})
}

func leader(t *testing.T, etcd etcdtest.Server) *Ledger {
	t.Helper()
	l := Remote(RemoteConfig{Endpoints: []string{etcd.URL}})
	t.Cleanup(l.Close)
	_, resign, err := l.Lead(t.Context())
	check(t, err)
	t.Cleanup(resign)
	return l
}

// stageOf is a job that has just entered a stage, with tasks of some bytes each.
func stageOf(id string, stage int32, tasks, bytes int) schedule.Changes {
	changes := schedule.Changes{Jobs: []*pb.JobRecord{{Id: id, Stage: &pb.StageRecord{Number: stage}}}}
	task := &pb.Task{Input: &pb.Parcel{Message: &anypb.Any{Value: make([]byte, bytes)}}}
	for i := range tasks {
		changes.Tasks = append(changes.Tasks, &pb.TaskRecord{JobId: id, Stage: stage, Index: int32(i), Task: task})
	}
	return changes
}

// wantStored takes each job as "ID@STAGE:TASKS", counting the tasks of every stage.
func wantStored(t *testing.T, l *Ledger, want string) {
	t.Helper()
	jobs, tasks, err := l.Load(t.Context())
	check(t, err)
	counts := map[string]int{}
	for _, task := range tasks {
		counts[task.GetJobId()]++
	}
	var got []string
	for _, job := range jobs {
		got = append(got, fmt.Sprintf("%s@%d:%d", job.GetId(), job.GetStage().GetNumber(), counts[job.GetId()]))
		delete(counts, job.GetId())
	}
	if strings.Join(got, " ") != want || len(counts) > 0 {
		t.Errorf("etcd holds %v and the stray tasks %v, want %s", got, counts, want)
	}
}

func TestCommitsExceedATransactionAndLoadsAPage(t *testing.T) {
	l := leader(t, startEtcd(t))
	check(t, l.Commit(t.Context(), stageOf("many", 1, 2500, 10)))
	check(t, l.Commit(t.Context(), stageOf("large", 1, 5, 600<<10)))
	wantStored(t, l, "large@1:5 many@1:2500")
}

func TestRecordsGoWithTheirStageAndJob(t *testing.T) {
	l := leader(t, startEtcd(t))
	for _, changes := range []schedule.Changes{stageOf("a", 9, 3, 1), stageOf("ab", 1, 4, 1), stageOf("a", 10, 2, 1)} {
		check(t, l.Commit(t.Context(), changes))
	}
	wantStored(t, l, "a@10:2 ab@1:4")

	again := stageOf("a", 1, 1, 1)
	again.Deleted = []string{"a"}
	for range 2 {
		check(t, l.Commit(t.Context(), again))
		wantStored(t, l, "a@1:1 ab@1:4")
	}
}

func TestDeposedLeaderWritesNothing(t *testing.T) {
	etcd := startEtcd(t)
	old := leader(t, etcd)
	check(t, old.Commit(t.Context(), stageOf("a", 1, 1, 1)))
	_, err := etcd.Delete(t.Context(), leaderPrefix, clientv3.WithPrefix()) // As the end of its lease does.
	check(t, err)
	successor := leader(t, etcd)

	for _, err := range []error{old.Confirm(t.Context()), old.Commit(t.Context(), schedule.Changes{Deleted: []string{"a"}})} {
		if !errors.Is(err, ErrDeposed) {
			t.Errorf("got %v", err)
		}
	}
	wantStored(t, successor, "a@1:1")
}

func TestLateTransactionCannotUndoALaterOne(t *testing.T) {
	l := leader(t, startEtcd(t))
	check(t, l.Commit(t.Context(), stageOf("a", 1, 1, 1)))
	check(t, l.Commit(t.Context(), stageOf("a", 2, 1, 1)))
	l.sequence.Store(0) // The first arrives once more.
	if l.Commit(t.Context(), stageOf("a", 1, 1, 1)) == nil {
		t.Error("it was accepted")
	}
	wantStored(t, l, "a@2:1")
}

func TestSlowEmbeddedEtcdIsAskedAgain(t *testing.T) {
	for embedded, want := range map[bool]int{true: 2, false: 1} {
		synctest.Test(t, func(t *testing.T) {
			tries := 0
			got, _ := call(t.Context(), &Ledger{embedded: embedded}, func(ctx context.Context) (int, error) {
				if tries++; tries == 1 {
					<-ctx.Done()
				}
				return tries, ctx.Err()
			})
			if got != want {
				t.Errorf("embedded %v: %d tries", embedded, got)
			}
		})
	}
}

package ledger

import (
	"encoding/json"
	"os"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
)

// The records in testdata/format1.json, which maps etcd's keys to their values. The file is never written again.
var (
	fixtureParcel = &pb.Parcel{Message: &anypb.Any{TypeUrl: "kind", Value: []byte("own")}, Blobs: []*pb.Blob{{Sha256: "b1", Size: 2}}}
	fixtureJob    = &pb.JobRecord{
		Id: "5f0c", CreateTime: &timestamppb.Timestamp{Seconds: 3}, EndTime: &timestamppb.Timestamp{Seconds: 4}, Restarts: 1,
		Spec: &pb.JobSpec{Seed: new(uint64(5)), Kind: &pb.JobSpec_Fit{Fit: &pb.FitSpec{
			Edges: &pb.Input{Name: "edges.csv", Blob: &pb.Blob{Sha256: "b2", Size: 6}}, Gamma: new(1.5), Draws: new(int32(7)),
		}}},
		Stage:   &pb.StageRecord{Number: 8, Name: "sampling", State: fixtureParcel, Tasks: 10, WorkBefore: 11, WorkAfter: 12, ResultSize: 13},
		Result:  &pb.JobResult{Files: []*pb.File{{Name: "draws.csv", Parts: fixtureParcel.GetBlobs()}}},
		Failure: &pb.Failure{Message: "why", BadInput: true},
	}
	fixtureTask = &pb.TaskRecord{
		JobId: "5f0c", Stage: 8, Index: 9, Owner: "worker", Attempt: 14, Failures: 2, Output: fixtureParcel,
		Task:       &pb.Task{Input: fixtureParcel, Work: 15, Memory: 16, SharedMemory: 17, Group: 18},
		Checkpoint: &pb.Blob{Sha256: "b3", Size: 19}, PreviousCheckpoint: &pb.Blob{Sha256: "b4", Size: 20},
	}
)

func TestOpensFormat1(t *testing.T) {
	etcd := startEtcd(t)
	text, err := os.ReadFile("testdata/format1.json")
	check(t, err)
	var values map[string][]byte
	check(t, json.Unmarshal(text, &values))
	for key, value := range values {
		_, err := etcd.Put(t.Context(), key, string(value))
		check(t, err)
	}
	jobs, tasks, err := leader(t, etcd).Load(t.Context())
	if err != nil || len(jobs) != 1 || len(tasks) != 1 || !proto.Equal(jobs[0], fixtureJob) || !proto.Equal(tasks[0], fixtureTask) {
		t.Errorf("loaded %v and %v: %v", jobs, tasks, err)
	}
}

func TestRefusesALaterFormat(t *testing.T) {
	value, err := proto.Marshal(&pb.Record{FormatVersion: formatVersion + 1})
	check(t, err)
	if _, err := decode(value); !fault.IsBadInput(err) {
		t.Errorf("got %v", err)
	}
}

//go:build unix

package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/version"
)

// api is a coordinator as a gRPC client sees it.
type api struct {
	*shell
	pb.JobServiceClient
	pb.BlobServiceClient
	pb.WorkerServiceClient
}

func newAPI(t *testing.T) api {
	sh := newShell(t)
	sh.coordinator("")
	conn := sh.dial()
	return api{sh, pb.NewJobServiceClient(conn), pb.NewBlobServiceClient(conn), pb.NewWorkerServiceClient(conn)}
}

func sampleSpec(size float64) *pb.JobSpec {
	return &pb.JobSpec{Kind: &pb.JobSpec_Sample{Sample: &pb.SampleSpec{Model: &pb.Model{Size: &size}}}}
}

func fitSpec(edges *pb.Blob) *pb.JobSpec {
	return &pb.JobSpec{Kind: &pb.JobSpec_Fit{Fit: &pb.FitSpec{Edges: &pb.Input{Name: "graph/edges.csv", Blob: edges}, Draws: new(int32(40))}}}
}

func (a api) submit(spec *pb.JobSpec, requestID string) *pb.Job {
	a.Helper()
	submitted, err := a.SubmitJob(a.Context(), &pb.SubmitJobRequest{Spec: spec, RequestId: requestID})
	a.check(err)
	return submitted.GetJob()
}

func (a api) upload(content string) *pb.Blob {
	a.Helper()
	stream, err := a.UploadBlob(a.Context())
	a.check(err)
	for chunk := range slices.Chunk([]byte(content), 1<<20) {
		a.check(stream.Send(&pb.UploadBlobRequest{Data: chunk}))
	}
	uploaded, err := stream.CloseAndRecv()
	a.check(err)
	return uploaded.GetBlob()
}

func (a api) download(blob *pb.Blob) (string, error) {
	var content strings.Builder
	stream, err := a.DownloadBlob(a.Context(), &pb.DownloadBlobRequest{Blob: blob})
	for err == nil {
		var chunk *pb.DownloadBlobResponse
		chunk, err = stream.Recv()
		content.Write(chunk.GetData())
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return content.String(), err
}

func TestAPIRunsAFitFromUploadToDownload(t *testing.T) {
	a := newAPI(t)
	spec := fitSpec(a.upload(a.smallGraph().read("graph/edges.csv")))
	spec.Seed = new(uint64(3))
	stream, err := a.WatchJob(t.Context(), &pb.WatchJobRequest{Id: a.submit(spec, "").GetId()})
	a.check(err)
	last, err := stream.Recv()
	if last.GetJob().GetState() != pb.Job_STATE_WAITING {
		t.Fatalf("without a worker: %v, %v", last, err)
	}
	a.worker("")
	for update, err := stream.Recv(); !errors.Is(err, io.EOF); update, err = stream.Recv() {
		a.check(err)
		last = update
	}

	a.run(shortFit + " --out local")
	want := a.files("local")
	for _, file := range last.GetJob().GetResult().GetFiles() {
		var content strings.Builder
		for _, part := range file.GetParts() {
			piece, err := a.download(part)
			a.check(err)
			content.WriteString(piece)
		}
		a.write("downloaded/"+file.GetName(), content.String())
	}
	delete(want, "result.json")
	a.wantFiles("downloaded", want)
}

func TestSubmitIsIdempotent(t *testing.T) {
	a := newAPI(t)
	first, again := a.submit(sampleSpec(10), "request"), a.submit(sampleSpec(10), "request")
	if first.GetId() != again.GetId() || first.GetSpec().Seed == nil || !proto.Equal(first.GetSpec(), again.GetSpec()) {
		t.Errorf("a repeated request gave %v after %v", again, first)
	}
	_, err := a.SubmitJob(t.Context(), &pb.SubmitJobRequest{Spec: sampleSpec(11), RequestId: "request"})
	a.wantCode("another job under the same request id", err, codes.AlreadyExists)
	if first, again = a.submit(sampleSpec(10), ""), a.submit(sampleSpec(10), ""); first.GetId() == again.GetId() {
		t.Error("two requests without an id are one job")
	}
}

func TestSubmitRefusesBadSpecifications(t *testing.T) {
	a := newAPI(t)
	later := sampleSpec(10)
	later.GetSample().GetModel().ProtoReflect().SetUnknown(protowire.AppendVarint(protowire.AppendTag(nil, 999, protowire.VarintType), 1))
	for name, test := range map[string]struct {
		spec *pb.JobSpec
		want codes.Code
	}{
		"none":           {nil, codes.InvalidArgument},
		"no kind":        {new(pb.JobSpec), codes.InvalidArgument},
		"NaN":            {sampleSpec(math.NaN()), codes.InvalidArgument},
		"a later option": {later, codes.InvalidArgument},
		"no blob":        {fitSpec(nil), codes.InvalidArgument},
		"a path":         {fitSpec(&pb.Blob{Sha256: "../token"}), codes.InvalidArgument},
		"not uploaded":   {fitSpec(&pb.Blob{Sha256: strings.Repeat("0", 64)}), codes.NotFound},
	} {
		for _, validateOnly := range []bool{false, true} {
			_, err := a.SubmitJob(t.Context(), &pb.SubmitJobRequest{Spec: test.spec, ValidateOnly: validateOnly})
			a.wantCode(name, err, test.want)
		}
	}
	_, err := a.SubmitJob(t.Context(), &pb.SubmitJobRequest{Spec: sampleSpec(10), ValidateOnly: true})
	a.check(err)
	if list, err := a.ListJobs(t.Context(), new(pb.ListJobsRequest)); err != nil || len(list.GetJobs()) > 0 {
		t.Errorf("refused and validated jobs were started: %v, %v", list, err)
	}
}

func TestCallsAboutAnUnknownJob(t *testing.T) {
	a := newAPI(t)
	conn := a.dial()
	for _, method := range []string{"GetJob", "WatchJob", "CancelJob", "ResumeJob"} {
		if code := callEmpty(t.Context(), conn, "/graphex.v1.JobService/"+method); code != codes.NotFound {
			t.Errorf("%s gave %v", method, code)
		}
	}
}

func TestPagesListEveryJobOnceNewestFirst(t *testing.T) {
	a := newAPI(t)
	var want, got []string
	for range 105 {
		want = slices.Insert(want, 0, a.submit(sampleSpec(10), "").GetId())
	}
	var all struct{ Jobs []struct{ ID string } }
	if a.decode("jobs list"+onCluster, &all); len(all.Jobs) != len(want) {
		t.Errorf("jobs list shows %d jobs of %d", len(all.Jobs), len(want))
	}
	for request := (&pb.ListJobsRequest{PageSize: 35}); ; {
		page, err := a.ListJobs(t.Context(), request)
		if err != nil || len(page.GetJobs()) != 35 {
			t.Fatalf("a page has %d jobs: %v", len(page.GetJobs()), err)
		}
		for _, job := range page.GetJobs() {
			got = append(got, job.GetId())
		}
		if request.PageToken = page.GetNextPageToken(); request.GetPageToken() == "" {
			break
		}
		a.submit(sampleSpec(10), "") // A newcomer shifts nothing.
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	_, err := a.ListJobs(t.Context(), &pb.ListJobsRequest{PageSize: -1})
	a.wantCode("a negative page size", err, codes.InvalidArgument)
	_, err = a.ListJobs(t.Context(), &pb.ListJobsRequest{PageToken: "page two"})
	a.wantCode("an invented token", err, codes.InvalidArgument)
}

func TestBlobsOfAnySizeComeBackChecked(t *testing.T) {
	a := newAPI(t)
	for _, content := range []string{"", "small", strings.Repeat("beyond one message ", 300_000)} {
		blob := a.upload(content)
		if blob.GetSha256() != fmt.Sprintf("%x", sha256.Sum256([]byte(content))) || blob.GetSize() != int64(len(content)) {
			t.Errorf("%d bytes were stored as %v", len(content), blob)
		}
		if got, err := a.download(blob); err != nil || got != content {
			t.Errorf("%d of %d bytes came back: %v", len(got), len(content), err)
		}
	}
	damaged := a.upload("right")
	a.write("data/blobs/"+damaged.GetSha256(), "wrong")
	_, err := a.download(damaged)
	a.wantCode("a damaged blob", err, codes.DataLoss)
	_, err = a.download(&pb.Blob{Sha256: "../token"})
	a.wantCode("a path", err, codes.InvalidArgument)
}

func TestReflectionListsTheServices(t *testing.T) {
	a := newAPI(t)
	stream, err := reflectionpb.NewServerReflectionClient(a.dial()).ServerReflectionInfo(t.Context())
	a.check(err)
	a.check(stream.Send(&reflectionpb.ServerReflectionRequest{MessageRequest: new(reflectionpb.ServerReflectionRequest_ListServices)}))
	listed, err := stream.Recv()
	a.check(err)
	a.wantIn(listed.String(), "graphex.v1.JobService", "graphex.v1.BlobService", "graphex.v1.WorkerService", "grpc.health.v1.Health")
}

func TestWorkerThatCouldDifferIsTurnedAway(t *testing.T) {
	a := newAPI(t)
	for reason, hello := range map[string]*pb.Worker{
		"version 0.0.1":       {Threads: 1, Version: "0.0.1", Arithmetic: version.Arithmetic()},
		"arithmetic is other": {Threads: 1, Version: version.Number, Arithmetic: "other"},
	} {
		stream, err := a.Work(t.Context())
		a.check(err)
		a.check(stream.Send(&pb.WorkRequest{Report: &pb.WorkRequest_Hello{Hello: hello}}))
		_, err = stream.Recv()
		a.wantCode(reason, err, codes.FailedPrecondition)
		a.wantIn(fmt.Sprint(err), reason)
	}
}

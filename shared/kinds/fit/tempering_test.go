package fit

import (
	"math"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/job/jobtest"
)

// twoGroups is a small graph with a clear map: two cliques joined by an edge, and some leaves.
var twoGroups = files{edges: "a b\na c\na d\nb c\nb d\nc d\nd e\ne f\ne g\ne h\nf g\nf h\ng h\na i\na j\nb k\ng l\nh m\nh n\n"}

func tempered(replicas, draws int32) *pb.FitSpec {
	return &pb.FitSpec{
		Dim: new(int32(1)), Extent: new(5.0), NoReflections: true, Chains: new(int32(2)), Replicas: &replicas, Draws: &draws,
		Priors: &pb.Priors{Gamma: &pb.Prior{Mean: 1, Sd: 0.4}, Sigma: &pb.Prior{Sd: 0.2}, Tilt: &pb.Prior{Sd: 0.5}},
	}
}

func TestTemperingKeepsThePosteriorAndVisitsBothMirrorImages(t *testing.T) {
	runner := &jobtest.Runner{Threads: 2}
	plain, _, _ := twoGroups.fit(t, runner, Kind{}, tempered(1, 6000))
	result, _, _ := twoGroups.fit(t, runner, Kind{}, tempered(0, 2000))
	estimates := func(r *pb.FitResult) []*pb.Estimate {
		return []*pb.Estimate{r.GetParameters().GetGamma(), r.GetParameters().GetTilt(), r.GetLogLikelihood(), r.GetLatent().GetInvariants()[3].GetEstimate()}
	}
	for k, want := range estimates(plain) {
		if got := estimates(result)[k]; !(math.Abs(got.GetMedian()-want.GetMedian()) < 0.2*want.GetSd()) {
			t.Errorf("tempering gives %v, and plain chains %v", got, want)
		}
	}
	if ladder, share := result.GetTempering(), result.GetLatent().GetMirroredShare(); ladder.GetRoundTrips() < 50 || ladder.GetTooFew() || share < 0.35 || share > 0.65 {
		t.Errorf("got %v, and %g of the draws mirrored", ladder, share)
	}
}

func TestALadderDoesNotDependOnThreadsOrStages(t *testing.T) {
	want, wantNodes, wantDraws := twoGroups.fit(t, &jobtest.Runner{Threads: 1}, Kind{}, tempered(2, 90))
	got, nodes, draws := twoGroups.fit(t, &jobtest.Runner{Threads: 3}, &continued{draws: []int32{21, 50}}, tempered(2, 90))
	if !proto.Equal(got, want) || nodes != wantNodes || draws != wantDraws {
		t.Errorf("got %v, want %v", got, want)
	}
	if notes := strings.Join(want.GetNotes(), " "); strings.Count(notes, "replicas are too few") != 1 {
		t.Errorf("two replicas get the notes %q", notes)
	}
}

func TestChainsThatDisagreeRecommendTempering(t *testing.T) {
	result, _, _ := twoGroups.fit(t, new(jobtest.Runner), Kind{}, tempered(1, 20))
	if reasons := strings.Join(result.GetReasons(), " "); !strings.Contains(reasons, "graphex fit 'edges.txt' --dim 1 --replicas auto") {
		t.Errorf("got %q", reasons)
	}
}

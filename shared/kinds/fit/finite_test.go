package fit

import (
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job/jobtest"
)

const finiteMethod = pb.Method_METHOD_FINITE

func TestInterruptedAndContinuedFiniteFitsGiveTheSameBytes(t *testing.T) {
	f := files{"a b\na c\na d\nb c\nd e\na a\n", "id,x\na,1\nb,2\nc,3\nd,5\ne,8\n"}
	seen := map[string]bool{}
	for _, update := range []pb.Update{pb.Update_UPDATE_GIBBS, pb.Update_UPDATE_HMC} {
		options := &pb.FitSpec{Method: finiteMethod, Update: update, Draws: proto.Int32(30), Chains: proto.Int32(2), SelfLoops: true}
		want, wantNodes, wantDraws := f.fit(t, new(jobtest.Runner), Kind{}, options)
		if want.GetAtoms() != 5*defaultAtomsPerNode || len(estimated(want)) != 5 || seen[wantDraws] {
			t.Errorf("%v gave %v", update, want)
		}
		seen[wantDraws] = true
		runner := &jobtest.Runner{Threads: 2, InterruptEvery: 7}
		got, nodes, draws := f.fit(t, runner, &continued{draws: []int32{50, 1, 12}}, options)
		if !proto.Equal(got, want) || nodes != wantNodes || draws != wantDraws || runner.Interruptions.Load() == 0 {
			t.Errorf("%v: after %d interruptions got %v, want %v", update, runner.Interruptions.Load(), got, want)
		}
	}
}

func TestFiniteFitsOfDegenerateGraphsGiveNumbers(t *testing.T) {
	for _, edges := range []string{"a b\n", "a b\na c\na d\n", "a b\na c\na d\nb c\nb d\nc d\n", "a b\nc d\n"} {
		for _, f := range []files{{edges: edges}, {edges, "id,x\na,1\nb,2\nc,3\nd,5\n"}} {
			for _, update := range []pb.Update{pb.Update_UPDATE_GIBBS, pb.Update_UPDATE_HMC} {
				options := &pb.FitSpec{Method: finiteMethod, Update: update, Draws: proto.Int32(500), Chains: proto.Int32(2)}
				_, nodes, draws := f.fit(t, &jobtest.Runner{Threads: 2}, Kind{}, options)
				if strings.Contains(nodes+draws, "NaN") || strings.Contains(nodes+draws, "Inf") {
					t.Errorf("%q by %v: the files hold NaN or Inf", f, update)
				}
			}
		}
	}
}

func TestAnUnsuitableFiniteModelIsNotedOnce(t *testing.T) {
	result := &pb.FitResult{Data: &pb.FitData{Nodes: 100}}
	for _, c := range []struct {
		atoms int32
		sigma float64
		want  string
	}{{500, 0.5, "too few"}, {200, 0.1, "too few"}, {500, 0.05, "dense"}, {500, 0.1, ""}} {
		result.Atoms, result.Parameters = c.atoms, &pb.Estimates{Sigma: &pb.Estimate{Median: c.sigma, Sd: 0.04}}
		noteTruncation(result)
		if notes := result.GetNotes(); len(notes) != min(1, len(c.want)) || !strings.Contains(strings.Join(notes, ""), c.want) {
			t.Errorf("with %d atoms and sigma %g the notes are %q", c.atoms, c.sigma, notes)
		}
	}
}

func TestBadFiniteOptionsNameTheirCause(t *testing.T) {
	for want, options := range map[string]*pb.FitSpec{
		"add --method finite":         {Atoms: proto.Int32(10)},
		"belong to the finite method": {Update: pb.Update_UPDATE_HMC},
		"--atoms is 0":                {Method: finiteMethod, Atoms: proto.Int32(0)},
		"each of the graph's 3 nodes": {Method: finiteMethod, Atoms: proto.Int32(3)},
		"the method is 7":             {Method: 7},
		"at most 10000000":            {Method: finiteMethod, Atoms: proto.Int32(1e7 + 1)},
	} {
		runner := new(jobtest.Runner)
		_, err := runner.Run(t.Context(), Kind{}, files{edges: "a b\nb c\n"}.job(runner, options))
		if !fault.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad input naming %q", err, want)
		}
	}
}

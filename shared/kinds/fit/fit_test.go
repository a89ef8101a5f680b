package fit

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/job"
	"github.com/graphex/graphex/shared/job/jobtest"
	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/sampler"
	"github.com/graphex/graphex/shared/space"
)

// files is the text of an edge list and, unless empty, of a locations file.
type files struct{ edges, locations string }

func sampled(t *testing.T) (f files, graph *sampler.Graph) {
	t.Helper()
	design, err := sampler.ForModel(model.Model{
		Size: 40, Weights: levy.GeneralisedGamma{Sigma: 0.1, Tilt: 1}, Kernel: space.Kernel{Gamma: 1.5, Scale: 1}, Extent: 3, Dim: 1,
	}, 150)
	if err != nil {
		t.Fatal(err)
	}
	graph, f.locations = design.Sample(1), "id,x\n"
	for _, edge := range graph.Edges {
		f.edges += fmt.Sprintf("n%d n%d\n", edge[0], edge[1])
	}
	for id, node := range graph.Nodes {
		f.locations += fmt.Sprintf("n%d,%g\n", id, node.Location[0])
	}
	return f, graph
}

func (f files) job(runner *jobtest.Runner, options *pb.FitSpec) *pb.JobSpec {
	spec := proto.CloneOf(options)
	spec.Edges = runner.Input("edges.txt", []byte(f.edges))
	if f.locations != "" {
		spec.Locations = runner.Input("locations.csv", []byte(f.locations))
	}
	return &pb.JobSpec{Seed: proto.Uint64(1), Kind: &pb.JobSpec_Fit{Fit: spec}}
}

// fit returns the result and the text of nodes.csv and draws.csv.
func (f files) fit(t *testing.T, runner *jobtest.Runner, kind job.Kind, options *pb.FitSpec) (*pb.FitResult, string, string) {
	t.Helper()
	result, err := runner.Run(t.Context(), kind, f.job(runner, options))
	if err != nil {
		t.Fatal(err)
	}
	return result.GetFit(), string(runner.File(t, result, nodesFile)), string(runner.File(t, result, drawsFile))
}

func TestADefaultFitConvergesAndCoversTheWeights(t *testing.T) {
	f, graph := sampled(t)
	result, nodes, draws := f.fit(t, &jobtest.Runner{Threads: 2}, Kind{}, &pb.FitSpec{})
	if !result.GetConverged() || len(estimated(result)) != 5 || result.GetData().GetDroppedSelfLoops() == 0 {
		t.Errorf("got %v", result)
	}
	if !strings.HasPrefix(draws, ".chain,.iteration,.draw,size,sigma,tilt,gamma,scale,log_likelihood\n1,1,1,") {
		t.Errorf("draws.csv starts %.100q", draws)
	}
	rows, covered := strings.Split(strings.TrimSpace(nodes), "\n")[1:], 0
	for _, row := range rows {
		var id int
		var mean, low, high float64
		if _, err := fmt.Sscanf(row, "n%d,%g,%g,%g", &id, &mean, &low, &high); err != nil {
			t.Fatal(err)
		}
		if weight := graph.Nodes[id].Weight; low < weight && weight < high {
			covered++
		}
	}
	if float64(covered) < 0.85*float64(len(rows)) {
		t.Errorf("the intervals cover %d of %d weights", covered, len(rows))
	}
}

// continued is a fit that first finishes with other draws, and is then taken up again.
type continued struct {
	Kind
	draws []int32
}

func (c *continued) spec(spec *pb.JobSpec) *pb.JobSpec {
	if len(c.draws) > 0 {
		spec = proto.CloneOf(spec)
		spec.GetFit().Draws = &c.draws[0]
	}
	return spec
}

func (c *continued) Advance(spec *pb.JobSpec, state *pb.Parcel, outputs []*pb.Parcel) (*job.Stage, error) {
	stage, err := c.Kind.Advance(c.spec(spec), state, outputs)
	if err != nil || stage.Result == nil || len(c.draws) == 0 {
		return stage, err
	}
	c.draws = c.draws[1:]
	return c.Advance(spec, stage.State, nil)
}

func (c *continued) Run(ctx context.Context, spec *pb.JobSpec, input *pb.Parcel, env job.Env) (*pb.Parcel, error) {
	return c.Kind.Run(ctx, c.spec(spec), input, env)
}

func TestInterruptedAndContinuedFitsGiveTheSameBytes(t *testing.T) {
	f, _ := sampled(t)
	for _, selfLoops := range []bool{false, true} {
		options := &pb.FitSpec{Draws: proto.Int32(30), Chains: proto.Int32(2), SelfLoops: selfLoops}
		want, wantNodes, wantDraws := f.fit(t, new(jobtest.Runner), Kind{}, options)
		if want.GetConverged() || len(want.GetReasons()) == 0 || strings.Count(wantDraws, "\n") != 1+2*30 {
			t.Errorf("30 draws gave %v", want)
		}
		runner := &jobtest.Runner{Threads: 2, InterruptEvery: 3}
		got, nodes, draws := f.fit(t, runner, &continued{draws: []int32{50, 1, 12}}, options)
		if !proto.Equal(got, want) || nodes != wantNodes || draws != wantDraws || runner.Interruptions.Load() == 0 {
			t.Errorf("self-loops %t: after %d interruptions got %v, want %v", selfLoops, runner.Interruptions.Load(), got, want)
		}
	}
}

func TestOnlyFreeParametersAreEstimated(t *testing.T) {
	f, _ := sampled(t)
	together := files{"a b\nb c\n", "id,x\na,1\nb,1\nc,1\n"}
	for _, c := range []struct {
		files   files
		options *pb.FitSpec
		want    string
	}{
		{f, &pb.FitSpec{Gamma: new(1.5)}, "size,sigma,tilt,scale,log"},
		{f, &pb.FitSpec{Scale: proto.Float64(1)}, "size,sigma,tilt,gamma,log"},
		{f, &pb.FitSpec{Gamma: new(1.5), Scale: proto.Float64(1)}, "size,sigma,tilt,log"},
		{f, &pb.FitSpec{Gamma: proto.Float64(0)}, "size,sigma,tilt,log"},
		{files{edges: f.edges}, &pb.FitSpec{}, "size,sigma,tilt,log"},
		{together, &pb.FitSpec{Draws: proto.Int32(5)}, "size,sigma,tilt,log"},
	} {
		result, _, draws := c.files.fit(t, &jobtest.Runner{Threads: 2}, Kind{}, c.options)
		if !strings.Contains(draws, c.want) || result.GetConverged() != (c.options.Draws == nil) {
			t.Errorf("%v: got %v and %.70q", c.options, result, draws)
		}
		if !result.GetSpatial() && len(result.GetNotes()) == 0 {
			t.Errorf("%v: a non-spatial fit does not say so", c.options)
		}
	}
}

func TestAGivenPriorIsUsedAndRecorded(t *testing.T) {
	f, _ := sampled(t)
	prior := &pb.Prior{Mean: math.Log(4), Sd: 0.01}
	result, _, _ := f.fit(t, new(jobtest.Runner), Kind{}, &pb.FitSpec{Priors: &pb.Priors{Gamma: prior}, Draws: proto.Int32(50)})
	if gamma := result.GetParameters().GetGamma().GetMedian(); math.Abs(gamma-4) > 0.1 || !proto.Equal(result.GetPriors().GetGamma(), prior) {
		t.Errorf("got %v", result)
	}
}

func TestDegenerateGraphsGiveNumbers(t *testing.T) {
	for name, linked := range map[string]func(i, j int) bool{
		"two nodes": func(i, _ int) bool { return i == 1 },
		"star":      func(_, j int) bool { return j == 0 },
		"complete":  func(int, int) bool { return true },
		"pairs":     func(i, j int) bool { return i/2 == j/2 },
	} {
		f := files{locations: "id,x\n"}
		for i := range 20 {
			f.locations += fmt.Sprintf("n%d,%d\n", i, i)
			for j := range i {
				if linked(i, j) {
					f.edges += fmt.Sprintf("n%d n%d\n", i, j)
				}
			}
		}
		for _, f := range []files{f, {edges: f.edges}} {
			runner := &jobtest.Runner{Threads: 2}
			result, err := runner.Run(t.Context(), Kind{}, f.job(runner, &pb.FitSpec{MaxDraws: proto.Int32(2000)}))
			if err != nil {
				t.Fatal(name, err)
			}
			text := string(runner.File(t, result, nodesFile)) + string(runner.File(t, result, drawsFile))
			if strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
				t.Errorf("%s: the files hold NaN or Inf", name)
			}
		}
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	good := files{"a b\nb c\n", "id,x\na,1\nb,2\nc,3\n"}
	for want, c := range map[string]struct {
		files   files
		options *pb.FitSpec
	}{
		"--gamma is NaN":          {good, &pb.FitSpec{Gamma: new(math.NaN())}},
		"--scale is 0":            {good, &pb.FitSpec{Scale: proto.Float64(0)}},
		"--chains is 0":           {good, &pb.FitSpec{Chains: proto.Int32(0)}},
		"--draws is -1":           {good, &pb.FitSpec{Draws: proto.Int32(-1)}},
		"prior of tilt":           {good, &pb.FitSpec{Priors: &pb.Priors{Tilt: &pb.Prior{}}}},
		"both fixed and given":    {good, &pb.FitSpec{Gamma: proto.Float64(1), Priors: &pb.Priors{Gamma: &pb.Prior{Sd: 1}}}},
		"--gamma needs locations": {files{edges: good.edges}, &pb.FitSpec{Gamma: proto.Float64(1)}},
		"edges.txt":               {files{edges: "a a\nb b\n"}, &pb.FitSpec{}},
		"too low to compute":      {good, &pb.FitSpec{Gamma: proto.Float64(100), Scale: new(0.01)}},
		"--drop-unlocated":        {files{good.edges, "id,x\na,1\nb,2\n"}, &pb.FitSpec{}},
	} {
		runner := new(jobtest.Runner)
		if _, err := runner.Run(t.Context(), Kind{}, c.files.job(runner, c.options)); !fault.IsBadInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad input naming %q", err, want)
		}
	}
}

func TestAnEstimatedKernelTooSteepToComputeDoesNotConverge(t *testing.T) {
	result := &pb.FitResult{Converged: true, Fixed: map[string]float64{"gamma": 12}, Parameters: &pb.Estimates{Scale: &pb.Estimate{Median: 1}}}
	for _, longest := range []float64{100, 4000} {
		if judgeSteepness(&pb.FitPlan{Result: result, LongestEdge: longest}); result.GetConverged() != (longest == 100) {
			t.Errorf("an edge of %g gives %v", longest, result)
		}
	}
}

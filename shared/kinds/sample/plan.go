package sample

import (
	"cmp"
	"context"
	"math"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/modelspec"
	"github.com/graphex/graphex/shared/network"
	"github.com/graphex/graphex/shared/sampler"
)

const (
	maxEdges = 1e12
	// Each part leaves a roster as large as the nodes, so their number grows only as the root of the edges.
	edgesInOnePart = 160_000
	maxParts       = 1024
)

// Validate implements [job.Kind].
func (Kind) Validate(spec *pb.JobSpec) error {
	sample := spec.GetSample()
	if _, known := pb.Format_name[int32(sample.GetFormat())]; !known {
		return fault.BadInput("there is no format number %d", sample.GetFormat())
	}
	if sample.GetMultiplicities() && !writesFiles(sample) {
		return fault.BadInput("--format none writes no edges, so --multiplicities has no place: leave out one of them")
	}
	return modelspec.Check(sample.GetModel(), sample.GetTarget(), locationsOf(sample))
}

func locationsOf(spec *pb.SampleSpec) modelspec.Locations {
	switch {
	case spec.GetGivenNodes() != nil:
		return modelspec.Given
	case spec.GetSites() != nil:
		return modelspec.AtSites
	default:
		return modelspec.InBox
	}
}

// plan completes the model and sizes the job.
func (r *run) plan(ctx context.Context) (*pb.SampleState, error) {
	input, err := r.input(ctx)
	if err != nil {
		return nil, err
	}
	state := r.state
	state.Result = new(pb.SampleResult)
	if input != nil {
		state.Result.InputRows = new(int64(len(input.Weights)))
	}
	if locationsOf(r.spec) == modelspec.Given {
		err = r.forecastGiven(ctx, input)
	} else {
		err = r.forecast(input)
	}
	if state.Parts = 1; state.GetLikelyEdges() > edgesInOnePart {
		state.Parts = min(maxParts, 2*int32(math.Ceil(math.Sqrt(state.GetLikelyEdges()/edgesInOnePart)/2)))
	}
	return state, err
}

func (r *run) forecast(sites *network.Weighted) error {
	m, expected, err := modelspec.Resolve(r.spec.GetModel(), r.spec.GetTarget(), sites)
	if err != nil {
		return err
	}
	if expected.GetNodes() > sampler.MaxNodes || expected.GetEdges() > maxEdges {
		return fault.BadInput("the graph would have about %.3g nodes and %.3g edges, and the limits are %.3g and %.3g: "+
			"ask for a smaller one", expected.GetNodes(), expected.GetEdges(), sampler.MaxNodes, maxEdges)
	}
	r.state.Result.Model, r.state.Result.Expected = m, expected
	r.state.LikelyNodes, r.state.LikelyEdges = expected.GetNodes(), expected.GetEdges()
	return nil
}

func (r *run) forecastGiven(ctx context.Context, nodes *network.Weighted) (err error) {
	if r.state.Result.Model, err = modelspec.WithKernel(r.spec.GetModel(), nodes.Geometry); err != nil {
		return err
	}
	population, err := r.population(ctx)
	if err != nil {
		return err
	}
	r.state.LikelyNodes, r.state.LikelyEdges = float64(len(nodes.Weights)), population.Hits()
	return nil
}

// input reads the sites or the given nodes. It returns nil if there are none.
func (r *run) input(ctx context.Context) (*network.Weighted, error) {
	file := cmp.Or(r.spec.GetSites(), r.spec.GetGivenNodes())
	if file == nil {
		return nil, nil //nolint:nilnil // No file is no fault.
	}
	return shared(r, "input", func(int) (*network.Weighted, error) {
		content, err := r.Open(ctx, file.GetBlob())
		if err != nil {
			return nil, err
		}
		defer content.Close()
		return network.ReadWeighted(file.GetName(), content)
	})
}

// Package fitreport ends a fit: it checks the model against the data, and writes the report and the stored draws.
package fitreport

import (
	"bytes"
	"context"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/fitfile"
	"github.com/graphex/graphex/shared/fitted"
	"github.com/graphex/graphex/shared/predictive"
	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/sketch"
	"github.com/graphex/graphex/shared/space"
)

// FileNames are those that [Finished.Write] returns.
var FileNames = []string{reportFile, fitfile.Name}

const reportFile = "report.html"

// checksStream is a key of the seed that no chain has.
const checksStream = 1 << 62

// Finished is a fit whose chains have stopped.
type Finished struct {
	*fitted.Fit
	Seed   uint64
	Result *pb.FitResult
	// Traces are the quantities by which convergence was judged.
	Traces []Trace
	// Weights has all the draws of each node.
	Weights []sketch.Sketch
	// Positions are the aligned means of latent locations, and Spreads their root mean square errors.
	Positions []space.Point
	Spreads   []float64
}

// Trace is a quantity's draws in each chain.
type Trace struct {
	Name     string
	Chains   [][]float64
	Estimate *pb.Estimate
}

// Write runs the predictive checks and stores the files.
func (f Finished) Write(ctx context.Context, store blob.Store) (*pb.Checks, []*pb.File, error) {
	sweeps := int(f.Result.GetChains()) * int(f.Result.GetWarmup()+f.Result.GetDraws())
	checks, err := predictive.Run(ctx, f.Fit, predictive.Replicates(sweeps), rng.New(f.Seed, checksStream))
	if err != nil {
		return nil, nil, err
	}
	described := f.describe(checks)
	var html bytes.Buffer
	if err := f.report(described).Write(&html); err != nil {
		return nil, nil, err
	}
	report, err := blob.PutBytes(ctx, store, html.Bytes())
	if err != nil {
		return nil, nil, err
	}
	stored, err := fitfile.File{Fit: f.Fit, Converged: f.Result.GetConverged()}.Write(ctx, store)
	return described, []*pb.File{{Name: reportFile, Parts: []*pb.Blob{report}}, {Name: fitfile.Name, Parts: []*pb.Blob{stored}}}, err
}

func (f Finished) unit() string {
	if f.Graph.Geometry.Sphere {
		return " km"
	}
	return ""
}

func (f Finished) describe(checks *predictive.Checks) *pb.Checks {
	described := &pb.Checks{
		Replicates: int32(checks.Replicates),
		Statistics: describeEach(checks.Statistics), Degrees: describeEach(checks.Degrees), EdgeLengths: describeEach(checks.Lengths),
	}
	described.Summary, described.Misses = checks.Statement(f.unit())
	return described
}

func describeEach(checks []predictive.Check) (described []*pb.Check) {
	for _, check := range checks {
		one := &pb.Check{Observed: check.Observed, Missed: check.Missed()}
		if one.Q025, one.Median, one.Q975 = check.Band(); check.Name != "" {
			one.Name = &check.Name
		} else {
			one.From, one.Below = &check.From, &check.Below
		}
		described = append(described, one)
	}
	return described
}

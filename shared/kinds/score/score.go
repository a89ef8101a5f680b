// Package score is the job that gives pairs of a fit's nodes their probabilities of a link. It is one task.
package score

import (
	"bufio"
	"context"
	"io"
	"slices"
	"strconv"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/blob"
	"github.com/graphex/graphex/shared/chart"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/fitfile"
	"github.com/graphex/graphex/shared/fitted"
	"github.com/graphex/graphex/shared/job"
	"github.com/graphex/graphex/shared/network"
	"github.com/graphex/graphex/shared/table"
)

const (
	scoresFile = "scores.csv"
	maxMissing = 1_000_000
	shownRows  = 10
)

// Kind is the [job.Kind] of a ScoreSpec.
type Kind struct{}

// FileNames implements [job.FileNamer].
func (Kind) FileNames(*pb.JobSpec) []string { return []string{scoresFile} }

// Validate implements [job.Kind].
func (Kind) Validate(job *pb.JobSpec) error {
	switch spec := job.GetScore(); {
	case spec.GetPosterior() == nil:
		return fault.BadInput("scoring needs a fit: set posterior to its %s", fitfile.Name)
	case spec.GetPairs() != nil:
		return nil
	case spec.GetMissing() < 1 || spec.GetMissing() > maxMissing:
		return fault.BadInput("--missing is %d: give a number from 1 to %d, or give --pairs FILE", spec.GetMissing(), maxMissing)
	case spec.Columns != nil || spec.Header != nil:
		return fault.BadInput("--columns and --header describe the file of --pairs: leave them out")
	}
	return nil
}

// Advance implements [job.Kind].
func (Kind) Advance(spec *pb.JobSpec, state *pb.Parcel, outputs []*pb.Parcel) (*job.Stage, error) {
	if state != nil {
		result, err := job.Unpack[*pb.JobResult](outputs[0])
		return &job.Stage{Result: result}, err
	}
	score, empty := spec.GetScore(), job.Pack(new(pb.JobResult))
	memory := fitfile.Memory(score.GetPosterior()) + 8*score.GetPairs().GetBlob().GetSize() + 500*int64(score.GetMissing())
	return &job.Stage{Name: "scoring", State: empty, Tasks: []*pb.Task{{Input: empty, Work: 1, Memory: memory}}}, nil
}

// Run implements [job.Kind].
func (Kind) Run(ctx context.Context, spec *pb.JobSpec, _ *pb.Parcel, env job.Env) (*pb.Parcel, error) {
	fit, err := fitfile.Read(ctx, env, spec.GetScore().GetPosterior())
	if err != nil {
		return nil, err
	}
	var links []fitted.Link
	if spec.GetScore().GetPairs() != nil {
		links, err = scoreGiven(ctx, spec.GetScore(), fit.Fit, env)
	} else {
		links, err = fit.Missing(ctx, int(spec.GetScore().GetMissing()))
	}
	if err != nil {
		return nil, err
	}
	result := &pb.ScoreResult{Converged: fit.Converged, Pairs: int64(len(links)), Draws: int32(len(fit.Draws))}
	observed := linked(fit.Fit)
	for _, link := range links[:min(len(links), shownRows)] {
		result.First = append(result.First, &pb.ScoredPair{
			Source: chart.Legible(fit.IDs[link.Pair[0]]), Target: chart.Legible(fit.IDs[link.Pair[1]]),
			Probability: link.Probability, Observed: observed(link),
		})
	}
	content, err := write(ctx, env, fit.IDs, links, observed)
	if err != nil {
		return nil, err
	}
	return job.Pack(&pb.JobResult{Files: []*pb.File{{Name: scoresFile, Parts: []*pb.Blob{content}}}, Kind: &pb.JobResult_Score{Score: result}}), nil
}

func scoreGiven(ctx context.Context, spec *pb.ScoreSpec, fit *fitted.Fit, env job.Env) ([]fitted.Link, error) {
	options := network.EdgeOptions{Columns: spec.GetColumns()}
	if spec.Header != nil {
		options.Header = map[bool]table.Header{true: table.WithHeader, false: table.WithoutHeader}[spec.GetHeader()]
	}
	content, err := env.Open(ctx, spec.GetPairs().GetBlob())
	if err != nil {
		return nil, err
	}
	defer content.Close()
	pairs, err := network.ReadPairs(spec.GetPairs().GetName(), content, options, fit.IDs)
	if err != nil {
		return nil, err
	}
	links := make([]fitted.Link, len(pairs))
	for k := 0; k < len(pairs) && ctx.Err() == nil; k++ {
		links[k] = fitted.Link{Pair: pairs[k], Probability: fit.Probability(pairs[k][0], pairs[k][1])}
		env.Progress(float64(k) / float64(len(pairs)))
	}
	return links, ctx.Err()
}

// linked returns a test for whether the fitted graph has an edge, in either direction.
func linked(fit *fitted.Fit) func(fitted.Link) bool {
	key := func(pair [2]int32) int64 { return int64(min(pair[0], pair[1]))<<32 | int64(max(pair[0], pair[1])) }
	keys := make([]int64, len(fit.Graph.Edges))
	for e, edge := range fit.Graph.Edges {
		keys[e] = key(edge)
	}
	slices.Sort(keys)
	return func(link fitted.Link) bool {
		_, found := slices.BinarySearch(keys, key(link.Pair))
		return found
	}
}

func write(ctx context.Context, store blob.Store, ids []string, links []fitted.Link, observed func(fitted.Link) bool) (*pb.Blob, error) {
	return store.Put(ctx, func(w io.Writer) error {
		buffer := bufio.NewWriterSize(w, 1<<16) // It keeps its first error for Flush.
		_, _ = buffer.WriteString("source,target,probability,observed\n")
		for _, link := range links {
			row := table.AppendField(buffer.AvailableBuffer(), ids[link.Pair[0]])
			row = table.AppendField(append(row, ','), ids[link.Pair[1]])
			row = strconv.AppendFloat(append(row, ','), link.Probability, 'g', 6, 64)
			_, _ = buffer.Write(append(strconv.AppendBool(append(row, ','), observed(link)), '\n'))
		}
		return buffer.Flush()
	})
}

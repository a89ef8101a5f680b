package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare EDGES --locations FILE",
		Short: "Test whether distance matters, on held-out pairs of nodes",
		Long: `Test whether distance matters. Each of two random halves of the nodes is fitted with and
without its locations, and both fits predict the pairs within the other half.`,
		Example: "  graphex compare flights.csv --locations airports.csv --out comparison",
		Args:    cobra.ExactArgs(1),
	}
	flags, spec := cmd.Flags(), new(pb.FitSpec)
	nameInputs := addNetworkFlags(cmd, spec)
	gamma := flags.Float64("gamma", 0, "fix the spatial model's decay (default: estimated)")
	scale := flags.Float64("scale", 0, "fix the spatial model's scale (default: estimated)")
	chains := flags.Int32("chains", 4, "number of chains in each fit")
	maxDraws := flags.Int32("max-draws", 20000, "give up on a fit's convergence at this many draws a chain")
	return runsJob(cmd, func(args []string) (*pb.JobSpec, error) {
		nameInputs(args[0])
		spec.Gamma, spec.Scale = ifGiven(cmd, "gamma", gamma), ifGiven(cmd, "scale", scale)
		spec.Chains, spec.MaxDraws = ifGiven(cmd, "chains", chains), ifGiven(cmd, "max-draws", maxDraws)
		return &pb.JobSpec{Kind: &pb.JobSpec_Compare{Compare: &pb.CompareSpec{Fit: spec}}}, nil
	}, printCompare)
}

func printCompare(w io.Writer, _ *pb.JobSpec, job *pb.JobResult) error {
	r := job.GetCompare()
	verdict := "No clear gain from distance"
	if r.GetDistanceMatters() {
		verdict = "Distance matters"
	}
	_, err := fmt.Fprintf(w, "%s\nHeld out %d pairs of %d nodes, with %d edges.\n\n"+
		"Log score for each held-out edge: %.3f with distance, %.3f without.\n%s: the gain is %.3g, with standard error %.2g.\n",
		r.GetDataSummary(), r.GetHeldOutPairs(), r.GetHeldOutNodes(), r.GetHeldOutEdges(),
		r.GetSpatialScore(), r.GetNonSpatialScore(), verdict, r.GetGain(), r.GetStandardError())
	if !r.GetConverged() {
		fmt.Fprintln(w, "NOT CONVERGED, so a model may score below its best. Try a larger --max-draws.")
	}
	for _, reason := range r.GetReasons() {
		fmt.Fprintln(w, " ", reason)
	}
	return err
}

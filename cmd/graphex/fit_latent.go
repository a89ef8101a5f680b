package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// addLatentFlags adds the flags that infer locations. The function it returns completes spec from them.
func addLatentFlags(cmd *cobra.Command, spec *pb.FitSpec) func() {
	flags := cmd.Flags()
	dim := flags.Int32("dim", 0, "infer every node's location, in a box of 1, 2 or 3 dimensions")
	extent := flags.Float64("extent", 0, "with --dim, fix the box's side, in scales (default: a unit box, and the scale is estimated)")
	flags.BoolVar(&spec.InferMissing, "infer-missing", false, "infer the locations that the --locations file lacks")
	flags.BoolVar(&spec.NoReflections, "no-reflections", false, "with --dim, move nodes only one by one")
	return func() { spec.Dim, spec.Extent = ifGiven(cmd, "dim", dim), ifGiven(cmd, "extent", extent) }
}

func printLatent(w io.Writer, latent *pb.Latent) {
	if latent == nil {
		return
	}
	rhat := 0.0
	for _, invariant := range latent.GetInvariants() {
		rhat = max(rhat, invariant.GetEstimate().GetRhat())
	}
	fmt.Fprintf(w, "Inferred %d locations, with a median error of %.3g. The map's invariants have R-hat up to %.3f.\n",
		latent.GetNodes(), latent.GetMedianError(), rhat)
}

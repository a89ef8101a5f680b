package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	pb "github.com/graphex/graphex/proto/graphex/v1"
)

// addModelFlags adds the flags that describe a model, and returns a function that reads those given.
func addModelFlags(cmd *cobra.Command) func() (*pb.Model, *pb.Target) {
	flags := cmd.Flags()
	flags.SortFlags = false
	number := func(name, usage string) func() *float64 {
		value := flags.Float64(name, 0, usage)
		return func() *float64 {
			if !flags.Changed(name) {
				return nil
			}
			return value
		}
	}
	nodes := number("nodes", "expected number of nodes; solves for an omitted parameter")
	edges := number("edges", "expected number of edges; solves for an omitted parameter")
	size := number("size", "size t of the graph")
	sigma := number("sigma", "sparsity σ, below 1; a negative one gives a dense graph (default 0.2)")
	tilt := number("tilt", "exponential tilt c of the weights; a smaller one gives larger hubs (default 1)")
	gamma := number("gamma", "decay γ of links with distance; 0 ignores space (default: the dimension plus 1)")
	extent := number("extent", "side of the box that holds the nodes (default: 10 times the scale)")
	dim := flags.Int32("dim", 2, "number of dimensions: 1, 2 or 3")
	scale := number("scale", "distance at which links start to thin out (default 1)")
	return func() (*pb.Model, *pb.Target) {
		model := &pb.Model{Size: size(), Sigma: sigma(), Tilt: tilt(), Gamma: gamma(), Extent: extent(), Scale: scale()}
		if flags.Changed("dim") {
			model.Dim = dim
		}
		if nodes() == nil && edges() == nil {
			return model, nil
		}
		return model, &pb.Target{Nodes: nodes(), Edges: edges()}
	}
}

// printModel shows a model as the flags that give it.
func printModel(w io.Writer, model *pb.Model) {
	var words []string
	message := model.ProtoReflect()
	for i, fields := 0, message.Descriptor().Fields(); i < fields.Len(); i++ {
		if field := fields.Get(i); message.Has(field) {
			words = append(words, fmt.Sprintf("--%s %v", field.Name(), message.Get(field)))
		}
	}
	fmt.Fprintln(w, "Model:", strings.Join(words, " "))
}

// formatExpected shows a count to six digits or to the unit.
func formatExpected(count float64) string {
	if 1e5 <= count && count < 1e15 {
		return fmt.Sprintf("%.0f", count)
	}
	return fmt.Sprintf("%.6g", count)
}

package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/jsonform"
	"github.com/graphex/graphex/shared/modelspec"
)

func expectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "expect",
		Short: "Give a model's exact expected counts, or solve for a model of a given size",
		Example: "  graphex expect --size 80 --sigma 0.2 --tilt 1.5 --gamma 1 --extent 5 --dim 1\n" +
			"  graphex expect --nodes 1e6 --edges 1e7",
		Args: cobra.NoArgs,
	}
	readModel, asJSON := addModelFlags(cmd), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		given, target := readModel()
		model, expected, err := modelspec.Resolve(given, target, nil)
		if err != nil {
			return err
		}
		if *asJSON {
			result := append(jsonform.Of(expected), jsonform.Member{Name: "model", Value: jsonform.Of(model)})
			_, err := cmd.OutOrStdout().Write(result.Text())
			return err
		}
		return printExpectation(cmd.OutOrStdout(), model, expected)
	}
	return cmd
}

func printExpectation(w io.Writer, model *pb.Model, expected *pb.Expectation) error {
	printModel(w, model)
	table := newTable(w)
	fmt.Fprintf(table, "nodes\t%s\nedges\t%s\nself-loops\t%s\n",
		formatExpected(expected.GetNodes()), formatExpected(expected.GetEdges()), formatExpected(expected.GetSelfLoops()))
	for i, count := range expected.GetOfDegree() {
		fmt.Fprintf(table, "nodes of degree %d\t%s\n", i+1, formatExpected(count))
	}
	return table.Flush()
}

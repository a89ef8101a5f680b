package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
)

func sampleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sample --out DIR",
		Short: "Sample a sparse spatial random graph",
		Example: "  graphex sample --nodes 1e6 --edges 1e7 --out graph\n" +
			"  graphex sample --size 80 --sigma 0.2 --tilt 1.5 --gamma 1 --extent 5 --dim 1 --seed 1 --out graph\n" +
			"  graphex sample --given-nodes cities.csv --gamma 2 --scale 500 --out flights",
		Args: cobra.NoArgs,
	}
	readModel, flags := addModelFlags(cmd), cmd.Flags()
	sites := flags.String("sites", "", "table of weighted locations; each node sits at one of them")
	given := flags.String("given-nodes", "", "table of the nodes' weights and locations; only the edges are random")
	format := flags.String("format", "csv", "csv, or none to generate the edges and only count them")
	multiplicities := flags.Bool("multiplicities", false, "give each edge its count in the multigraph")
	cmd.MarkFlagsMutuallyExclusive("sites", "given-nodes")

	return runsJob(cmd, func([]string) (*pb.JobSpec, error) {
		spec := &pb.SampleSpec{Multiplicities: *multiplicities}
		spec.Model, spec.Target = readModel()
		if spec.Format = pb.Format(pb.Format_value["FORMAT_"+strings.ToUpper(*format)]); spec.GetFormat() == 0 {
			return nil, fault.BadInput("--format is %q: give csv or none", *format)
		}
		if flags.Changed("sites") {
			spec.Locations = &pb.SampleSpec_Sites{Sites: &pb.Input{Name: *sites}}
		} else if flags.Changed("given-nodes") {
			spec.Locations = &pb.SampleSpec_GivenNodes{GivenNodes: &pb.Input{Name: *given}}
		}
		return &pb.JobSpec{Kind: &pb.JobSpec_Sample{Sample: spec}}, nil
	}, printSample)
}

func printSample(w io.Writer, spec *pb.JobSpec, job *pb.JobResult) error {
	result, target := job.GetSample(), spec.GetSample().GetTarget()
	if result.InputRows != nil {
		fmt.Fprintf(w, "Read %d rows of weights and locations.\n", result.GetInputRows())
	}
	printModel(w, result.GetModel())
	table := newTable(w)
	fmt.Fprintf(table, "\tnodes\tedges\tself-loops\n")
	forecast := func(name string, counts ...float64) {
		for _, count := range counts {
			if name += "\t"; count > 0 {
				name += formatExpected(count)
			}
		}
		fmt.Fprintln(table, name)
	}
	if target != nil {
		forecast("requested", target.GetNodes(), target.GetEdges(), 0)
	}
	if expected := result.GetExpected(); expected != nil {
		forecast("expected", expected.GetNodes(), expected.GetEdges(), expected.GetSelfLoops())
	}
	fmt.Fprintf(table, "sampled\t%d\t%d\t%d\n", result.GetNodes(), result.GetEdges(), result.GetSelfLoops())
	return table.Flush()
}

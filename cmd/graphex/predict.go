package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fitfile"
	"github.com/graphex/graphex/shared/job"
)

func replicateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replicate FIT",
		Short: "Sample new graphs from a fit",
		Long:  "Sample new graphs from the posterior in FIT, a directory that graphex fit wrote.",
		Example: `  graphex replicate fit --out new
  graphex replicate fit --graphs 100 --same-nodes --out rewired`,
		Args: cobra.ExactArgs(1),
	}
	spec := new(pb.ReplicateSpec)
	graphs := cmd.Flags().Int32("graphs", 1, "number of graphs")
	cmd.Flags().BoolVar(&spec.SameNodes, "same-nodes", false, "keep the fitted nodes, and sample only their edges")
	return runsJob(cmd, func(args []string) (*pb.JobSpec, error) {
		spec.Posterior, spec.Graphs = posteriorIn(args[0]), graphs
		return &pb.JobSpec{Kind: &pb.JobSpec_Replicate{Replicate: spec}}, nil
	}, printReplicate)
}

func printReplicate(w io.Writer, _ *pb.JobSpec, job *pb.JobResult) error {
	r := job.GetReplicate()
	warnOfFit(w, r.GetConverged())
	table, graphs := newTable(w), float64(r.GetGraphs())
	fmt.Fprintf(table, "\tgraphs\tnodes each\tedges each\nobserved\t1\t%d\t%d\n", r.GetObservedNodes(), r.GetObservedEdges())
	fmt.Fprintf(table, "sampled\t%d\t%.0f\t%.0f\n", r.GetGraphs(), float64(r.GetNodes())/graphs, float64(r.GetEdges())/graphs)
	return table.Flush()
}

func scoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "score FIT",
		Short: "Give pairs of nodes their probability of a link, or list the likeliest missing edges",
		Long:  "Score pairs of nodes by the posterior in FIT, a directory that graphex fit wrote.",
		Example: `  graphex score fit --missing 100 --out missing
  graphex score fit --pairs candidates.csv --out scores`,
		Args: cobra.ExactArgs(1),
	}
	flags, spec := cmd.Flags(), new(pb.ScoreSpec)
	pairs := flags.String("pairs", "", "score the pairs in `FILE`, which is laid out as an edge list")
	missing := flags.Int32("missing", 0, "list the `N` likeliest pairs that have no edge")
	flags.StringSliceVar(&spec.Columns, "columns", nil, "the pairs' two id columns `A,B`, by name or number (default: detected)")
	header := flags.Bool("header", false, "whether the pairs have a header (default: detected)")
	cmd.MarkFlagsOneRequired("pairs", "missing")
	cmd.MarkFlagsMutuallyExclusive("pairs", "missing")
	return runsJob(cmd, func(args []string) (*pb.JobSpec, error) {
		spec.Posterior, spec.Header = posteriorIn(args[0]), ifGiven(cmd, "header", header)
		if spec.Which = (&pb.ScoreSpec_Missing{Missing: *missing}); flags.Changed("pairs") {
			spec.Which = &pb.ScoreSpec_Pairs{Pairs: &pb.Input{Name: *pairs}}
		}
		return &pb.JobSpec{Kind: &pb.JobSpec_Score{Score: spec}}, nil
	}, printScore)
}

func printScore(w io.Writer, _ *pb.JobSpec, job *pb.JobResult) error {
	r := job.GetScore()
	warnOfFit(w, r.GetConverged())
	table := newTable(w)
	fmt.Fprintln(table, "source\ttarget\tprobability\tobserved")
	for _, pair := range r.GetFirst() {
		fmt.Fprintf(table, "%s\t%s\t%.4g\t%t\n", pair.GetSource(), pair.GetTarget(), pair.GetProbability(), pair.GetObserved())
	}
	fmt.Fprintf(table, "Showing %d of %d, each averaged over %d draws.\n", len(r.GetFirst()), r.GetPairs(), r.GetDraws())
	return table.Flush()
}

// posteriorIn takes a fit's directory, or the file itself.
func posteriorIn(path string) *pb.Input {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, fitfile.Name)
	}
	return &pb.Input{Name: path}
}

func warnOfFit(w io.Writer, converged bool) {
	if !converged {
		fmt.Fprintln(w, "NOT CONVERGED: the fit's draws may not be from the posterior. Continue it with a larger --draws.")
	}
}

// restsOnUnconverged reports whether a result is, or comes from, a fit that did not converge.
func restsOnUnconverged(result *pb.JobResult) bool {
	type judged interface {
		proto.Message
		GetConverged() bool
	}
	return slices.ContainsFunc(job.Find[judged](result), func(part judged) bool { return !part.GetConverged() })
}

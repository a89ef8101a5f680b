package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fault"
	"github.com/graphex/graphex/shared/kinds/fit"
)

func fitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fit EDGES",
		Short: "Estimate the model's parameters and every node's weight from an observed graph",
		Long: `Estimate the model's parameters and every node's weight from a delimited edge list.

Chains run until R-hat is below 1.01 and the bulk ESS is at least 400 for every parameter
and the log likelihood. If they do not get there, the results are written, the reasons are
given and the exit status is 3. With --dim the locations are inferred, and the chains must
agree on the map too. With neither --locations nor --dim the non-spatial model is fitted.`,
		Example: `  graphex fit friends.txt --out fit
  graphex fit friends.txt --dim 2 --out map
  graphex fit flights.csv --locations airports.csv --where country=US --out fit`,
		Args: cobra.ExactArgs(1),
	}
	flags, spec := cmd.Flags(), new(pb.FitSpec)
	nameInputs := addNetworkFlags(cmd, spec)
	gamma := flags.Float64("gamma", 0, "fix the kernel's decay (default: estimated)")
	scale := flags.Float64("scale", 0, "fix the kernel's scale, in the unit of the locations or km (default: estimated)")
	flags.BoolVar(&spec.SelfLoops, "self-loops", false, "the data record self-loops, so a missing one is evidence")
	priors := flags.StringArray("prior", nil, "`NAME=MEAN,SD` of a normal prior on log size, log(1-sigma), log tilt, log gamma or log scale")
	chains := flags.Int32("chains", 4, "number of chains")
	replicas := flags.String("replicas", "1", "temper each chain on a ladder of `N` replicas, or auto")
	draws := flags.Int32("draws", 0, "keep exactly this many draws a chain (default: until converged)")
	maxDraws := flags.Int32("max-draws", 0, "give up on convergence at this many draws a chain (default 20000, or 200000 with --method finite)")
	sites := flags.Int32("sites", 0, "number of sites that stand for the unseen nodes (default: from the data)")
	readLatent := addLatentFlags(cmd, spec)
	readMethod := addMethodFlags(cmd, spec)
	nodeDraws := flags.Int32("node-draws", 0, "write this many draws a chain of every node to node_draws.csv")

	return runsJob(cmd, func(args []string) (_ *pb.JobSpec, err error) {
		nameInputs(args[0])
		readLatent()
		spec.Gamma, spec.Scale = ifGiven(cmd, "gamma", gamma), ifGiven(cmd, "scale", scale)
		spec.Chains, spec.Sites = ifGiven(cmd, "chains", chains), ifGiven(cmd, "sites", sites)
		spec.Draws, spec.MaxDraws = ifGiven(cmd, "draws", draws), ifGiven(cmd, "max-draws", maxDraws)
		spec.NodeDraws = ifGiven(cmd, "node-draws", nodeDraws)
		if err := readMethod(); err != nil {
			return nil, err
		}
		if spec.Replicas, err = parseReplicas(*replicas); err != nil {
			return nil, err
		}
		spec.Priors, err = parsePriors(*priors)
		return &pb.JobSpec{Kind: &pb.JobSpec_Fit{Fit: spec}}, err
	}, printFit)
}

// addNetworkFlags adds the flags that say how to read a graph. The function it returns completes spec from them.
func addNetworkFlags(cmd *cobra.Command, spec *pb.FitSpec) func(edges string) {
	flags := cmd.Flags()
	locations := flags.String("locations", "", "table `FILE` with an id column and x[,y,z] or latitude,longitude")
	flags.StringSliceVar(&spec.Columns, "columns", nil, "the edge list's two id columns `A,B`, by name or number (default: detected)")
	header := flags.Bool("header", false, "whether the edge list has a header (default: detected)")
	flags.StringVar(&spec.IdColumn, "id-column", "", "the column of the locations that holds the ids (default: detected)")
	flags.StringArrayVar(&spec.Where, "where", nil, "keep the nodes whose row of the locations has `COLUMN=VALUE[,VALUE]`, or != (repeatable)")
	flags.BoolVar(&spec.DropUnlocated, "drop-unlocated", false, "drop the nodes that have no location")
	return func(edges string) {
		spec.Edges = &pb.Input{Name: edges}
		if flags.Changed("locations") {
			spec.Locations = &pb.Input{Name: *locations}
		}
		spec.Header = ifGiven(cmd, "header", header)
	}
}

// ifGiven returns a flag's value if the user set it, and otherwise nil.
func ifGiven[T any](cmd *cobra.Command, flag string, value *T) *T {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return value
}

func parsePriors(texts []string) (priors *pb.Priors, _ error) {
	for _, text := range texts {
		name, numbers, _ := strings.Cut(text, "=")
		meanText, sdText, _ := strings.Cut(numbers, ",")
		mean, meanErr := strconv.ParseFloat(strings.TrimSpace(meanText), 64)
		sd, sdErr := strconv.ParseFloat(strings.TrimSpace(sdText), 64)
		k := slices.IndexFunc(fit.Parameters, func(p fit.Parameter) bool { return p.Name == name })
		if k < 0 || meanErr != nil || sdErr != nil {
			return nil, fault.BadInput("--prior %q: write NAME=MEAN,SD, as in gamma=0,1, for size, sigma, tilt, gamma or scale", text)
		}
		if fit.Parameters[k].Prior(priors) != nil {
			return nil, fault.BadInput("--prior gives %s twice: leave out one", name)
		}
		if priors == nil {
			priors = new(pb.Priors)
		}
		fit.Parameters[k].SetPrior(priors, &pb.Prior{Mean: mean, Sd: sd})
	}
	return priors, nil
}

package main

import (
	"fmt"
	"io"
	"strings"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/kinds/fit"
)

func printFit(w io.Writer, _ *pb.JobSpec, job *pb.JobResult) error {
	result := job.GetFit()
	var text strings.Builder
	fmt.Fprintln(&text, result.GetData().GetSummary())
	for _, note := range result.GetNotes() {
		fmt.Fprintln(&text, note)
	}
	fmt.Fprintf(&text, "\n%s\n", estimatesTable(result))
	if result.GetAtoms() == 0 { // The finite method assumes it.
		fmt.Fprintf(&text, "Probability that the graph is sparse (sigma ≥ 0): %.3f\n", result.GetProbabilitySparse())
	}
	printLatent(&text, result.GetLatent())
	printTempering(&text, result.GetTempering())
	verdict := "Converged"
	if !result.GetConverged() {
		verdict = "NOT CONVERGED"
	}
	fmt.Fprintf(&text, "%s: %d × %d draws, after a warm-up of %d.\n", verdict, result.GetChains(), result.GetDraws(), result.GetWarmup())
	for _, reason := range result.GetReasons() {
		fmt.Fprintln(&text, " ", reason)
	}
	printChecks(&text, result.GetChecks())
	_, err := io.WriteString(w, text.String())
	return err
}

func estimatesTable(result *pb.FitResult) string {
	var text strings.Builder
	table := newTable(&text)
	fmt.Fprintln(table, "parameter\tmedian\t2.5%\t97.5%\tR-hat\tbulk ESS\ttail ESS")
	for _, p := range fit.Parameters {
		if e := p.Estimate(result); e != nil {
			fmt.Fprintf(table, "%s\t%.4g\t%.4g\t%.4g\t%.3f\t%.0f\t%.0f\n",
				p.Name, e.GetMedian(), e.GetQ025(), e.GetQ975(), e.GetRhat(), e.GetEssBulk(), e.GetEssTail())
		} else if value, fixed := result.GetFixed()[p.Name]; fixed {
			fmt.Fprintf(table, "%s\t%g\tfixed\t-\t-\t-\t-\n", p.Name, value)
		}
	}
	_ = table.Flush() // A builder never fails.
	return strings.ReplaceAll(text.String(), "NaN", "-  ")
}

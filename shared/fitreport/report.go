package fitreport

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/page"
	"github.com/graphex/graphex/shared/version"
)

// report names no input, because a file's name is no part of a job.
func (f Finished) report(checks *pb.Checks) page.Page {
	result, shown := f.Result, f.shownNodes()
	convergence := "The chains converged"
	if !result.GetConverged() {
		convergence = "The chains did not converge, so nothing below can be relied on"
	}
	convergence += fmt.Sprintf(": %d × %d draws, after a warm-up of %d.", result.GetChains(), result.GetDraws(), result.GetWarmup())
	p := page.Page{
		Title: "Graphex fit", Subtitle: result.GetData().GetSummary() + ".",
		Verdicts: []page.Verdict{
			{Good: result.GetConverged(), Text: convergence, Details: result.GetReasons()},
			{Good: checks.GetReplicates() > 0 && checks.GetMisses() == nil, Text: checks.GetSummary(), Details: checks.GetMisses()},
		},
		Sections: []page.Section{f.estimatesSection()},
		Footer:   fmt.Sprintf("Graphex %s, seed %d. The full specification is in result.json.", version.Number, f.Seed),
	}
	if checks.GetReplicates() > 0 {
		p.Sections = append(p.Sections, f.checksSection(checks))
	}
	p.Sections = append(p.Sections, f.weightsSection(shown))
	if f.Graph.Locations != nil || f.Positions != nil {
		p.Sections = append(p.Sections, f.mapSection(shown))
	}
	p.Sections = append(p.Sections, f.chainsSection())
	return p
}

func (f Finished) estimatesSection() page.Section {
	table := page.Table{Header: []string{"", "Median", "2.5%", "97.5%", "R-hat", "Bulk ESS", "Tail ESS"}}
	for _, trace := range f.Traces {
		e := trace.Estimate
		table.Rows = append(table.Rows, page.Row{Flagged: f.failed(trace.Name), Cells: []string{
			trace.Name, significant(e.GetMedian()), significant(e.GetQ025()), significant(e.GetQ975()),
			decimals(e.GetRhat(), 3), decimals(e.GetEssBulk(), 0), decimals(e.GetEssTail(), 0),
		}})
	}
	fixed := f.Result.GetFixed()
	for _, name := range slices.Sorted(maps.Keys(fixed)) {
		table.Rows = append(table.Rows, page.Row{Cells: []string{name, significant(fixed[name]), "fixed", "", "", "", ""}})
	}
	text := slices.Clone(f.Result.GetNotes())
	if f.Result.GetAtoms() == 0 { // The finite method assumes that it is.
		text = append(text, fmt.Sprintf("The probability that the graph is sparse (sigma ≥ 0) is %.3f.", f.Result.GetProbabilitySparse()))
	}
	return page.Section{Title: "Estimates", Text: text, Tables: []page.Table{table}}
}

// failed reports whether a reason for not converging names a quantity.
func (f Finished) failed(name string) bool {
	return slices.ContainsFunc(f.Result.GetReasons(), func(reason string) bool { return strings.HasPrefix(reason, name+":") })
}

func significant(x float64) string {
	if size := math.Abs(x); size >= 1e3 && size < 1e9 {
		return decimals(x, 0)
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}

func decimals(x float64, places int) string {
	if math.IsNaN(x) {
		return "–"
	}
	return strconv.FormatFloat(x, 'f', places, 64)
}

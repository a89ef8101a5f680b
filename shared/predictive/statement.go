package predictive

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
)

// Labels name the statistics in a sentence or a table.
var Labels = map[string]string{
	Nodes: "Number of nodes", Edges: "Number of edges", SelfLoops: "Number of self-loops",
	MaxDegree: "Largest degree", Clustering: "Global clustering", MeanLength: "Mean edge length",
}

// Statement gives the outcome in a sentence, and one more for each miss. The unit follows lengths, as in " km".
func (c *Checks) Statement(unit string) (summary string, misses []string) {
	if c.Replicates == 0 {
		return "The model was not checked: the posterior allows graphs far larger than the observed one.", nil
	}
	for _, check := range c.Statistics {
		suffix := ""
		if check.Name == MeanLength {
			suffix = unit
		}
		if check.Missed() {
			misses = append(misses, check.sentence(Labels[check.Name], 1, suffix))
		}
	}
	for _, run := range missedRuns(c.Degrees) {
		misses = append(misses, run.sentence("Share of nodes of degree "+run.span(run.Below-1, ""), 100, "%"))
	}
	for _, run := range missedRuns(c.Lengths) {
		misses = append(misses, run.sentence("Share of edges of length "+run.span(run.Below, unit), 100, "%"))
	}
	if misses != nil {
		return fmt.Sprintf("The model misses the data, judged by %d graphs sampled from the fit.", c.Replicates), misses
	}
	all := slices.Concat(c.Statistics, c.Degrees, c.Lengths)
	count := len(all)
	return fmt.Sprintf("The model has no clear miss, judged by %d graphs sampled from the fit: %d of %d statistics lie in their 95%% bands.",
		c.Replicates, len(slices.DeleteFunc(all, Check.Outside)), count), nil
}

// missedRuns joins neighbouring ranges that are missed on the same side.
func missedRuns(checks []Check) (runs []Check) {
	for k, check := range checks {
		if !check.Missed() {
			continue
		}
		if k == len(checks)-1 {
			check.Below = math.Inf(1)
		}
		if k == 0 || !checks[k-1].Missed() || checks[k-1].modelIsLow() != check.modelIsLow() {
			check.Replicated = slices.Clone(check.Replicated)
			runs = append(runs, check)
			continue
		}
		run := &runs[len(runs)-1]
		run.Below, run.Observed = check.Below, run.Observed+check.Observed
		floats.Add(run.Replicated, check.Replicated)
	}
	return runs
}

func (c Check) modelIsLow() bool {
	_, median, _ := c.Band()
	return median < c.Observed
}

func (c Check) span(last float64, unit string) string {
	switch {
	case math.IsInf(last, 1):
		return Number(c.From) + unit + " or more"
	case last == c.From:
		return Number(last) + unit
	default:
		return Number(c.From) + " to " + Number(last) + unit
	}
}

func (c Check) sentence(subject string, factor float64, unit string) string {
	low, median, high := c.Band()
	side := "high"
	if c.modelIsLow() {
		side = "low"
	}
	return fmt.Sprintf("%s is too %s in the model: %s%s (95%% band %s to %s) against %s%s in the data.", subject, side,
		Number(factor*median), unit, Number(factor*low), Number(factor*high), Number(factor*c.Observed), unit)
}

// Number writes three significant digits, but all those of a whole count.
func Number(x float64) string {
	if x >= 100 && x < 1e12 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

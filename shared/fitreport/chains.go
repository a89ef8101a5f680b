package fitreport

import (
	"slices"
	"sort"

	"github.com/graphex/graphex/shared/chart"
	"github.com/graphex/graphex/shared/page"
)

const (
	// tracePoints bounds a trace plot, over all its chains.
	tracePoints = 1600
	rankBins    = 20
	chainHeight = 200
)

func (f Finished) chainsSection() page.Section {
	section := page.Section{Title: "Chains", Text: []string{
		"Each chain has a colour. When chains agree their traces overlap without drifting, and each has an even share " +
			"of the low, middle and high draws, so that its line in the rank plot stays near 1. Long traces are thinned.",
	}}
	for _, trace := range f.Traces {
		sorted := slices.Concat(trace.Chains...)
		slices.Sort(sorted)
		section.Charts = append(section.Charts, traceChart(trace, sorted), rankChart(trace, sorted))
	}
	return section
}

func traceChart(trace Trace, sorted []float64) chart.Chart {
	c := chart.Chart{Title: "Trace of " + trace.Name, X: chart.Axis{Label: "Draw"}, Height: chainHeight}
	c.Y.Log = sorted[0] > 0 && sorted[len(sorted)-1] > 30*sorted[0]
	for k, chain := range trace.Chains {
		line := chart.Series{Colour: chart.Colour(k), Fade: 0.4}
		for draw := 0; draw < len(chain); draw += 1 + (len(sorted)-1)/tracePoints {
			line.Add(float64(draw+1), chain[draw])
		}
		c.Series = append(c.Series, line)
	}
	return c
}

// rankChart overlays each chain's histogram of ranks among all the draws (Vehtari and others, 2021).
func rankChart(trace Trace, sorted []float64) chart.Chart {
	c := chart.Chart{
		Title: "Ranks of " + trace.Name, Height: chainHeight,
		X: chart.Axis{Label: "Percentile among all draws"}, Y: chart.Axis{Label: "Relative share", Zero: true},
		Series: []chart.Series{{Colour: chart.Grey, X: []float64{0, 100}, Y: []float64{1, 1}}},
	}
	for k, chain := range trace.Chains {
		var counts [rankBins]float64
		for _, value := range chain {
			counts[sort.SearchFloat64s(sorted, value)*rankBins/len(sorted)]++
		}
		line := chart.Series{Colour: chart.Colour(k), Fade: 0.15}
		for bin, count := range counts {
			for _, end := range []int{bin, bin + 1} {
				line.Add(100*float64(end)/rankBins, count*rankBins/float64(len(chain)))
			}
		}
		c.Series = append(c.Series, line)
	}
	return c
}

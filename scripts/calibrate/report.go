package main

import (
	"fmt"
	"slices"
	"strings"
)

const hubWeight, hubDistance = "hub's weight", "hubs' distance"

// report prints a Markdown table of coverage, and says whether it is within bounds.
func (s suite) report(outcomes []outcome) (calibrated bool) {
	quantities := s.quantities()
	fmt.Printf("| Locations | Graphs | %s | Pooled |\n|---|%s\n", strings.Join(quantities, " | "), strings.Repeat("--:|", len(quantities)+2))
	for _, l := range s.layouts {
		s.printRow(l.name, slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return o.layout != l.name }), 0)
	}
	each, pooled := s.printRow("**All**", outcomes, 0)
	s.printRow("Truth below the interval", outcomes, -1)
	s.printRow("Truth above the interval", outcomes, 1)

	var nodes, edges []int
	for _, o := range outcomes {
		nodes, edges = append(nodes, o.nodes), append(edges, o.edges)
	}
	fmt.Printf("\nThe graphs have %d to %d nodes and %d to %d edges.\n", slices.Min(nodes), slices.Max(nodes), slices.Min(edges), slices.Max(edges))
	return slices.Min(each) >= 89 && slices.Max(each) <= 99.5 && pooled >= 93 && pooled <= 97
}

// printRow prints and returns the percentage of truths on one side, for each quantity and for all.
func (s suite) printRow(name string, outcomes []outcome, side int) (each []float64, pooled float64) {
	quantities := s.quantities()
	fmt.Printf("| %s | %d |", name, len(outcomes))
	for _, quantity := range quantities {
		count := 0
		for _, o := range outcomes {
			if o.side[quantity] == side {
				count++
			}
		}
		percent := 100 * float64(count) / float64(len(outcomes))
		each, pooled = append(each, percent), pooled+percent/float64(len(quantities))
		fmt.Printf(" %.1f |", percent)
	}
	fmt.Printf(" %.1f |\n", pooled)
	return each, pooled
}

package fitreport

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/graphex/graphex/shared/chart"
	"github.com/graphex/graphex/shared/page"
)

// These bound a report's size: the nodes in a chart, the heaviest ones that are all among them, and those named.
const shownNodes, heavyNodes, namedNodes = 1600, 400, 10

// node is one that the report shows.
type node struct {
	index             int
	id                string
	degree            int32
	weight, low, high float64
}

// shownNodes returns the heaviest nodes and an even sample of the rest, heaviest first.
func (f Finished) shownNodes() (shown []node) {
	all := make([]node, len(f.IDs))
	for i, degree := range f.Observed().Degrees() {
		all[i] = node{index: i, id: f.IDs[i], degree: degree, weight: f.Weights[i].Mean()}
	}
	slices.SortFunc(all, func(a, b node) int { return cmp.Or(cmp.Compare(b.weight, a.weight), a.index-b.index) })
	for k := range min(len(all), shownNodes) {
		if len(all) > shownNodes && k > heavyNodes {
			k = heavyNodes + (k-heavyNodes)*(len(all)-heavyNodes)/(shownNodes-heavyNodes)
		}
		n := all[k]
		n.low, n.high = f.Weights[n.index].Quantile(0.025), f.Weights[n.index].Quantile(0.975)
		shown = append(shown, n)
	}
	return shown
}

func (f Finished) weightsSection(shown []node) page.Section {
	section := page.Section{Title: "Weights", Text: []string{"Posterior means, with 95% intervals for the heaviest nodes. Point at a node for its id."}}
	if len(shown) < len(f.IDs) {
		section.Text = append(section.Text, fmt.Sprintf("Charts show the %d heaviest nodes and an even sample of %d others.", heavyNodes, shownNodes-heavyNodes))
	}
	table := page.Table{Header: []string{"Heaviest nodes", "Degree", "Weight", "2.5%", "97.5%"}}
	dots := chart.Series{Mark: chart.Dots, Colour: chart.Blue, Fade: 0.55}
	intervals := chart.Series{Mark: chart.Segments, Colour: chart.Grey, Fade: 0.4}
	for k, n := range shown {
		degree := float64(n.degree)
		dots.Add(degree, n.weight)
		dots.Text = append(dots.Text, n.id)
		if k < 5*namedNodes && n.low > n.weight/100 {
			intervals.Add(degree, n.low)
			intervals.Add(degree, n.high)
		}
		if k < namedNodes {
			cells := []string{chart.Legible(n.id), strconv.Itoa(int(n.degree)), significant(n.weight), significant(n.low), significant(n.high)}
			table.Rows = append(table.Rows, page.Row{Cells: cells})
		}
	}
	section.Tables, section.Charts = []page.Table{table}, []chart.Chart{{
		Title: "Weight against degree", X: chart.Axis{Label: "Degree", Log: true}, Y: chart.Axis{Label: "Weight", Log: true},
		Series: []chart.Series{intervals, dots, labelFirst(dots)}, Width: page.FullWidth, Height: 420,
	}}
	return section
}

func labelFirst(dots chart.Series) chart.Series {
	count := min(len(dots.X), namedNodes)
	return chart.Series{Mark: chart.Labels, Colour: chart.Ink, X: dots.X[:count], Y: dots.Y[:count], Text: dots.Text[:count]}
}

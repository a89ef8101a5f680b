package fitreport

import (
	"math"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/chart"
	"github.com/graphex/graphex/shared/page"
	"github.com/graphex/graphex/shared/predictive"
)

func (f Finished) checksSection(checks *pb.Checks) page.Section {
	table := page.Table{Header: []string{"", "Data", "Model", "2.5%", "97.5%", ""}}
	for _, check := range checks.GetStatistics() {
		cells := []string{predictive.Labels[check.GetName()]}
		for _, value := range []float64{check.GetObserved(), check.GetMedian(), check.GetQ025(), check.GetQ975()} {
			cells = append(cells, predictive.Number(value))
		}
		if cells = append(cells, ""); check.GetMissed() {
			cells[len(cells)-1] = "missed"
		}
		table.Rows = append(table.Rows, page.Row{Cells: cells, Flagged: check.GetMissed()})
	}
	section := page.Section{
		Title: "Predictive checks", Tables: []page.Table{table},
		Text:   []string{"Each sampled graph has new nodes and edges, from the parameters of one draw. A band holds 95% of such graphs."},
		Charts: []chart.Chart{sharesChart("Degrees", "Degree", "Share of nodes in the range", checks.GetDegrees())},
	}
	if lengths := checks.GetEdgeLengths(); lengths != nil {
		label := "Length"
		if f.Graph.Geometry.Sphere {
			label += " (km)"
		}
		section.Charts = append(section.Charts, sharesChart("Edge lengths", label, "Share of edges in the range", lengths))
	}
	return section
}

func sharesChart(title, x, y string, checks []*pb.Check) chart.Chart {
	band := chart.Series{Mark: chart.Band, Name: "model", Colour: chart.Blue, Fade: 0.78}
	median := chart.Series{Colour: chart.Blue}
	data := chart.Series{Mark: chart.Dots, Name: "data", Colour: chart.Ink}
	missed := chart.Series{Mark: chart.Dots, Colour: chart.Orange}
	for _, check := range checks {
		from, below := check.GetFrom(), check.GetBelow()
		if from == 0 { // A log scale has no 0.
			from = below / 2
		}
		for _, end := range []float64{from, below} {
			band.Add(end, check.GetQ025())
			band.High = append(band.High, check.GetQ975())
			median.Add(end, check.GetMedian())
		}
		dots := &data
		if check.GetMissed() {
			dots, missed.Name = &missed, "missed"
		}
		dots.Add(math.Sqrt(from*below), check.GetObserved())
	}
	return chart.Chart{
		Title: title, X: chart.Axis{Label: x, Log: true}, Y: chart.Axis{Label: y, Log: true}, Series: []chart.Series{band, median, data, missed},
	}
}

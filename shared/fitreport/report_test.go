package fitreport

import (
	"slices"
	"strings"
	"testing"

	pb "github.com/graphex/graphex/proto/graphex/v1"
	"github.com/graphex/graphex/shared/fitted/fittedtest"
	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/sketch"
)

func finished(t *testing.T, m model.Model, draws int) Finished {
	f := Finished{Fit: fittedtest.Truth(t, m, 1), Result: new(pb.FitResult)}
	f.Weights = make([]sketch.Sketch, len(f.IDs))
	for node, weight := range f.Draws[0].Weights {
		f.Weights[node].Add(float64(weight))
	}
	f.Traces = []Trace{{Name: "size", Chains: slices.Repeat([][]float64{make([]float64, draws)}, 4)}}
	return f
}

func html(t *testing.T, f Finished) string {
	var text strings.Builder
	if err := f.report(nil).Write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestALargeFitHasASmallReport(t *testing.T) {
	m := fittedtest.Plane
	m.Size, m.Extent = 8000, 60
	f := finished(t, m, 50_000)
	for node := range f.IDs {
		f.IDs[node] += strings.Repeat("long", 100)
	}
	if size := len(html(t, f)); len(f.IDs) < 20_000 || size > 600_000 {
		t.Errorf("%d nodes take %d bytes", len(f.IDs), size)
	}
}

func TestLatentMapsShowTheirErrors(t *testing.T) {
	for dim, views := range map[int]int{1: 1, 2: 1, 3: 2} {
		m := fittedtest.Plane
		m.Dim = dim
		f := finished(t, m, 10)
		f.Positions, f.Graph.Locations, f.Spreads = f.Graph.Locations, nil, slices.Repeat([]float64{0.3}, len(f.IDs))
		text := html(t, f)
		text = text[strings.Index(text, ">Map</h2>"):strings.Index(text, ">Chains</h2>")]
		if strings.Count(text, "<svg") != views || strings.Count(text, `<g fill="#d55e00"`) != views || !strings.Contains(text, "mean positions") {
			t.Errorf("in %d dimensions the map is %.500s", dim, text)
		}
	}
}

func TestRankPlotsPartChainsThatDisagree(t *testing.T) {
	trace := Trace{Chains: [][]float64{{1, 2}, {3, 4}}}
	lines := rankChart(trace, []float64{1, 2, 3, 4}).Series[1:]
	if slices.Max(lines[0].Y[rankBins:]) != 0 || slices.Max(lines[1].Y[:rankBins]) != 0 || lines[0].Y[0] != rankBins/2 {
		t.Errorf("got %v", lines)
	}
}

package fitreport

import (
	"math"
	"slices"

	"github.com/graphex/graphex/shared/chart"
	"github.com/graphex/graphex/shared/page"
	"github.com/graphex/graphex/shared/space"
)

// shownEdges bounds a map's size, and uncertainNodes the clutter of its errors.
const shownEdges, uncertainNodes = 2500, 12

func (f Finished) mapSection(shown []node) page.Section {
	points, text := f.Graph.Locations, "The observed locations."
	if f.Positions != nil {
		points, text = f.Positions, "Posterior mean positions. Orange shows the root mean square error of the heaviest inferred ones."
	}
	if f.Extent > 0 {
		text += " The map is known only up to shifts, turns and reflections."
	}
	const key = " A dot's area follows its weight, and a sample of the edges is drawn."
	view := func(title string, y int) chart.Chart {
		c := chart.Chart{Title: title, X: chart.Axis{Label: "x"}, Y: chart.Axis{Label: "xyz"[y : y+1]}, Aspect: 1}
		return f.flatMap(c, shown, func(node int) (float64, float64) { return points[node][0], points[node][y] })
	}
	section := page.Section{Title: "Map", Text: []string{text + key}}
	switch geometry := f.Graph.Geometry; {
	case geometry.Sphere:
		section.Charts = []chart.Chart{f.earthMap(shown, points)}
	case geometry.Dim == 1:
		section.Text, section.Charts = []string{text}, []chart.Chart{f.lineMap(shown, points)}
	case geometry.Dim == 2:
		section.Charts = []chart.Chart{view("Locations", 1)}
	default:
		section.Charts = []chart.Chart{view("Locations from above", 1), view("Locations from the side", 2)}
	}
	return section
}

func (f Finished) isUncertain(n node) bool { return f.Spreads != nil && f.Spreads[n.index] > 0 }

func (f Finished) lineMap(shown []node, points []space.Point) chart.Chart {
	dots, spreads := chart.Series{Mark: chart.Dots, Colour: chart.Blue, Fade: 0.5}, chart.Series{Mark: chart.Segments, Colour: chart.Orange}
	for _, n := range shown {
		x := points[n.index][0]
		dots.Add(x, n.weight)
		dots.Text = append(dots.Text, n.id)
		if f.isUncertain(n) && len(spreads.X) < 2*uncertainNodes {
			spreads.Add(x-f.Spreads[n.index], n.weight)
			spreads.Add(x+f.Spreads[n.index], n.weight)
		}
	}
	return chart.Chart{
		Title: "Locations", X: chart.Axis{Label: "x"}, Y: chart.Axis{Label: "Weight", Log: true},
		Series: []chart.Series{spreads, dots, labelFirst(dots)}, Width: page.FullWidth, Height: 420,
	}
}

// earthMap is equirectangular, true to scale at the nodes' mean latitude, and cut where they leave the widest gap.
func (f Finished) earthMap(shown []node, points []space.Point) chart.Chart {
	var longitudes []float64
	middle := 0.0
	for _, n := range shown {
		latitude, longitude := space.ToDegrees(points[n.index])
		middle, longitudes = middle+latitude/float64(len(shown)), append(longitudes, longitude)
	}
	slices.Sort(longitudes)
	west, widest := longitudes[0], longitudes[0]+360-longitudes[len(longitudes)-1]
	for k, longitude := range longitudes[1:] {
		if gap := longitude - longitudes[k]; gap > widest {
			west, widest = longitude, gap
		}
	}
	c := chart.Chart{
		Title: "Locations", Y: chart.Axis{Label: "Latitude"}, Aspect: 1 / max(math.Cos(middle*math.Pi/180), 0.2),
		X: chart.Axis{Label: "Longitude", Rename: func(longitude float64) float64 { return math.Remainder(longitude, 360) }},
	}
	return f.flatMap(c, shown, func(node int) (float64, float64) {
		latitude, longitude := space.ToDegrees(points[node])
		if longitude < west {
			longitude += 360
		}
		return longitude, latitude
	})
}

func (f Finished) flatMap(c chart.Chart, shown []node, project func(node int) (x, y float64)) chart.Chart {
	dots, spreads := chart.Series{Mark: chart.Dots, Colour: chart.Blue, Fade: 0.4}, chart.Series{Mark: chart.Rings, Colour: chart.Orange, Fade: 0.4}
	unit := 1.0
	if f.Graph.Geometry.Sphere {
		unit = space.EarthRadius * math.Pi / 180
	}
	for _, n := range shown {
		dots.Add(project(n.index))
		dots.Text, dots.Radius = append(dots.Text, n.id), append(dots.Radius, max(1.2, 7*math.Sqrt(n.weight/shown[0].weight)))
		if f.isUncertain(n) && len(spreads.X) < uncertainNodes {
			spreads.Add(project(n.index))
			spreads.Radius = append(spreads.Radius, f.Spreads[n.index]/unit)
		}
	}
	edges, among := chart.Series{Mark: chart.Segments, Colour: chart.Grey, Fade: 0.8}, f.edgesAmong(shown)
	for k := 0; k < len(among); k += 1 + (len(among)-1)/shownEdges {
		edges.Add(project(int(among[k][0])))
		edges.Add(project(int(among[k][1])))
	}
	c.Series, c.Width, c.Height = []chart.Series{edges, spreads, dots, labelFirst(dots)}, page.FullWidth, 720
	return c
}

func (f Finished) edgesAmong(shown []node) [][2]int32 {
	isShown := make([]bool, len(f.IDs))
	for _, n := range shown {
		isShown[n.index] = true
	}
	return slices.DeleteFunc(slices.Clone(f.Graph.Edges), func(edge [2]int32) bool { return !isShown[edge[0]] || !isShown[edge[1]] })
}

// Package chart draws plots as SVG that stands alone or sits in a page. The same chart gives the same bytes.
package chart

import (
	"cmp"
	_ "embed"
	"html/template"
	"strings"
	"sync"
)

// Colours that readers with the common kinds of colour blindness can tell apart (Okabe and Ito, 2008).
const (
	Ink    = "#1f2933"
	Grey   = "#7b8794"
	Blue   = "#0072b2"
	Orange = "#d55e00"
)

var palette = []string{Blue, Orange, "#009e73", "#cc79a7", "#e69f00", "#56b4e9"}

// Colour returns that of the kth of several like series.
func Colour(k int) string { return palette[k%len(palette)] }

// Chart is some series on one pair of axes, drawn in order.
type Chart struct {
	Title  string
	X, Y   Axis
	Series []Series
	// Width and Height are in pixels: 480 and 320 by default.
	Width, Height float64
	// Aspect, if set, is how many times longer a unit of Y is drawn than one of X. Height is then an upper limit.
	Aspect float64
}

// Mark is the way in which a series is drawn.
type Mark int

// The marks.
const (
	// Line joins the points.
	Line Mark = iota
	// Band fills from Y up to High.
	Band
	// Segments joins the first point to the second, the third to the fourth, and so on.
	Segments
	// Dots have their Radius in pixels, and show their Text under the pointer.
	Dots
	// Rings have their Radius in units of Y, and need an Aspect.
	Rings
	// Labels write their Text beside the points, apart from those that would overlap an earlier one.
	Labels
)

// Series is a set of points. What lies beyond an axis, as 0 does on a log scale, is cut off.
type Series struct {
	Mark Mark
	// Name, if set, appears in the legend.
	Name   string
	Colour string
	// Fade runs from 0, opaque, to 1, invisible.
	Fade               float64
	X, Y, High, Radius []float64
	Text               []string
}

// Add appends a point.
func (s *Series) Add(x, y float64) { s.X, s.Y = append(s.X, x), append(s.Y, y) }

//go:embed chart.svg.tmpl
var source string

var layout = sync.OnceValue(func() *template.Template { return template.Must(template.New("chart").Parse(source)) })

// SVG draws the chart. All text in it is escaped.
func (c Chart) SVG() (template.HTML, error) {
	c.Width, c.Height = cmp.Or(c.Width, 480), cmp.Or(c.Height, 320)
	var text strings.Builder
	err := layout().Execute(&text, c.draw())
	return template.HTML(text.String()), err
}

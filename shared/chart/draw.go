package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Margins around the plot, and the rough width of a letter, in pixels.
const (
	left, right, top, bottom = 68, 16, 34, 44
	letterWidth              = 6.6
)

// drawing is a chart in pixels, as the template takes it.
type drawing struct {
	Chart
	Left, Right, Top, Bottom, CentreX, CentreY float64
	XTicks, YTicks                             []tick
	Shapes                                     []shape
	Legend                                     []key

	x, y scale
}

// shape is a series as a path, filled or not, or as circles or labels.
type shape struct {
	Colour          string
	Opacity         float64
	Stroke, Fill    string
	Circles, Labels []spot
	Hollow          bool
}

type spot struct {
	X, Y, Radius float64
	Text         string
}

type key struct {
	Series
	At float64
}

func (c Chart) draw() *drawing {
	var xs, ys []float64
	for _, series := range c.Series {
		xs, ys = append(xs, series.X...), append(append(ys, series.Y...), series.High...)
		for k := 0; series.Mark == Rings && k < len(series.X); k++ {
			x, y, radius := series.X[k], series.Y[k], series.Radius[k]
			xs, ys = append(xs, x-radius*c.Aspect, x+radius*c.Aspect), append(ys, y-radius, y+radius)
		}
	}
	d := &drawing{Chart: c, x: newScale(c.X, xs, left, c.Width-right), y: newScale(c.Y, ys, c.Height-bottom, top)}
	if c.Aspect > 0 {
		perUnit := min(d.x.pixelsPerUnit(), d.y.pixelsPerUnit()/c.Aspect)
		d.y.start = top + math.Ceil(max(120, perUnit*c.Aspect*(d.y.high-d.y.low)))
		d.Height = d.y.start + bottom
		d.x.zoomOut(perUnit)
		d.y.zoomOut(perUnit * c.Aspect)
	}
	d.Left, d.Right, d.Bottom, d.Top = d.x.start, d.x.end, d.y.start, d.y.end
	d.CentreX, d.CentreY = (d.Left+d.Right)/2, (d.Top+d.Bottom)/2
	d.XTicks, d.YTicks = d.x.ticks(52), d.y.ticks(30)
	at := d.Right
	for _, series := range slices.Backward(c.Series) {
		if series.Name != "" {
			at -= 24 + width(series.Name)
			d.Legend = append(d.Legend, key{series, round(at)})
		}
	}
	for _, series := range c.Series {
		d.Shapes = append(d.Shapes, d.shape(series))
	}
	return d
}

func (d *drawing) shape(s Series) shape {
	drawn := shape{Colour: s.Colour, Opacity: math.Round(100*(1-s.Fade)) / 100}
	switch s.Mark {
	case Line:
		drawn.Stroke = d.path(s.X, s.Y, len(s.X))
	case Segments:
		drawn.Stroke = d.path(s.X, s.Y, 2)
	case Band:
		xs, ys := slices.Concat(s.X, s.X), slices.Concat(s.Y, s.High)
		slices.Reverse(xs[len(s.X):])
		slices.Reverse(ys[len(s.X):])
		drawn.Fill = d.path(xs, ys, len(xs))
	case Dots, Rings:
		drawn.Circles, drawn.Hollow = d.spots(s), s.Mark == Rings
	case Labels:
		drawn.Labels = d.apart(d.spots(s))
	}
	return drawn
}

// path lifts the pen after every so many points.
func (d *drawing) path(xs, ys []float64, run int) string {
	var text []byte
	for k := range xs {
		if text = append(text, ' '); k%run == 0 {
			text[len(text)-1] = 'M'
		}
		text = strconv.AppendFloat(text, d.x.pixel(xs[k]), 'f', -1, 64)
		text = strconv.AppendFloat(append(text, ','), d.y.pixel(ys[k]), 'f', -1, 64)
	}
	return string(text)
}

func (d *drawing) spots(s Series) (spots []spot) {
	for k := range s.X {
		one := spot{X: d.x.pixel(s.X[k]), Y: d.y.pixel(s.Y[k]), Radius: 3}
		if s.Mark == Rings {
			one.Radius = round(s.Radius[k] * d.y.pixelsPerUnit())
		} else if s.Radius != nil {
			one.Radius = round(s.Radius[k])
		}
		if s.Text != nil {
			one.Text = Legible(s.Text[k])
		}
		if d.x.shows(s.X[k]) && d.y.shows(s.Y[k]) {
			spots = append(spots, one)
		}
	}
	return spots
}

// apart centres each label above its point, within the plot, and drops those that would overlap.
func (d *drawing) apart(labels []spot) (kept []spot) {
	for _, label := range labels {
		half := width(label.Text) / 2
		label.X, label.Y = round(max(d.Left+half, min(label.X, d.Right-half))), round(label.Y-8)
		overlaps := func(other spot) bool {
			return math.Abs(other.Y-label.Y) < 14 && math.Abs(other.X-label.X) < half+width(other.Text)/2+4
		}
		if !slices.ContainsFunc(kept, overlaps) {
			kept = append(kept, label)
		}
	}
	return kept
}

func width(text string) float64 { return letterWidth * float64(utf8.RuneCountInString(text)) }

// Legible shortens a user's text, and replaces the characters that XML cannot hold.
func Legible(text string) string {
	const longest = 48
	if letters := []rune(text); len(letters) > longest {
		text = string(letters[:longest-1]) + "…"
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xfffe || r == 0xffff {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

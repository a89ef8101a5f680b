package chart

import (
	"encoding/xml"
	"math"
	"strings"
	"testing"
)

func TestTextStaysTextInValidXML(t *testing.T) {
	const name = `</title><script>"a" & b`
	svg, err := Chart{Series: []Series{{Mark: Dots, X: []float64{1, 2}, Y: []float64{1, 2}, Text: []string{name, "bell\a"}}}}.SVG()
	if err != nil {
		t.Fatal(err)
	}
	var parsed struct {
		Titles []string `xml:"g>circle>title"`
	}
	if err := xml.Unmarshal([]byte(svg), &parsed); err != nil || len(parsed.Titles) != 2 || parsed.Titles[0] != name {
		t.Errorf("got %q, %v", parsed.Titles, err)
	}
}

func TestAwkwardValuesGiveFinitePixels(t *testing.T) {
	for _, values := range [][]float64{nil, {0, 0}, {5, 5}, {-1, math.NaN()}, {1e-300, 1e300}, {1e15, 1e15 + 1}, {1, math.Inf(1)}} {
		for _, c := range []Chart{{}, {X: Axis{Log: true}, Y: Axis{Log: true}}, {Aspect: 1}} {
			c.Series = []Series{{X: values, Y: values}, {Mark: Dots, X: values, Y: values}}
			if svg, err := c.SVG(); err != nil || strings.Contains(string(svg), "NaN") || strings.Contains(string(svg), "Inf") {
				t.Errorf("%v: got %s, %v", values, svg, err)
			}
		}
	}
}

func TestTicksAreRound(t *testing.T) {
	for want, s := range map[string]scale{
		"-0.2 0 0.2 0.4 0.6":  newScale(Axis{}, []float64{-0.21, 0.65}, 0, 300),
		"1 2 5 10 20":         newScale(Axis{Log: true}, []float64{1, 30}, 0, 300),
		"0.0001 0.01 1 100":   newScale(Axis{Log: true}, []float64{1e-5, 200}, 0, 300),
		"4000 5000 6000 7000": newScale(Axis{Log: true}, []float64{4000, 7000}, 0, 300),
	} {
		var got []string
		for _, tick := range s.ticks(50) {
			got = append(got, tick.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

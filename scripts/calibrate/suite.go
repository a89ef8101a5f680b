package main

import "github.com/graphex/graphex/shared/posterior"

// layout is a law of locations: uniform in a box, or on a number of points scattered about a few centres.
type layout struct {
	name        string
	dim, points int
	extent      float64
	// One location in every hidden is kept from the fit: none at 0, and all at 1.
	hidden int
}

// suite is one part of the sampler, with graphs that suit it.
type suite struct {
	layouts []layout
	// logSize is the mean of the size's prior, and spread scales the priors that sway the number of nodes.
	logSize, spread float64
	flags           []string
}

var (
	observedLayouts = []layout{
		{"Line, uniform", 1, 0, 5, 0},
		{"Plane, uniform", 2, 0, 5, 0},
		{"Plane, uniform and wide", 2, 0, 15, 0},
		{"Line, clustered", 1, 5000, 10, 0},
		{"Plane, clustered", 2, 5000, 10, 0},
		{"Plane, 30 shared locations", 2, 30, 10, 0},
	}
	latentLayouts = []layout{
		{"Line, latent", 1, 0, 5, 1},
		{"Plane, latent", 2, 0, 3, 1},
		{"Plane, a third missing", 2, 0, 5, 3},
	}
)

var suites = map[string]suite{
	"observed": {observedLayouts, 4.4, 1, []string{"--draws=1000"}},
	"fast":     {observedLayouts[:2], 6.3, 0.3, []string{"--draws=400"}}, // These are too large for the direct sum.
	"latent":   {latentLayouts, 4, 0.5, []string{"--draws=1000"}},
	"tempered": {latentLayouts[:1], 3.4, 0.5, []string{"--draws=500", "--replicas=8", "--no-reflections"}},
}

// priors are normal on the logarithm of the parameter, or for sigma of 1 - σ.
func (s suite) priors() map[string]posterior.Prior {
	return map[string]posterior.Prior{
		"size": {Mean: s.logSize, SD: 0.3 * s.spread}, "sigma": {Mean: -0.2, SD: 0.3 * s.spread}, "tilt": {Mean: 0.2, SD: 0.4 * s.spread},
		"gamma": {Mean: 0.6, SD: 0.35}, "scale": {Mean: 0, SD: 0.5},
	}
}

func (s suite) quantities() []string {
	names := []string{"size", "sigma", "tilt", "gamma", "scale", hubWeight}
	if s.layouts[0].hidden > 0 {
		names = append(names, hubDistance)
	}
	return names
}

// Package modeltest has models whose expected counts are known from an independent quadrature.
package modeltest

import (
	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/model"
	"github.com/graphex/graphex/shared/space"
)

// Counts are the figures that CountNames lists.
type Counts [6]float64

// CountNames labels Counts.
var CountNames = [...]string{"nodes", "edges", "self-loops", "degree 1", "degree 2", "degree 3"}

// Reference is a model with its expected counts, good to a relative 1e-4.
type Reference struct {
	Name     string
	Model    model.Model
	Expected Counts
}

// Small models are quick to sample many times.
var Small = []Reference{
	{"thesis_experiment", InBox(80, 0.2, 1.5, 1, 5, 1), Counts{455.5743, 1390.954, 18.52023, 173.6232, 67.76665, 39.66125}},
	{"no_space", InBox(20, 0.2, 1, 0, 10, 1), Counts{109.5482, 299.1183, 7.248874, 41.46674, 16.38732, 9.69989}},
	{"plane", InBox(50, 0.2, 1, 1.5, 10, 2), Counts{151.583, 243.1852, 18.12219, 72.89553, 26.45616, 14.41133}},
	{"dense", InBox(60, -0.5, 1, 1.5, 3, 2), Counts{99.66819, 698.9462, 27.35374, 10.07871, 7.485668, 6.170541}},
	{"gamma_process", InBox(100, 0, 1, 2, 10, 1), Counts{342.7843, 1249.731, 40.50566, 97.8408, 47.79674, 31.09116}},
	{"heavy_weights", InBox(10, 0.5, 0.05, 1, 5, 1), Counts{120.1174, 268.0054, 9.862325, 65.38373, 16.74187, 8.455055}},
	{"sigma_0.5", InBox(300, 0.5, 1, 2, 20, 1), Counts{3711.413, 7245.645, 79.98646, 2117.206, 519.7385, 255.1229}},
	{"sigma_0.8", InBox(20, 0.8, 1, 2, 5, 1), Counts{148.3677, 103.7674, 2.490188, 126.3272, 11.50878, 4.197312}},
	{"sigma_0.9", InBox(200, 0.9, 1, 1, 5, 1), Counts{24162.49, 18338.33, 13.08082, 21828.12, 1085.527, 395.8807}},
}

// Large models have a million edges or ten.
var Large = []Reference{
	{"bench_line_sparse", InBox(108000, 0.2, 1, 2, 2000, 1), Counts{1042205, 10285080, 39143.92, 315278.9, 125646, 75107.84}},
	{"bench_line_dense", InBox(9500, 0.1, 1, 2, 12, 1), Counts{112518.6, 9811642, 3663.709, 20746.2, 9333.246, 5909.442}},
	{"bench_plane_sparse", InBox(108000, 0.2, 1, 3, 55, 2), Counts{1004855, 9895065, 39143.92, 307458.9, 122380.8, 73068.03}},
	{"bench_plane_dense", InBox(9500, 0.1, 1, 3, 2.3, 2), Counts{114817.5, 11510480, 3663.709, 20975.75, 9436.387, 5974.668}},
	{"bench_leaves", InBox(2000, 0.8, 1, 2, 5, 1), Counts{638495.9, 1013021, 249.0188, 512305.3, 51181.43, 20452.94}},
}

// InBox returns a model of scale 1.
func InBox(size, sigma, tilt, gamma, extent float64, dim int) model.Model {
	return model.Model{
		Size:    size,
		Weights: levy.GeneralisedGamma{Sigma: sigma, Tilt: tilt},
		Kernel:  space.Kernel{Gamma: gamma, Scale: 1},
		Extent:  extent,
		Dim:     dim,
	}
}

package theory

import (
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/graphex/graphex/shared/rng"
	"github.com/graphex/graphex/shared/space"
)

const (
	// ExactSites is the most sites whose neighbourhoods are all measured.
	ExactSites = 5000
	minPlaces  = 200
)

// AtSites returns the neighbourhoods of locations drawn from weighted sites. Beyond [ExactSites], it measures them
// around a stratified sample of the sites, so that counts are estimates and time stays linear.
func AtSites(kernel space.Kernel, geometry space.Geometry, sites []space.Point, weights []float64) *Neighbourhoods {
	radius := 0.0
	for _, site := range sites {
		radius = max(radius, geometry.Distance(sites[0], site))
	}
	n := newNeighbourhoods(kernel, 2*radius)
	inner := n.ends[1 : len(n.ends)-1]
	for i, share := range placeShares(weights) {
		if share == 0 {
			continue
		}
		around := make([]float64, len(n.kernel))
		for j, site := range sites {
			distance := geometry.Distance(sites[i], site)
			n.addMass(around, sort.SearchFloat64s(inner, distance), distance, weights[j])
		}
		n.addPlace(share, around)
	}
	return n
}

func placeShares(weights []float64) []float64 {
	shares := floats.ScaleTo(make([]float64, len(weights)), 1/floats.Sum(weights), weights)
	if len(weights) <= ExactSites {
		return shares
	}
	// One site is drawn from each equal stretch of the total weight. A fixed stride could fall in step with the rows.
	places, random := max(minPlaces, ExactSites*ExactSites/len(weights)), rng.New(0)
	ends := floats.CumSum(make([]float64, len(shares)), shares)
	clear(shares)
	for place := range places {
		at := (float64(place) + random.Float64()) / float64(places)
		shares[sort.SearchFloat64s(ends[:len(ends)-1], at)] += 1 / float64(places)
	}
	return shares
}

package posterior

import (
	"cmp"
	"slices"
)

// unfoldingSweep is when a map on a line has set, but is still warm enough to heal.
const unfoldingSweep = 7 * AnnealingSweeps / 10

// unfold is part of annealing on a line, where a stretch of the map that sets back to front has no room to turn.
// Averaging each location with its neighbours' damps such folds faster than the map's overall order. Every so
// often the nodes take the old locations in their new order, which keeps the map from collapsing.
// Each chain weights the edges at random, so chains can still differ where the edges leave the order in doubt.
func (c *Chain) unfold() {
	const rounds, smoothings, evenness = 15, 20, 4
	strength := make([]float64, len(c.terrain.ends))
	for e := range strength {
		strength[e] = c.Random.Gamma(evenness) / evenness
	}
	x, order := make([]float64, len(c.Locations)), make([]int, len(c.Locations))
	for i, location := range c.Locations {
		x[i], order[i] = location[0], i
	}
	places := slices.Sorted(slices.Values(x))
	for range rounds {
		for range smoothings {
			x = c.smooth(x, strength)
		}
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(x[i], x[j]) })
		for rank, i := range order {
			x[i] = places[rank]
		}
	}
	locations := slices.Clone(c.Locations)
	for i := range locations {
		locations[i][0] = x[i]
	}
	c.take(c.try(c.stay(locations)))
}

// smooth centres values, and averages them over each node's edges. A pull to the centre keeps twigs from taking over.
func (c *Chain) smooth(x, strength []float64) []float64 {
	const pull = 0.5
	centre, total := 0.0, 0.0
	for e, ends := range c.terrain.ends {
		centre, total = centre+strength[e]*(x[ends[0]]+x[ends[1]]), total+2*strength[e]
	}
	centre /= max(total, 1e-300)
	smoothed := make([]float64, len(x))
	for i := range x {
		sum, weight := 0.0, pull
		for _, link := range c.terrain.linksOf(i) {
			sum, weight = sum+strength[link.edge]*(x[link.neighbour]-centre), weight+strength[link.edge]
		}
		smoothed[i] = (x[i]-centre)/4 + 3*sum/weight/4
	}
	return smoothed
}

package modelspec

import "math"

const (
	tolerance = 1e-9
	maxSteps  = 60
)

// search is the outcome of findRoot.
type search struct {
	found bool
	// The values that the function was seen to take.
	least, most float64
	// nearest is where it came nearest to 0, or within a hair of that.
	nearest point
}

type point struct{ x, y float64 }

// findRoot looks for a zero of f from start outwards, within low and high. If it finds one, that is where f was
// last called. Where f is not finite, the search in that direction ends.
func findRoot(f func(float64) float64, start, low, high float64) search {
	result := search{least: math.Inf(1), most: math.Inf(-1), nearest: point{start, math.Inf(1)}}
	at := func(x float64) point {
		y := f(x)
		if math.IsInf(y, 0) || math.IsNaN(y) {
			return point{x, math.NaN()}
		}
		result.found, result.least, result.most = math.Abs(y) < tolerance, min(result.least, y), max(result.most, y)
		if math.Abs(y) < math.Abs(result.nearest.y)-0.01 {
			result.nearest = point{x, y}
		}
		return point{x, y}
	}
	first := at(start)
	type front struct {
		point
		step, limit float64
	}
	fronts := []front{{first, 0.5, high}, {first, -0.5, low}}
	for len(fronts) > 0 && !result.found {
		if len(fronts) == 2 && math.Abs(fronts[1].y) < math.Abs(fronts[0].y) {
			fronts[0], fronts[1] = fronts[1], fronts[0]
		}
		nearer := &fronts[0]
		next := at(min(high, max(low, nearer.x+nearer.step)))
		if next.y*nearer.y < 0 {
			narrow(at, nearer.point, next, &result.found)
			break
		}
		if nearer.point, nearer.step = next, 1.5*nearer.step; next.x == nearer.limit || math.IsNaN(next.y) {
			fronts = fronts[1:]
		}
	}
	return result
}

// narrow closes in on a bracketed root by the Illinois rule.
func narrow(at func(float64) point, kept, latest point, found *bool) {
	for step := 0; step < maxSteps && !*found && !math.IsNaN(latest.y); step++ {
		next := at(latest.x - latest.y*(latest.x-kept.x)/(latest.y-kept.y))
		if next.y*latest.y < 0 {
			kept = latest
		} else {
			kept.y /= 2
		}
		latest = next
	}
}

package ladder

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Tally counts what a ladder has done.
type Tally struct {
	// Offers and Chances count the swaps offered above each rung but the last, and sum their chances.
	Offers, Chances []float64
	RoundTrips      int
}

// NewTally returns an empty one.
func NewTally(replicas int) Tally {
	return Tally{Offers: make([]float64, replicas-1), Chances: make([]float64, replicas-1)}
}

// Add pools another ladder's counts, which are for the same heats.
func (t *Tally) Add(other Tally) {
	floats.Add(t.Offers, other.Offers)
	floats.Add(t.Chances, other.Chances)
	t.RoundTrips += other.RoundTrips
}

// SwapRates is the mean chance of a swap above each rung but the last.
func (t *Tally) SwapRates() (rates []float64) {
	for rung, offers := range t.Offers {
		rates = append(rates, t.Chances[rung]/max(1, offers))
	}
	return rates
}

// Barrier sums the rates of refusal. It estimates a constant of the path from cold to hot, from below if replicas are too few.
func (t *Tally) Barrier() float64 { return float64(len(t.Offers)) - floats.Sum(t.SwapRates()) }

// Wanted is the number of replicas that gives the most round trips for the work: half the swaps are then refused.
func (t *Tally) Wanted() int { return max(2, int(math.Ceil(2*t.Barrier()))+1) }

// TooFew reports that most swaps are refused, or that some pair of rungs all but cuts the ladder.
func (t *Tally) TooFew() bool {
	rates := t.SwapRates()
	return floats.Sum(rates) < float64(len(rates))/3 || floats.Min(rates) < 0.02
}

// Even returns evenly spaced heats from 0 to 1.
func Even(replicas int) []float64 { return floats.Span(make([]float64, replicas), 0, 1) }

// Respace returns heats with the same ends as the tallied ones, which should refuse swaps equally often.
func (t *Tally) Respace(heats []float64, replicas int) []float64 {
	// Between normal laws a swap's rate is erfc(distance), and unlike refusals the distances do not level off at 1.
	distances := t.SwapRates()
	for rung, rate := range distances {
		distances[rung] = math.Erfcinv(min(max(rate, 1e-6), 0.999))
	}
	spaced, step := []float64{heats[0]}, floats.Sum(distances)/float64(replicas-1)
	for rung, ahead := 0, step; len(spaced) < replicas-1; ahead += step {
		for ; ahead > distances[rung]; rung++ {
			ahead -= distances[rung]
		}
		spaced = append(spaced, heats[rung]+(heats[rung+1]-heats[rung])*ahead/distances[rung])
	}
	return append(spaced, heats[len(heats)-1])
}

package ladder

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/graphex/graphex/shared/rng"
)

func TestFreeSwapsMakeARoundTripEveryOtherRound(t *testing.T) {
	const replicas = 5
	l := New(replicas, rng.New(1))
	for range 1000 {
		l.Swap(make([]float64, replicas))
	}
	if trips := l.Tally.RoundTrips; trips < 500-replicas || trips > 500 || l.Tally.Barrier() != 0 || l.Tally.TooFew() {
		t.Errorf("got %+v", l.Tally)
	}
}

// The rungs hold normal laws whose precision falls from 1000 to 1. A replica is redrawn only at the hottest
// rung, so the coldest has the right variance only if swaps keep every law.
func climb(heats []float64, rounds int) (tally Tally, coldVariance float64) {
	random, l := rng.New(2), New(len(heats), rng.New(3))
	precision := func(rung int) float64 { return 1000 - 999*heats[rung] }
	x, logRatios := make([]float64, len(heats)), make([]float64, len(heats))
	for range rounds {
		for replica, rung := range l.Rungs {
			if rung == len(heats)-1 {
				x[replica] = random.Normal()
			} else if rung == 0 {
				coldVariance += precision(0) * x[replica] * x[replica] / float64(rounds)
			}
			logRatios[replica] = (precision(rung) - precision(l.Offered(replica))) * x[replica] * x[replica] / 2
		}
		l.Swap(logRatios)
	}
	return l.Tally, coldVariance
}

func TestALadderAdaptsAndKeepsItsLaws(t *testing.T) {
	heats := Even(8)
	for range 6 {
		tally, _ := climb(heats, 20000)
		heats = tally.Respace(heats, len(heats))
	}
	tally, variance := climb(heats, 400000)
	// The barrier between normal laws is the logarithm of their ratio of precisions, over π.
	if want := math.Log(1000) / math.Pi; !(math.Abs(tally.Barrier()/want-1) < 0.06 && math.Abs(variance-1) < 0.05) {
		t.Errorf("the barrier is %g, want %g; the variance is %g, want 1", tally.Barrier(), want, variance)
	}
	if rates := tally.SwapRates(); floats.Max(rates)-floats.Min(rates) > 0.08 || tally.TooFew() || tally.Wanted() != 6 {
		t.Errorf("the rates are %g, and %d replicas are wanted", rates, tally.Wanted())
	}
	if tally, _ = climb(Even(2), 10000); !tally.TooFew() {
		t.Errorf("two replicas are enough, at a rate of %g", tally.SwapRates())
	}
}

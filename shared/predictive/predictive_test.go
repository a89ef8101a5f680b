package predictive

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/graphex/graphex/shared/fitted"
	"github.com/graphex/graphex/shared/fitted/fittedtest"
	"github.com/graphex/graphex/shared/rng"
)

func misses(t *testing.T, fit *fitted.Fit) string {
	t.Helper()
	checks, err := Run(t.Context(), fit, 39, rng.New(1))
	if err != nil || checks.Replicates != 39 {
		t.Fatal(checks, err)
	}
	_, sentences := checks.Statement("")
	return strings.Join(sentences, "\n")
}

func TestTheTrueModelIsSeldomMissed(t *testing.T) {
	var alarms []string
	for seed := range uint64(12) {
		m := fittedtest.Plane
		if seed%2 == 0 {
			m.Size, m.Kernel.Gamma = 30, 0
		}
		if text := misses(t, fittedtest.Truth(t, m, seed)); text != "" {
			alarms = append(alarms, text)
		}
	}
	if len(alarms) > 2 {
		t.Error(alarms)
	}
}

func TestWrongModelsAreMissed(t *testing.T) {
	for want, spoil := range map[string]func(*fitted.Draw){
		"Mean edge length is too high":           func(d *fitted.Draw) { d.Kernel.Gamma = 1.5 },
		"Global clustering is too low":           func(d *fitted.Draw) { d.Measure.Tilt, d.Sizes[0] = 4, 900 },
		"Number of nodes is too low":             func(d *fitted.Draw) { d.Sizes[0] = 70 },
		"Share of nodes of degree 1 is too high": func(d *fitted.Draw) { d.Measure.Sigma = 0.6 },
	} {
		fit := fittedtest.Truth(t, fittedtest.Plane, 1)
		spoil(&fit.Draws[0])
		if got := misses(t, fit); !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func TestBandsHoldNineteenInTwenty(t *testing.T) {
	random := rng.New(1)
	for _, sweeps := range []int{1, 4000, 1e6} {
		outside := 0
		for range 4000 {
			check := Check{Observed: random.Exp()}
			for range Replicates(sweeps) {
				check.Replicated = append(check.Replicated, random.Exp())
			}
			if check.Outside() {
				outside++
			}
		}
		if outside < 165 || outside > 235 {
			t.Errorf("%d replicates leave %d of 4000 outside", Replicates(sweeps), outside)
		}
	}
}

func TestNeighbouringMissesMakeOneSentence(t *testing.T) {
	checks := Checks{Replicates: 3, Degrees: ranges([]float64{1, 2, 4, 8}, 1000)}
	for k, observed := range []float64{0.1, 0.1, 0.8} {
		checks.Degrees[k].Observed, checks.Degrees[k].Replicated = observed, []float64{0.32, 0.33, 0.35}
	}
	want := []string{
		"Share of nodes of degree 1 to 3 is too high in the model: 66% (95% band 64 to 70) against 20% in the data.",
		"Share of nodes of degree 4 or more is too low in the model: 33% (95% band 32 to 35) against 80% in the data.",
	}
	if _, got := checks.Statement(""); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// Each node has few others within reach here, so many wedges join two nodes that borrowed one location.
func TestBorrowedLocationsCauseNoMiss(t *testing.T) {
	m := fittedtest.Plane
	m.Size, m.Weights.Sigma, m.Weights.Tilt, m.Extent, m.Dim = 15000, -0.5, 0.9, 6500, 1
	checks, err := Run(t.Context(), fittedtest.Truth(t, m, 1), 39, rng.New(1))
	if err != nil {
		t.Fatal(err)
	}
	if _, misses := checks.Statement(""); misses != nil {
		t.Error(misses)
	}
	clustering := checks.Statistics[slices.IndexFunc(checks.Statistics, func(c Check) bool { return c.Name == Clustering })]
	if _, median, _ := clustering.Band(); math.Abs(median/clustering.Observed-1) > 0.06 {
		t.Errorf("got %.3f against %.3f", median, clustering.Observed)
	}
}

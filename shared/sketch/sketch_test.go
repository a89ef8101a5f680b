package sketch

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/graphex/graphex/shared/rng"
)

func TestMergedSketchesMatchTheSortedValues(t *testing.T) {
	random := rng.New(1)
	for _, shape := range []float64{0.01, 0.3, 1, 20, 1e5} {
		for _, scale := range []float64{1e-9, 1, 1e4} {
			var all Sketch
			var values []float64
			for range 4 {
				var part Sketch
				for range 2000 {
					values = append(values, scale*random.Gamma(shape))
					part.Add(values[len(values)-1])
				}
				all.Merge(&part)
			}
			slices.Sort(values)
			mean, sd := stat.MeanStdDev(values, nil)
			if math.Abs(all.Mean()/mean-1) > 1e-12 {
				t.Errorf("shape %g: mean %g, want %g", shape, all.Mean(), mean)
			}
			for _, p := range []float64{0.025, 0.5, 0.975} {
				if got, want := all.Quantile(p), stat.Quantile(p, stat.Empirical, values, nil); !(math.Abs(got-want) < 0.1*sd) {
					t.Errorf("shape %g: quantile %g is %g, want %g", shape, p, got, want)
				}
			}
		}
	}
}

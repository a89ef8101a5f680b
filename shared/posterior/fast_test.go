package posterior

import (
	"math"
	"testing"

	"github.com/graphex/graphex/shared/rng"
)

func TestTheFastFieldLeavesThePosteriorAsItIs(t *testing.T) {
	graph := sampleGraph(t, truth)
	var medians, sds [2][]float64
	for k, fast := range []bool{false, true} {
		chain := newProblem(graph, graph.Sites(0), DefaultPriors(graph.TypicalDistance()), fast).Start(rng.New(1))
		for range 200 {
			chain.WarmUp()
		}
		median, sd := summarise(chain, 1500)
		medians[k], sds[k] = median[:], sd[:]
	}
	for k, name := range parameterNames {
		if !(math.Abs(medians[1][k]-medians[0][k]) < 0.25*sds[0][k]) {
			t.Errorf("%s is %g with the fast field and %g without", name, medians[1][k], medians[0][k])
		}
	}
}

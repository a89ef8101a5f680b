package sampler

import (
	"math"
	"testing"

	"github.com/graphex/graphex/shared/levy"
	"github.com/graphex/graphex/shared/space"
)

func TestNodesFallOnSitesInProportionToTheirWeights(t *testing.T) {
	// The heavy site is cut into several cells, and the light ones share one.
	sites := Points{space.Geometry{Dim: 1}, []space.Point{{4}, {0}, {2}, {1}, {3}}, []float64{1, 3, 0, 94, 2}}
	design, err := ForSites(300, levy.GeneralisedGamma{Sigma: 0.5, Tilt: 1}, space.Kernel{Scale: 1}, sites, 1e4)
	if err != nil {
		t.Fatal(err)
	}
	var found [5]float64
	nodes := design.Sample(1).Nodes
	for _, node := range nodes {
		if found[node.Row]++; node.Location != sites.Locations[node.Row] {
			t.Fatalf("a node of site %d is at %v", node.Row, node.Location)
		}
	}
	for row, weight := range sites.Weights {
		if want := float64(len(nodes)) * weight / 100; math.Abs(found[row]-want) > 4*math.Sqrt(want) {
			t.Errorf("site %d has %v nodes, want %.0f", row, found[row], want)
		}
	}
}

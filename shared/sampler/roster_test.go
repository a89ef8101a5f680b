package sampler

import (
	"bytes"
	"slices"
	"testing"

	"github.com/graphex/graphex/shared/model/modeltest"
)

func TestMergedRostersNumberEveryTouchedKeyInOrder(t *testing.T) {
	p := mustDesign(t, modeltest.InBox(60, 0.7, 1, 2, 5, 1), 1000).Populate(1, 1)
	union, cuts := p.NewRoster(), p.Split(3)
	var touched []Key
	for part := range 3 {
		roster := p.NewRoster()
		edgesOf(p, cuts[part], cuts[part+1], func(edges []Edge) {
			roster.Add(edges)
			for _, edge := range edges {
				touched = append(touched, edge.Source, edge.Target)
			}
		})
		roster.Tidy()
		var stored bytes.Buffer
		if err := roster.Encode(&stored); err != nil {
			t.Fatal(err)
		}
		decoded, err := DecodeRoster(stored.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		union.Merge(decoded)
	}
	slices.Sort(touched)
	touched = slices.Compact(touched)

	ids := union.Number()
	var listed []Key
	for piece := range 7 {
		for key := range ids.Keys(ids.Len()*piece/7, ids.Len()*(piece+1)/7) {
			if ids.ID(key) != len(listed) {
				t.Fatalf("key %d has id %d, want %d", key, ids.ID(key), len(listed))
			}
			listed = append(listed, key)
		}
	}
	if len(union.virtual) < 100 || !slices.Equal(listed, touched) {
		t.Errorf("listed %d keys, %d of them virtual; want the %d touched", len(listed), len(union.virtual), len(touched))
	}
}

func TestSplitEvensOutTheEdges(t *testing.T) {
	for _, gamma := range []float64{0, 2} { // Without decay, early cells start far more edges than late ones.
		p := mustDesign(t, modeltest.InBox(1500, 0.5, 1, gamma, 10, 1), 1e5).Populate(1, 1)
		var sizes []int
		for cuts := p.Split(4); len(cuts) > 1; cuts = cuts[1:] {
			size := 0
			edgesOf(p, cuts[0], cuts[1], func(edges []Edge) { size += len(edges) })
			sizes = append(sizes, size)
		}
		if float64(slices.Max(sizes)) > 1.3*float64(slices.Min(sizes)) {
			t.Errorf("γ = %v: the parts have %v edges", gamma, sizes)
		}
	}
}

package sample

import (
	"encoding/hex"
	"slices"
	"strings"
	"testing"

	"github.com/graphex/graphex/shared/sampler"
)

func TestOpensShardFormat1(t *testing.T) {
	const stored = "01000000" + "03000000" + "01000000" + "07000080" + "08000000" + "09000000" + "0200000000000000" + "0000000001000000"
	var got []sampler.Edge
	err := readShard(hex.NewDecoder(strings.NewReader(stored)), func(edges []sampler.Edge) error {
		got = append(got, edges...)
		return nil
	})
	if want := []sampler.Edge{{Source: 7, Target: 8}, {Source: 7, Target: 9}, {Source: 2, Target: 1 << 32}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v: %v", got, want, err)
	}
}

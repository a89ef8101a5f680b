package sampler

import (
	"encoding/hex"
	"reflect"
	"testing"
)

func TestOpensRosterFormat1(t *testing.T) {
	stored, _ := hex.DecodeString("0100000000000000" + "4600000000000000" + "0500000000000000" + "2000000000000000" + "0000000001000000")
	want := &Roster{stored: make([]uint64, 2), storedKeys: 70}
	want.Add([]Edge{{0, 2}, {69, 1 << 32}})
	if got, err := DecodeRoster(stored); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v: %v", got, want, err)
	}
}
